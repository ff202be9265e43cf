//! Gets the lines of two moves, and finds what tells them apart.

use torres_motifs::{Readings, Reason, Rejection, chosen, fitting, pool::GAMES};

use super::{Explanation, ideas, line::Line};
use crate::{
    Library, Scene, embedded,
    katago::{KataGo, KataGoError},
    rules::{Color, Illegal, Move, Points},
    sgf::Record,
};

/// Ideas and motifs together.
const MOST_REASONS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum ExplainError {
    #[error(transparent)]
    Engine(#[from] KataGoError),
    #[error(transparent)]
    Motif(#[from] Rejection),
    #[error("{0} {1} is illegal as move {2}: {3}")]
    Illegal(Color, Move, usize, Illegal),
    #[error("the review was stopped")]
    Stopped,
}

pub struct Explainer {
    pub katago: KataGo,
    pub visits: u32,
    /// Takes the place of the embedded library.
    pub library: Option<Library>,
}

impl Explainer {
    /// Compares two moves at the turn with this index. One alone, or else the move played, meets KataGo's best or,
    /// if it is that, KataGo's next.
    pub fn explain(&mut self, record: &Record, turn: usize, given: &[Move]) -> Result<Explanation, ExplainError> {
        let (game, played) = (record.before(turn), record.turns.get(turn).map(|turn| turn.played));
        let start = *game.position();
        let after =
            |chosen| game.after(chosen).map_err(|cause| ExplainError::Illegal(start.turn, chosen, turn + 1, cause));
        let mut moves = if given.is_empty() { Vec::from_iter(played) } else { given.to_vec() };
        moves.dedup();
        let mut games = moves.iter().copied().map(after).collect::<Result<Vec<_>, _>>()?;
        if moves.len() < 2 {
            let ranked = self.katago.analyse_one(&game, self.visits)?.moves;
            for candidate in ranked.into_iter().filter(|candidate| !moves.contains(candidate)).take(2 - moves.len()) {
                games.push(after(candidate)?);
            }
        }
        // Each move gets a search of its own, as one search would give the worse move few visits.
        let (analyses, mut lines) = (self.katago.analyse(&games, self.visits)?, Vec::new());
        for (game, analysis) in games.into_iter().zip(analyses) {
            lines.push(Line::new(&start, game, analysis, &mut self.katago, self.visits)?);
        }
        lines.sort_by(|a, b| b.lead().total_cmp(&a.lead()));
        let source = format!("{}, at {} visits", self.katago.name, self.visits);
        let mut explanation =
            Explanation { turn, played, rules: game.rules, source, lines, ideas: Vec::new(), reasons: Vec::new() };
        if let Some([best, worse]) = explanation.unequal() {
            let (ideas, library) = (ideas::find(best, worse), self.library.as_ref().unwrap_or_else(|| embedded()));
            let told = Points::from_iter(ideas.iter().map(|idea| idea.stones));
            let views = [View::new(best.mover(), best, worse), View::new(!best.mover(), worse, best)];
            let mut reasons = separating(library, GAMES, &views)?;
            // The motifs of tactics overlap a good deal, so one of them says enough.
            if explanation.is_blunder() {
                reasons.extend(chosen(separating(library, library.pool_for_mistakes(), &views)?, 1));
            }
            reasons.retain(|reason| !reason.places.any() || (reason.places - told).any());
            explanation.reasons = chosen(reasons, MOST_REASONS - ideas.len());
            explanation.ideas = ideas;
        }
        Ok(explanation)
    }
}

/// The two lines as one player sees them. Its scenes keep their surveys, which serve the motifs of every pool.
struct View<'a> {
    player: Color,
    good: &'a Line,
    readings: [Readings<Scene>; 2],
}

impl<'a> View<'a> {
    fn new(player: Color, good: &'a Line, bad: &Line) -> Self {
        Self { player, good, readings: [good, bad].map(|line| line.readings(player)) }
    }
}

/// Each player's motifs in the line that is good for that player.
fn separating(library: &Library, pool: &str, views: &[View<'_>]) -> Result<Vec<Reason<Points>>, Rejection> {
    let mut reasons = Vec::new();
    for View { player, good, readings } in views {
        let say = |_: Option<&str>, plies, sentence: &str| Some(format!("after {}, {sentence}.", good.written(plies)));
        reasons.extend(fitting(library, pool, readings, *player == good.mover(), say)?);
    }
    Ok(reasons)
}
