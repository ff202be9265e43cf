//! Asks the oracle for a proof: within the time that one move can spare or, with no limit, beside the search.

use std::{
    cell::{Cell, OnceCell},
    sync::{Arc, Mutex, PoisonError, mpsc},
    time::Duration,
};

use torres_oracle::{Answer, Bounds, Patience, Wait};
use torres_search::{STACK_BYTES, Search};

use super::{deepening::deepen, lookup::PROGRESS_EVERY, record::Analysis, task::Task};

/// In about microseconds: the most work for a proof, in a search to a depth or a node count.
const COUNTED_WORK: u64 = 300_000;
/// What the other moves get once the best is proven, unless the search is unlimited.
const HASTY_THOROUGHNESS: u64 = 30_000;
/// On a clock, a proof is begun if it would be done within this many moves, as each goes on where the last stopped.
const MOVES_FOR_A_PROOF: u32 = 16;

/// Proves first, and then searches. Unless it `may_solve`, it reads only the tables that are at hand.
pub fn prove_and_search(task: &Task<'_>, search: &mut Search, may_solve: bool) -> Analysis {
    let limits = task.limits;
    let mut patience = Patience::for_tables(if may_solve { Wait::Briefly } else { Wait::Never });
    patience.thoroughness = HASTY_THOROUGHNESS;
    patience.proof_time = task.settings.proof_time;
    // A win that is proven already may take longer, to find its way.
    patience.stop = task.signals.token(task.table_time());
    if let Some(budget) = task.budget {
        patience.proof_time = patience.proof_time.min(budget.soft / 3);
    }
    if limits.depth.is_some() || limits.nodes.is_some() {
        patience.proof_work = Some(COUNTED_WORK);
    } else if limits.move_time.is_none() {
        patience.proof_work = u64::try_from((patience.proof_time * MOVES_FOR_A_PROOF).as_micros()).ok();
    }
    let answer = task.oracle.ask_among(task.game, &task.allowed, &patience);
    announce(task, &answer);
    deepen(task, search, Some(&answer), &|| false)
}

/// A proof may fail after a long time, so the search goes on meanwhile. It starts again once something is proven.
pub fn prove_beside_search(task: &Task<'_>, search: &mut Search, at_hand: Option<&Answer>) -> Analysis {
    let stop = task.signals.token(None);
    let patience =
        Patience { proof_time: task.settings.proof_time, stop: stop.clone(), ..Patience::for_tables(Wait::Fully) };
    let progress = Arc::new(Mutex::new(None));
    let seen = Arc::clone(&progress);
    let oracle =
        task.oracle.with_proof_progress(move |done| *seen.lock().unwrap_or_else(PoisonError::into_inner) = done);
    let (sender, receiver) = mpsc::channel();
    let (game, allowed) = (task.game, &task.allowed);
    let (proof, said_at) = (OnceCell::<Answer>::new(), Cell::new(Duration::ZERO));
    let says_something = |answer: &Answer| answer.moves.iter().any(|proven| proven.bounds != Bounds::OPEN);
    let is_overtaken = || {
        if let Ok(answer) = receiver.try_recv() {
            announce(task, proof.get_or_init(|| answer));
        } else if task.signals.elapsed() >= said_at.get() + PROGRESS_EVERY {
            said_at.set(task.signals.elapsed());
            if let Some(done) = *progress.lock().unwrap_or_else(PoisonError::into_inner) {
                task.say(&format!("trying a proof: {:.0}%", 100.0 * done));
            }
        }
        proof.get().is_some_and(says_something)
    };
    let searched = std::thread::scope(|scope| {
        let prove = move || drop(sender.send(oracle.ask_among(game, allowed, &patience)));
        if let Err(error) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, prove) {
            task.say(&format!("cannot start a thread: {error}; the search plays on"));
        }
        let searched = deepen(task, search, at_hand, &is_overtaken);
        let has_mate = searched.records.first().is_some_and(|best| best.score.mate().is_some_and(|moves| moves > 0));
        if task.limits.mate.is_some() && has_mate {
            stop.cancel();
        }
        searched
    });
    let was_overtaken = proof.get().is_some_and(says_something);
    let late = receiver.try_recv().ok().inspect(|answer| announce(task, answer));
    let Some(answer) = proof.into_inner().or(late).filter(says_something) else { return searched };
    let is_sound = searched.records.first().is_some_and(|best| {
        best.score.mate().is_some_and(|moves| moves > 0) || answer.safest().contains(&best.first())
    });
    if stop.is_cancelled() && is_sound && !was_overtaken {
        searched
    } else {
        deepen(task, search, Some(&answer), &|| false)
    }
}

fn announce(task: &Task<'_>, answer: &Answer) {
    match (answer.bounds.exact(), &answer.open) {
        (Some(outcome), _) => task.say(&format!("the ending is a proven {outcome}")),
        (None, Some(cause)) if task.limits.waits_for_tables() && !task.signals.is_stopped() => {
            task.say(&format!("the ending is {}, as {cause}; the search plays on", answer.bounds));
        }
        _ => {}
    }
}
