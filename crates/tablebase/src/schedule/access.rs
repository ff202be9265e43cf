//! One caller's way to the tables.

use std::{
    sync::{Arc, Mutex, MutexGuard, TryLockError},
    time::Duration,
};

use shakmaty::{Chess, Color, Position};

use super::run::{Run, Watch};
use crate::{
    Cancel, Error, Material, Metric, Progress,
    index::Placement,
    solver::{Drawn, Tables},
    storage::{Damaged, Key, Store, Table},
    value::Distance,
};

/// Tables of up to this many men take a millisecond. They are solved on the caller's thread, without waiting for a
/// larger solve to end.
const INSTANT_MEN: usize = 3;
/// A table that was damaged is solved again, and another process may evict that one too.
const MOST_READS: usize = 4;

#[derive(Clone)]
pub struct Access {
    pub store: Arc<Store>,
    /// Held through a solve, which may use all the threads and the whole budget.
    solving: Arc<Mutex<()>>,
    pub cancel: Cancel,
    pub watch: Option<Arc<Watch>>,
    pub may_solve: bool,
}

/// The tables of both sides' wins.
fn keys(position: &Chess, metric: Metric) -> Vec<Key> {
    let halves = Color::ALL.into_iter().filter_map(|attacker| Placement::of(position.board(), attacker));
    halves
        .map(|(placement, _)| Key { slice: placement.locate().slice, metric })
        .filter(|key| key.slice.has_wins())
        .collect()
}

/// Asks for the wins of each side that has more than a king, until one has the position.
fn either_side<E>(
    position: &Chess,
    mut plies: impl FnMut(&Placement, shakmaty::Square, Color) -> Result<Option<u32>, E>,
) -> Result<Distance, E> {
    let board = position.board();
    // The side with more men is the likelier winner.
    let first =
        Color::from_white(board.white().count() + usize::from(position.turn().is_white()) > board.black().count());
    for attacker in [first, !first] {
        if board.by_color(attacker).more_than_one()
            && let Some((placement, king)) = Placement::of(board, attacker)
        {
            let attacks = position.turn() == attacker;
            if let Some(plies) = plies(&placement, king, Color::from_white(attacks))? {
                return Ok(Distance::decisive(attacks, plies));
            }
        }
    }
    Ok(Distance::Draw)
}

impl Access {
    pub fn new(store: Store) -> Self {
        Self { store: Arc::new(store), solving: Arc::default(), cancel: Cancel::new(), watch: None, may_solve: true }
    }

    pub fn with_cancel(&self, cancel: Cancel) -> Self {
        Self { cancel, ..self.clone() }
    }

    pub fn with_watch(&self, watch: Arc<Watch>) -> Self {
        Self { watch: Some(watch), ..self.clone() }
    }

    pub fn solved_only(&self) -> Self {
        Self { may_solve: false, ..self.clone() }
    }

    /// What the tables hold for a position, whose castling and en passant rights they know nothing of.
    pub fn look_up(&self, position: &Chess, metric: Metric) -> Result<Distance, Error> {
        let distance = either_side(position, |placement, king, turn| {
            let location = placement.locate();
            let key = Key { slice: location.slice, metric };
            for _ in 0..MOST_READS {
                let table = match self.store.find(key) {
                    Some(table) => table,
                    None => {
                        self.solve(key, |run| run.solve_all(&keys(position, metric)).and_then(|()| run.get(key)))?
                    }
                };
                match table.probe(location, king, turn) {
                    Ok(plies) => return Ok(plies),
                    Err(damaged) => self.store.discard(damaged),
                }
            }
            Err(Error::Failed(format!("{key} cannot be read back from the cache")))
        })?;
        Ok(if metric == Metric::Wdl { distance.as_result() } else { distance })
    }

    /// The same for mate, from the tables that are open.
    pub fn peek(&self, position: &Chess) -> Option<Distance> {
        let plies = |placement: &Placement, king, turn| {
            let location = placement.locate();
            let table = self.store.peek(Key { slice: location.slice, metric: Metric::Dtm }).ok_or(())?;
            table.probe(location, king, turn).map_err(|damaged: Damaged| self.store.discard(damaged))
        };
        either_side(position, plies).ok()
    }

    /// For long work above the tables: lets the watcher see it, and the token stop it.
    pub fn pause_point(&self, position: &Chess, metric: Metric, done: f64) -> Result<(), Error> {
        if let Some((watch, ending)) = self.watch.as_ref().zip(Material::of(position.board())) {
            watch(&Progress { ending, metric, done });
        }
        self.cancel.check()
    }

    pub fn solve_with_draws(&self, key: Key, drawn: &[Drawn]) -> Result<Table, Error> {
        self.solve(key, |run| run.solve_with_draws(key, drawn))
    }

    /// Runs `work` on the solver's threads, when it is this caller's turn. `largest` is the table with the most men.
    pub(super) fn solve<T: Send>(
        &self,
        largest: Key,
        work: impl FnOnce(&Run<'_>) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        if !self.may_solve && largest.slice.men_count() > INSTANT_MEN {
            return Err(Error::NotSolved);
        }
        let run_on = |threads| {
            let run = Run::new(&self.store, &self.cancel, self.watch.as_deref(), threads);
            let outcome = Error::catching(|| work(&run));
            if largest.slice.men_count() > INSTANT_MEN {
                self.store.trim_cache();
            }
            Error::catching(|| outcome.inspect(|_| run.finish(largest)))
        };
        if largest.slice.men_count() <= INSTANT_MEN {
            return run_on(1);
        }
        let _turn = self.wait_for_turn()?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.store.options().threads.clamp(1, cores);
        let no_threads = |error: &dyn std::error::Error| Error::Failed(format!("cannot start a thread: {error}"));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| no_threads(&error))?;
        // A caller that is itself in a thread pool would take up other work while it waits, and that work might need
        // the turn that it holds. So a plain thread waits in its place.
        std::thread::scope(|scope| {
            let waiter = std::thread::Builder::new().spawn_scoped(scope, || pool.install(|| run_on(threads)));
            waiter.map_err(|error| no_threads(&error))?.join().unwrap_or(Err(Error::Failed("a thread panicked".into())))
        })
    }

    fn wait_for_turn(&self) -> Result<MutexGuard<'_, ()>, Error> {
        loop {
            self.cancel.check()?;
            match self.solving.try_lock() {
                Ok(turn) => return Ok(turn),
                Err(TryLockError::Poisoned(turn)) => return Ok(turn.into_inner()),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }
}
