//! What is proven, for several jobs at once.

use std::time::Duration;

use shakmaty::Chess;
use torres_oracle::{Answer, Detail, Oracle, Patience, QUICK_MEN, Wait};
use torres_rules::{Game, is_pawn_ending, men};
use torres_tablebase::{MAX_MEN, Progress, Tablebase};

use super::{Explainer, Job, PROOF_TIME, error::CoachError};

/// A tablebase runs one solve at a time. So that five men never hold up fewer, those have one of their own.
#[derive(Clone)]
pub struct Knowledge {
    quick: Oracle,
    pub full: Oracle,
}

impl Knowledge {
    pub fn new(full: Oracle) -> Self {
        let mut options = full.tablebase().options();
        options.max_men = options.max_men.min(QUICK_MEN);
        Self { quick: full.with_tablebase(Tablebase::with_options(options)), full }
    }

    /// `watch` is called many times a second during a solve of five men.
    pub fn with_progress(&self, watch: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { quick: self.quick.clone(), full: self.full.with_progress(watch) }
    }

    /// For a job that should neither wait for the others' proofs nor hold them up.
    pub fn with_own_proofs(&self) -> Self {
        Self { quick: self.quick.with_own_proofs(), full: self.full.with_own_proofs() }
    }

    /// The same for the share of each try at a proof that is done.
    pub fn with_proof_progress(&self, watch: impl Fn(Option<f64>) + Clone + Send + Sync + 'static) -> Self {
        Self { quick: self.quick.with_proof_progress(watch.clone()), full: self.full.with_proof_progress(watch) }
    }

    pub fn oracle(&self, men: usize) -> &Oracle {
        if men >= MAX_MEN { &self.full } else { &self.quick }
    }

    pub fn patience(job: &Job<'_>, detail: Detail) -> Patience {
        Patience { detail, proof_time: 2 * PROOF_TIME, stop: job.stop.clone(), ..Patience::for_tables(Wait::Fully) }
    }

    /// The position's result by the quickest way, and the oracle that has it. A proof of five men with no piece takes
    /// far less than their table.
    ///
    /// # Errors
    ///
    /// If the job is stopped.
    pub fn result(&self, game: &Game, job: &Job<'_>) -> Result<(Answer, &Oracle), CoachError> {
        let position = game.position();
        let detail = if men(position) <= QUICK_MEN { Detail::Mates } else { Detail::Results };
        let patience = Patience { thoroughness: 0, ..Self::patience(job, detail) };
        if self.is_long_solve(position) {
            // A proof of more men may have led here.
            let answer = self.full.ask(game, &Patience { wait: Wait::Never, ..patience.clone() });
            if answer.bounds.exact().is_some() {
                return Ok((answer, &self.full));
            }
        }
        if self.is_for_prover(position) {
            let answer = self.quick.ask(game, &Patience { proof_time: PROOF_TIME / 4, ..patience.clone() });
            if answer.bounds.exact().is_some() {
                return Ok((answer, &self.quick));
            }
        }
        let oracle = self.oracle(men(position));
        let answer = oracle.ask(game, &patience);
        job.reach(0.5)?;
        Ok((answer, oracle))
    }

    pub fn is_long_solve(&self, position: &Chess) -> bool {
        men(position) == MAX_MEN && self.full.wdl_at_hand(position).is_none()
    }

    fn is_for_prover(&self, position: &Chess) -> bool {
        is_pawn_ending(position) && self.is_long_solve(position)
    }

    /// With `solves`, it waits for a table of five men.
    pub fn explainer(&self, position: &Chess, solves: bool) -> Explainer {
        let oracle = if self.is_for_prover(position) { &self.quick } else { self.oracle(men(position)) };
        let (wait, proof_time) = if solves { (Wait::Fully, PROOF_TIME) } else { (Wait::Briefly, Duration::ZERO) };
        Explainer::for_positions(oracle.clone(), wait, proof_time)
    }
}
