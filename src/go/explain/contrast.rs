//! Gets the lines of two moves, and finds what tells them apart.

use torres_motifs::{Reason, Rejection, chosen, fitting, pool::GAMES};

use super::{Explanation, ideas, line::Line};
use crate::go::{
    Library, embedded,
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
            let mut reasons = separating(library, GAMES, best, worse)?;
            // The motifs of tactics overlap a good deal, so one of them says enough.
            if explanation.is_blunder() {
                reasons.extend(chosen(separating(library, library.pool_for_mistakes(), best, worse)?, 1));
            }
            reasons.retain(|reason| !reason.places.any() || (reason.places - told).any());
            explanation.reasons = chosen(reasons, MOST_REASONS - ideas.len());
            explanation.ideas = ideas;
        }
        Ok(explanation)
    }
}

/// The mover's motifs in the better line, and the opponent's in the worse.
fn separating(library: &Library, pool: &str, best: &Line, worse: &Line) -> Result<Vec<Reason<Points>>, Rejection> {
    let (mover, mut reasons) = (best.mover(), Vec::new());
    for (player, good, bad) in [(mover, best, worse), (!mover, worse, best)] {
        let readings = [good, bad].map(|line| line.readings(player));
        let say = |_: Option<&str>, plies, sentence: &str| Some(format!("after {}, {sentence}.", good.written(plies)));
        reasons.extend(fitting(library, pool, &readings, player == mover, say)?);
    }
    Ok(reasons)
}
