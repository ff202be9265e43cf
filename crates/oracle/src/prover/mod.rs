//! Proves the results of endings with kings and pawns alone. `docs/pawn-endings.md` gives the method, and defines a
//! claim, a slice and a skirmish.

mod attempt;
mod claim;
mod effort;
mod exit;
mod findings;
mod grid;
mod knowledge;
mod pawn_slice;
mod queen_slice;
mod queens;
mod races;
mod root;
mod scope;
mod skirmishes;
mod structure;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use effort::Effort;
use shakmaty::Color;

use self::{attempt::Attempt, findings::Findings};
use crate::{
    obstacle::Obstacle,
    rules::{Case, Finding},
};

/// It keeps what it has proven, so the later positions of a game cost little. Clones share that.
#[derive(Clone, Default)]
pub struct Prover(Arc<Mutex<Findings>>);

impl Prover {
    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes out all that is proven, if that holds more than this much memory and no proof is under way.
    pub fn take_if_above(&self, mebibytes: usize) -> Option<impl Send + use<>> {
        let mut findings = self.0.try_lock().ok()?;
        (findings.all_bytes() > mebibytes.saturating_mul(1 << 20)).then(|| std::mem::take(&mut *findings))
    }

    /// The cases are the positions after the moves of `mover`. Proves the best result among them and then, with at
    /// most `thoroughness` more work, that of each. Also returns why some are left open.
    pub fn prove_best(
        &self,
        cases: &[Case],
        mover: Color,
        effort: &Effort,
        thoroughness: u64,
    ) -> (Vec<Finding>, Option<Obstacle>) {
        let mut findings = self.findings();
        let mut attempt = Attempt::new(&mut findings, effort, cases);
        let mut outcome = attempt.recall().and_then(|()| attempt.best(mover));
        if outcome.is_ok() {
            let is_best_proven = attempt.is_best_proven(mover);
            effort.wind_down(thoroughness);
            let each = attempt.each();
            // If the best result is open too, what kept it open is the better reason to give.
            if is_best_proven {
                outcome = each;
            }
        }
        attempt.finish(outcome)
    }

    /// Tries for the result of every case alike.
    pub fn prove_each(&self, cases: &[Case], effort: &Effort) -> (Vec<Finding>, Option<Obstacle>) {
        let mut findings = self.findings();
        let mut attempt = Attempt::new(&mut findings, effort, cases);
        let outcome = attempt.recall().and_then(|()| attempt.each());
        attempt.finish(outcome)
    }
}
