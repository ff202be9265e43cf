//! Every move of a position, with what is proven of it or else the search's estimate.

use std::time::Duration;

use shakmaty::Position;
use torres_oracle::{Detail, Obstacle, Patience, Wait};
use torres_rules::{Game, men};

use super::{Job, Knowledge, error::CoachError};
use crate::engine::{Engine, EngineError, Limits, Record, Settings};

/// For all the moves together.
const NODES: u64 = 1_000_000;

pub struct Survey {
    /// Best first.
    pub records: Vec<Record>,
    /// Why some are estimates, if some are.
    pub open: Option<Obstacle>,
}

impl Survey {
    /// Unless it `solves`, it waits for no table of five men and no proof.
    ///
    /// # Errors
    ///
    /// If the tables fail, or the job is stopped.
    pub fn of(game: &Game, knowledge: &Knowledge, solves: bool, job: &Job<'_>) -> Result<Self, CoachError> {
        let oracle = knowledge.oracle(men(game.position()));
        let mut patience = Knowledge::patience(job, Detail::Mates);
        if !solves {
            patience = Patience { wait: Wait::Briefly, proof_time: Duration::ZERO, ..patience };
        }
        let mut answer = oracle.ask(game, &patience);
        job.reach(0.5)?;
        let count = game.position().legal_moves().len();
        let mut engine = Engine::with_settings(oracle.clone(), Settings { lines: count, ..Settings::default() });
        let records = if count == 0 || answer.is_complete() && answer.next.is_none() {
            engine.list(game, &mut answer).map_err(EngineError::from)?.records
        } else {
            engine.estimate(game, &Limits { nodes: Some(NODES), stop: job.stop.clone(), ..Limits::default() }, count)
        };
        job.reach(1.0)?;
        Ok(Self { records, open: answer.open })
    }
}
