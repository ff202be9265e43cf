//! Asks the oracle for a proof, within the time that one move can spare.

use torres_oracle::{Answer, Patience, Wait};

use super::task::Task;

/// In about microseconds: the most work for a proof, in a search to a depth or a node count.
const COUNTED_WORK: u64 = 300_000;
/// What the other moves get once the best is proven, unless the search is unlimited.
const HASTY_THOROUGHNESS: u64 = 30_000;

pub fn prove(task: &Task<'_>) -> Answer {
    let limits = task.limits;
    let mut patience = Patience::for_tables(Wait::Fully);
    patience.proof_time = task.settings.proof_time;
    patience.stop = task.signals.token(task.budget.map(|budget| budget.soft / 3));
    if !limits.waits_for_tables() {
        patience.wait = Wait::Briefly;
        patience.thoroughness = HASTY_THOROUGHNESS;
    }
    if limits.depth.is_some() || limits.nodes.is_some() {
        patience.proof_work = COUNTED_WORK;
    }
    let answer = task.oracle.ask_among(task.game, &task.allowed, &patience);
    match (answer.bounds.exact(), &answer.open) {
        (Some(outcome), _) => task.say(&format!("the pawn ending is a proven {outcome}")),
        (None, Some(cause)) if limits.waits_for_tables() => {
            task.say(&format!("the pawn ending is {}, as {cause}; the search plays on", answer.bounds));
        }
        _ => {}
    }
    answer
}
