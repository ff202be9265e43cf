//! One caller's way to the tables.

use std::{
    sync::{Arc, Mutex, MutexGuard, TryLockError},
    time::Duration,
};

use shakmaty::{Chess, Color, Position, Square};

use super::run::{Run, Watch};
use crate::{
    Cancel, Error, Material, Metric, Progress,
    index::{Location, Placement},
    solver::{Drawn, Tables},
    storage::{Damaged, Keep, Key, Store, Table},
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
    pub(super) keep: Keep,
}

/// What the table of one side's wins has for a position.
pub enum Entry {
    /// The plies to the win, if it is one.
    Plies(Option<u32>),
    /// The table has only the other side to move.
    Absent,
}

/// The tables of both sides' wins.
fn keys(position: &Chess, metric: Metric) -> Vec<Key> {
    let halves = Color::ALL.into_iter().filter_map(|attacker| Placement::of(position.board(), attacker));
    halves
        .map(|(placement, _)| Key { slice: placement.locate().slice, metric })
        .filter(|key| key.slice.has_wins())
        .collect()
}

fn read(table: &Table, place: &Place) -> Result<Entry, Damaged> {
    let &Place { location, king, turn } = place;
    Ok(if table.holds(location, turn) { Entry::Plies(table.probe(location, king, turn)?) } else { Entry::Absent })
}

/// Where a position lies in the tables of one side's wins, in which that side is White.
struct Place {
    location: Location,
    king: Square,
    turn: Color,
}

impl Place {
    /// `None` if the attacker has only a king, and so wins nothing.
    fn of(position: &Chess, attacker: Color) -> Option<Self> {
        if !position.board().by_color(attacker).more_than_one() {
            return None;
        }
        let (placement, king) = Placement::of(position.board(), attacker)?;
        Some(Self { location: placement.locate(), king, turn: Color::from_white(position.turn() == attacker) })
    }
}

impl Access {
    pub fn new(store: Store) -> Self {
        Self {
            store: Arc::new(store),
            solving: Arc::default(),
            cancel: Cancel::new(),
            watch: None,
            may_solve: true,
            keep: Keep::ResultsAndDistances,
        }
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

    /// What the table of the attacker's wins has for a position. It knows nothing of castling and en passant rights.
    pub fn entry(&self, position: &Chess, attacker: Color, metric: Metric) -> Result<Entry, Error> {
        let Some(place) = Place::of(position, attacker) else { return Ok(Entry::Plies(None)) };
        let key = Key { slice: place.location.slice, metric };
        for _ in 0..MOST_READS {
            let table = match self.store.find(key) {
                Some(table) => table,
                None => self.solve(key, |run| run.solve_all(&keys(position, metric)).and_then(|()| run.get(key)))?,
            };
            match read(&table, &place) {
                Ok(entry) => return Ok(entry),
                Err(damaged) => self.store.discard(damaged),
            }
        }
        Err(Error::Failed(format!("{key} cannot be read back from the cache")))
    }

    /// One table, which is solved if need be.
    pub fn table(&self, key: Key) -> Result<Arc<Table>, Error> {
        match self.store.find(key) {
            Some(table) => Ok(table),
            None => self.solve(key, |run| run.solve_all(&[key]).and_then(|()| run.get(key))),
        }
    }

    /// The entry for mate, if its table is open.
    pub fn peek(&self, position: &Chess, attacker: Color) -> Option<Entry> {
        let Some(place) = Place::of(position, attacker) else { return Some(Entry::Plies(None)) };
        let table = self.store.peek(Key { slice: place.location.slice, metric: Metric::Dtm })?;
        read(&table, &place).map_err(|damaged| self.store.discard(damaged)).ok()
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
            let run = Run::new(&self.store, &self.cancel, self.watch.as_deref(), threads, self.keep);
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
