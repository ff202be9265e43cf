//! A pool from games of Go: positions in which KataGo finds one side clearly, but not decisively, ahead.

use std::{
    collections::{HashMap, hash_map::Entry},
    ops::RangeInclusive,
    rc::Rc,
};

use fastrand::Rng;
use torres_motifs::pool::{Choice, Scored, Written, make_episode};

use super::{
    katago::{Analysis, KataGo, KataGoError},
    rules::{Color, Game, Move, Position},
    sgf::Record,
};

/// All in points. The leader's lead in the pool, and at most in the start of an episode.
const AHEAD: RangeInclusive<f64> = 7.5..=15.0;
const LEVEL: f64 = 12.0;
/// A sound move is within the first of the best, and a mistake is at least the second below it.
const SOUND: f64 = 2.0;
/// A mistake spans the gap between the pool's good and bad positions.
pub const MISTAKE: f64 = 15.0;
/// A sound move is one of the first so many, and a mistake one of the second.
const SOUND_CANDIDATES: usize = 3;
const PLAUSIBLE_CANDIDATES: usize = 30;
const OPENING_MOVES: usize = 30;
/// Where a pass loses less than this, a plausible move seldom loses as much as a mistake, and none is looked for.
const URGENT: f64 = 18.0;
/// How many urgent positions may be tried as the start of a game's episode.
const STARTS: usize = 6;

/// Scores two in three positions after the opening.
pub fn score_game(katago: &mut KataGo, visits: u32, number: u64, record: &Record) -> Result<Scored, KataGoError> {
    let turns = (OPENING_MOVES..record.turns.len()).filter(|turn| !turn.is_multiple_of(3));
    let games = Vec::from_iter(turns.map(|turn| record.before(turn)));
    let (mut scored, mut level) = (Scored { game: number, ..Scored::default() }, Vec::new());
    for (game, analysis) in games.iter().zip(katago.analyse(&games, visits)?) {
        let lead = analysis.lead(Color::Black);
        if AHEAD.contains(&lead.abs()) {
            let ahead = if lead > 0.0 { &mut scored.black_ahead } else { &mut scored.white_ahead };
            ahead.push(game.position().to_string());
        }
        if lead.abs() <= LEVEL {
            level.push(Node { game: game.clone(), analysis: analysis.into() });
        }
    }
    Rng::with_seed(number).shuffle(&mut level);
    let (mut players, mut tries) = (Players { katago, visits, known: HashMap::new() }, STARTS);
    while tries > 0
        && scored.episode.is_none()
        && let Some(start) = level.pop()
    {
        if players.is_urgent(&start)? {
            tries -= 1;
            scored.episode = players.episode(&start, number)?;
        }
    }
    Ok(scored)
}

#[derive(Clone)]
struct Node {
    game: Game,
    analysis: Rc<Analysis>,
}

struct Players<'a> {
    katago: &'a mut KataGo,
    visits: u32,
    known: HashMap<Position, Node>,
}

impl Players<'_> {
    /// `played` is a pass, or one of the node's moves.
    fn after(&mut self, node: &Node, played: Move) -> Result<Node, KataGoError> {
        let game = node.game.after(played).expect("an analysis has only legal moves");
        Ok(match self.known.entry(*game.position()) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => {
                let analysis = self.katago.analyse_one(&game, self.visits)?.into();
                entry.insert(Node { game, analysis }).clone()
            }
        })
    }

    fn is_urgent(&mut self, node: &Node) -> Result<bool, KataGoError> {
        let mover = node.game.position().turn;
        Ok(node.analysis.lead(mover) - self.after(node, Move::Pass)?.analysis.lead(mover) >= URGENT)
    }

    /// Moves are judged by the positions that they lead to, and only until one of the kind is found. Nobody passes.
    fn play(&mut self, node: &Node, choice: Choice, rng: &mut Rng) -> Result<Option<Node>, KataGoError> {
        if node.analysis.moves[0] == Move::Pass || choice == Choice::Mistake && !self.is_urgent(node)? {
            return Ok(None);
        }
        let (best, mover) = (self.after(node, node.analysis.moves[0])?, node.game.position().turn);
        let (count, losses) = match choice {
            Choice::Best => return Ok(Some(best)),
            Choice::Sound => (SOUND_CANDIDATES, f64::MIN..=SOUND),
            Choice::Mistake => (PLAUSIBLE_CANDIDATES, MISTAKE..=f64::MAX),
        };
        let mut candidates = Vec::from_iter(node.analysis.moves.iter().take(count).filter_map(|played| played.point()));
        rng.shuffle(&mut candidates);
        for point in candidates {
            let next = self.after(node, Move::Play(point))?;
            if losses.contains(&(best.analysis.lead(mover) - next.analysis.lead(mover))) {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// A line played with few visits may go astray, so each must end on its own side of half a mistake.
    fn episode(&mut self, start: &Node, seed: u64) -> Result<Option<Written>, KataGoError> {
        let (best, player) = (self.after(start, start.analysis.moves[0])?, start.game.position().turn);
        let write = |node: &Node, is_good: bool| {
            let has_lost = best.analysis.lead(player) - node.analysis.lead(player) > MISTAKE / 2.0;
            (has_lost != is_good).then(|| node.game.position().to_string())
        };
        make_episode(start, seed, |node, choice, rng| self.play(node, choice, rng), write)
    }
}
