//! Solves on a thread of its own, while the engine searches or waits for the opponent.

use std::{
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread::JoinHandle,
    time::Duration,
};

use shakmaty::{Bitboard, ByColor, ByRole, Chess, Position};
use torres_oracle::{Detail, Obstacle, Oracle, Patience, QUICK_MEN, Wait};
use torres_rules::{Game, men};
use torres_tablebase::{Cancel, Error, Material, Progress};

/// How many captures away a position may be, for its ending to be solved ahead.
pub const MOST_CAPTURES_AHEAD: usize = 2;

pub enum Step {
    Endings(Vec<Material>),
    /// All that the game's moves and best line need.
    Game(Box<Game>, Detail),
}

#[derive(Clone, Default)]
pub struct Status {
    /// Grows whenever a step or the whole job ends.
    pub changes: u32,
    pub is_running: bool,
    /// Of the latest job.
    pub steps_done: usize,
    pub failure: Option<Error>,
    pub progress: Option<Progress>,
}

#[derive(Default)]
struct Shared {
    status: Mutex<Status>,
    changed: Condvar,
    is_paused: AtomicBool,
}

impl Shared {
    fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(&self, failure: Option<Error>) {
        self.change(|status| {
            status.is_running = false;
            status.failure = failure;
        });
    }

    fn change(&self, edit: impl FnOnce(&mut Status)) {
        let mut status = self.status();
        edit(&mut status);
        status.changes += 1;
        status.progress = None;
        self.changed.notify_all();
    }
}

/// The men and the pawns' squares. Positions that share them need the same tables.
#[derive(PartialEq)]
struct Slice(ByColor<ByRole<u8>>, Bitboard);

impl Slice {
    fn of(position: &Chess) -> Self {
        Self(position.board().material(), position.board().pawns())
    }

    fn men(&self) -> usize {
        self.0.iter().flatten().map(|&count| usize::from(count)).sum()
    }
}

#[derive(Default)]
pub struct Background {
    /// What the latest job is for, unless it was cancelled.
    slice: Option<Slice>,
    cancel: Cancel,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Background {
    pub fn status(&self) -> Status {
        self.shared.status().clone()
    }

    /// Returns when the status has changed since `seen`, or after a millisecond.
    pub fn wait(&self, seen: u32) {
        let unchanged = |status: &mut Status| status.changes == seen;
        drop(self.shared.changed.wait_timeout_while(self.shared.status(), Duration::from_millis(1), unchanged));
    }

    pub fn pause(&self, is_paused: bool) {
        self.shared.is_paused.store(is_paused, Ordering::Relaxed);
    }

    /// Ends the job, and forgets its failure.
    pub fn cancel(&mut self) {
        self.cancel.cancel();
        self.slice = None;
        self.cancel = Cancel::new();
        self.shared = Arc::default();
    }

    /// Whether the job is for an ending that this position may soon turn into.
    pub fn is_ahead_of(&self, position: &Chess) -> bool {
        let Some(slice) = self.slice.as_ref().filter(|slice| slice.men() > QUICK_MEN) else { return false };
        (slice.men() + 1..=slice.men() + MOST_CAPTURES_AHEAD).contains(&men(position))
    }

    /// Ends a job that this position does not need.
    pub fn follow(&mut self, position: &Chess) {
        if self.slice.as_ref().is_some_and(|slice| *slice != Slice::of(position)) && !self.is_ahead_of(position) {
            self.cancel();
        }
    }

    /// Takes the steps in order, unless a job for the same slice is running or has failed.
    pub fn start(&mut self, oracle: &Oracle, position: &Chess, steps: Vec<Step>) {
        self.follow(position);
        let status = self.status();
        if status.is_running || status.failure.is_some() {
            return;
        }
        self.slice = Some(Slice::of(position));
        let mut status = self.shared.status();
        status.is_running = true;
        status.steps_done = 0;
        drop(status);
        let oracle = self.watched(oracle);
        let shared = Arc::clone(&self.shared);
        let cancel = self.cancel.clone();
        let earlier = self.thread.take();
        let spawned = std::thread::Builder::new().spawn(move || {
            drop(earlier.map(JoinHandle::join));
            let work = std::panic::AssertUnwindSafe(|| take_steps(&oracle, &steps, &cancel, &shared));
            let outcome = std::panic::catch_unwind(work).unwrap_or(Err(Error::Failed("a thread panicked".into())));
            shared.end(outcome.err());
        });
        match spawned {
            Ok(thread) => self.thread = Some(thread),
            Err(error) => self.shared.end(Some(Error::Failed(format!("cannot start a thread: {error}")))),
        }
    }

    /// A handle whose solves note their progress, and sleep while the job is paused.
    fn watched(&self, oracle: &Oracle) -> Oracle {
        let shared = Arc::clone(&self.shared);
        let cancel = self.cancel.clone();
        oracle.with_progress(move |progress| {
            shared.status().progress = Some(progress.clone());
            while shared.is_paused.load(Ordering::Relaxed) && !cancel.is_cancelled() {
                std::thread::sleep(Duration::from_millis(2));
            }
        })
    }
}

fn take_steps(oracle: &Oracle, steps: &[Step], cancel: &Cancel, shared: &Shared) -> Result<(), Error> {
    for step in steps {
        match step {
            Step::Endings(endings) => oracle.tablebase().with_cancel(cancel.clone()).solve(endings)?,
            Step::Game(game, detail) => {
                let patience = Patience { detail: *detail, stop: cancel.clone(), ..Patience::for_tables(Wait::Fully) };
                let mut answer = oracle.ask(game, &patience);
                if let Some(Obstacle::Tables(failure)) = answer.trouble.first() {
                    return Err(failure.clone());
                }
                for proven in answer.moves.clone() {
                    answer.line(proven.legal)?;
                }
            }
        }
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        shared.change(|status| status.steps_done += 1);
    }
    Ok(())
}

/// Waits for the thread, so that no table is left half written.
impl Drop for Background {
    fn drop(&mut self) {
        self.cancel.cancel();
        drop(self.thread.take().map(JoinHandle::join));
    }
}
