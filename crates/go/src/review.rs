//! Finds the costliest mistakes of a game.

use std::ops::ControlFlow;

use super::{
    explain::{ExplainError, Explainer, Explanation},
    sgf::Record,
};

/// A move that loses fewer points is not marked.
const LEAST_LOSS: f64 = 2.0;
/// The first pass over the game takes this many times fewer visits than a comparison.
const FIRST_PASS_DIVISOR: u32 = 16;
/// How many positions are sent at once.
const BATCH: usize = 32;

/// Up to `count` mistakes, in the order of play. Twice as many moves get a full comparison: those that a first pass
/// finds costliest. `step` hears the share done, and may stop the review.
pub fn review(
    explainer: &mut Explainer,
    record: &Record,
    count: usize,
    step: &dyn Fn(f64) -> ControlFlow<()>,
) -> Result<Vec<Explanation>, ExplainError> {
    let step = |share| if step(share).is_break() { Err(ExplainError::Stopped) } else { Ok(()) };
    let (turns, mut first_pass) = (Vec::from_iter(0..=record.turns.len()), Vec::new());
    for batch in turns.chunks(BATCH) {
        let games = Vec::from_iter(batch.iter().map(|&turn| record.before(turn)));
        first_pass.extend(explainer.katago.analyse(&games, explainer.visits.div_ceil(FIRST_PASS_DIVISOR))?);
        step(0.4 * first_pass.len() as f64 / turns.len() as f64)?;
    }
    let mut suspects = Vec::new();
    for (index, turn) in record.turns.iter().enumerate().skip(record.handicap_turns) {
        let loss = first_pass[index].lead(turn.before.turn) - first_pass[index + 1].lead(turn.before.turn);
        if loss >= LEAST_LOSS / 2.0 && first_pass[index].moves[0] != turn.played {
            suspects.push((index, loss));
        }
    }
    suspects.sort_by(|a, b| b.1.total_cmp(&a.1));
    suspects.truncate(2 * count);
    let mut mistakes = Vec::new();
    for (done, &(index, _)) in suspects.iter().enumerate() {
        let explanation = explainer.explain(record, index, &[])?;
        if explanation.lines.get(1).is_some_and(|worse| worse.moves[0] == record.turns[index].played)
            && explanation.difference() >= LEAST_LOSS
        {
            mistakes.push(explanation);
        }
        step(0.4 + 0.6 * (done + 1) as f64 / suspects.len() as f64)?;
    }
    mistakes.sort_by(|a, b| b.difference().total_cmp(&a.difference()));
    mistakes.truncate(count);
    mistakes.sort_by_key(|mistake| mistake.turn);
    Ok(mistakes)
}
