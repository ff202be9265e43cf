//! The verdict on each move of a game, under the fifty-move rule and all the others.

use std::{cmp::Reverse, collections::HashMap};

use shakmaty::{Chess, Move, Position};

use super::{
    half::Metric,
    material::{Material, PLAYED_MEN},
    ruler::Ruler,
    shelf::Shelf,
    store::Tables,
    verdict::{Distance, Verdict},
};
use crate::rules::{FIFTY_MOVE_PLIES, Game, after, key};

/// How many positions may be examined to show that a mate fits the clock. Past that, the win is
/// still proven but is reported without a mate distance.
const PROOF_POSITIONS: usize = 30_000;

#[derive(Debug, thiserror::Error, PartialEq)]
pub enum Unjudged {
    #[error("the position has {0} men, and the tables hold at most {PLAYED_MEN}")]
    TooManyMen(usize),
    #[error("the table is not ready")]
    NotReady,
}

pub struct Judge<'a> {
    game: &'a Game,
    ruler: Ruler,
    fifty_move_rule: bool,
    give_up: &'a (dyn Fn() -> bool + Sync),
    /// By position, clock and plies allowed: whether the mate fits both.
    proofs: HashMap<(u64, u32, u32), bool>,
}

impl<'a> Judge<'a> {
    /// Waits for the tables as long as it takes.
    pub fn patient(game: &'a Game, tables: &Tables, fifty_move_rule: bool) -> Result<Self, Unjudged> {
        Self::new(game, tables, fifty_move_rule, &|| false)
    }

    /// Waits for the tables until `give_up` says so. Three men never need the wait.
    pub fn new(
        game: &'a Game,
        tables: &Tables,
        fifty_move_rule: bool,
        give_up: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Self, Unjudged> {
        let board = game.position().board();
        let ending = Material::of(board).ok_or(Unjudged::TooManyMen(board.occupied().count()))?;
        let give_up = if ending.men() < 4 { &|| false } else { give_up };
        let mut ruler = Ruler::new(game, tables.shelf());
        ruler.prepare(game, &ending, Metric::Mate, tables, give_up).ok_or(Unjudged::NotReady)?;
        let mut judge = Self { game, ruler, fifty_move_rule, give_up, proofs: HashMap::new() };
        if judge.children(game.position()).iter().any(|(_, child, distance)| !judge.fits_clock(child, *distance)) {
            judge.ruler.prepare(game, &ending, Metric::Zeroing, tables, give_up).ok_or(Unjudged::NotReady)?;
        }
        Ok(judge)
    }

    /// Every legal move with its verdict, the shortest mates first.
    pub fn verdicts(&mut self) -> Vec<(Move, Verdict)> {
        let drawn = self.game.is_drawn_by_rule(self.fifty_move_rule);
        let children = self.children(self.game.position());
        let judge = |(legal, child, _): (Move, Chess, Distance)| {
            (legal, if drawn { Verdict::Draw } else { self.verdict(&child).before(legal.is_zeroing()) })
        };
        children.into_iter().map(judge).collect()
    }

    pub fn game(&self) -> &Game {
        self.game
    }

    pub fn shelf(&self) -> &Shelf {
        self.ruler.shelf()
    }

    /// How many positions have been looked up so far.
    pub fn probes(&self) -> u64 {
        self.ruler.probes()
    }

    /// What the move would be worth if the clock did not count.
    pub fn distance_after(&self, legal: Move) -> Distance {
        self.ruler.distance(&after(self.game.position(), legal), Metric::Mate).before(false)
    }

    /// Best play from `first` on, as far as its verdict reaches: to mate, to the move that resets the
    /// clock, or in a draw no further.
    pub fn line(&mut self, first: Move, verdict: Verdict) -> Vec<Move> {
        let mut line = vec![first];
        let mut position = after(self.game.position(), first);
        let (Verdict::Mates(plies) | Verdict::Mated(plies) | Verdict::Wins(plies) | Verdict::Loses(plies)) = verdict
        else {
            return line;
        };
        for left in (1..plies).rev() {
            let children = self.children(&position);
            let next = if verdict.mate().is_some() {
                let defends = left % 2 == 0;
                children.into_iter().find(|(_, child, _)| defends || self.mates_within(child, left - 1))
            } else {
                children.into_iter().max_by_key(|(legal, child, to_mate)| match legal.is_zeroing() {
                    true => to_mate.before(true),
                    false => self.ruler.distance(child, Metric::Zeroing).before(false),
                })
            };
            let Some((legal, child, _)) = next else { break };
            line.push(legal);
            position = child;
        }
        line
    }

    /// Each move, where it leads and the distance to mate there, best first.
    fn children(&self, position: &Chess) -> Vec<(Move, Chess, Distance)> {
        let measure = |legal| {
            let child = after(position, legal);
            let distance = self.ruler.distance(&child, Metric::Mate);
            (legal, child, distance)
        };
        let mut children: Vec<_> = position.legal_moves().into_iter().map(measure).collect();
        children.sort_by_key(|(_, _, distance)| Reverse(distance.before(false)));
        children
    }

    fn fits_clock(&self, position: &Chess, distance: Distance) -> bool {
        let fits = |plies| plies == 0 || position.halfmoves().saturating_add(plies) <= FIFTY_MOVE_PLIES;
        !self.fifty_move_rule || distance.plies().is_none_or(fits)
    }

    fn verdict(&mut self, position: &Chess) -> Verdict {
        let to_mate = self.ruler.distance(position, Metric::Mate);
        if self.fits_clock(position, to_mate) {
            return to_mate.into();
        }
        let to_zeroing = self.ruler.distance(position, Metric::Zeroing);
        match to_zeroing {
            _ if !self.fits_clock(position, to_zeroing) => Verdict::Draw,
            _ if to_mate.plies().is_some_and(|plies| self.mates_within(position, plies)) => to_mate.into(),
            Distance::Win(plies) => Verdict::Wins(plies),
            Distance::Draw => Verdict::Draw,
            Distance::Loss(plies) => Verdict::Loses(plies),
        }
    }

    /// Whether the winner can be shown to mate within `plies` and within the clock, against any defence.
    /// The winner is to move if `plies` is odd.
    fn mates_within(&mut self, position: &Chess, plies: u32) -> bool {
        let attacks = plies % 2 == 1;
        let to_mate = self.ruler.distance(position, Metric::Mate);
        if (to_mate > Distance::Draw) != attacks || to_mate.plies().is_none_or(|needed| needed > plies) {
            return false;
        }
        if self.fits_clock(position, to_mate) {
            return true;
        }
        let question = (key(position), position.halfmoves(), plies);
        if let Some(&answer) = self.proofs.get(&question) {
            return answer;
        }
        if self.proofs.len() >= PROOF_POSITIONS
            || (self.give_up)()
            || !self.fits_clock(position, self.ruler.distance(position, Metric::Zeroing))
        {
            return false;
        }
        let mut children = self.children(position).into_iter();
        let holds = |(_, child, _): (Move, Chess, Distance)| self.mates_within(&child, plies - 1);
        let answer = if attacks { children.any(holds) } else { children.all(holds) };
        self.proofs.insert(question, answer);
        answer
    }
}
