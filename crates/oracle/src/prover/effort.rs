//! What a proof may spend, and why it stops short.

use std::{
    sync::{
        Arc, OnceLock, PoisonError, RwLock,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashMap;
use torres_tablebase::{Cancel, Error, MAX_MEN, Tablebase, internals::working_bytes};

use super::{
    Prover,
    scope::Scope,
    shelf::Shelf,
    slice::{Slice, is_solved},
    store::Store,
};
use crate::{
    obstacle::Obstacle,
    patience::{Patience, QUICK_MEN, Wait},
    tables::INSTANT_MEN,
};

/// The system is asked for memory each time that the prover has grown by the first, and must have the second to spare.
/// That is enough for the search that then has to find the move.
const GROWTH_BYTES: usize = 4 << 20;
const SPARE_BYTES: usize = 80 << 20;
const STACK_BYTES: usize = 2 << 20;

/// Is told the share of the present try that is done, and `None` when the proof ends.
pub type Watch = dyn Fn(Option<f64>) + Send + Sync;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shortfall {
    Time,
    Memory,
    Tables(Error),
}

impl From<Error> for Shortfall {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::Time,
            Error::OutOfMemory { .. } => Self::Memory,
            _ => Self::Tables(error),
        }
    }
}

impl From<Shortfall> for Obstacle {
    fn from(shortfall: Shortfall) -> Self {
        match shortfall {
            Shortfall::Time => Self::Time,
            Shortfall::Memory => Self::Memory,
            Shortfall::Tables(error) => Self::Tables(error),
        }
    }
}

pub struct Effort {
    pub(super) stop: Cancel,
    time: Duration,
    deadline: OnceLock<Instant>,
    is_counted: bool,
    shelf: Arc<Shelf>,
    pub(super) wait: Wait,
    pub(super) tables: Tablebase,
    most_table_men: usize,
    /// Whether each slice of few enough men had its table at hand when it was first asked for.
    at_hand: RwLock<FxHashMap<Slice, bool>>,
    threads: usize,
    pool: OnceLock<Option<ThreadPool>>,
    /// The most that the prover may hold, and whether that comes out of the tables' budget.
    bytes: AtomicUsize,
    shares_memory: bool,
    /// What it may hold before the system is asked again.
    granted_bytes: AtomicUsize,
    /// What the proof-number searches hold, besides the store.
    search_bytes: AtomicUsize,
    most_work: AtomicU64,
    spent_work: AtomicU64,
    watch: Option<Arc<Watch>>,
}

impl Effort {
    /// `own_mib` is memory that the prover has besides the tables' budget.
    pub fn new(
        patience: &Patience,
        tables: &Tablebase,
        prover: &Prover,
        own_mib: usize,
        watch: Option<Arc<Watch>>,
    ) -> Self {
        let stop = patience.stop.child();
        let options = tables.options();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // The rest is left to the allocator and, of a budget that is shared, to the tables.
        let own = own_mib.saturating_mul(1 << 20) / 8 * 7;
        let shared = options.memory_mib.saturating_mul(1 << 20) / 8 * 5;
        Self {
            tables: tables.with_cancel(stop.clone()),
            stop,
            time: patience.proof_time,
            deadline: OnceLock::new(),
            is_counted: patience.proof_work.is_some(),
            shelf: Arc::clone(&prover.0),
            wait: patience.wait,
            most_table_men: options.max_men.min(MAX_MEN),
            at_hand: RwLock::default(),
            threads: options.threads.clamp(1, cores),
            pool: OnceLock::new(),
            bytes: own.max(shared).into(),
            shares_memory: shared > own,
            granted_bytes: 0.into(),
            search_bytes: 0.into(),
            most_work: patience.proof_work.unwrap_or(u64::MAX).into(),
            spent_work: 0.into(),
            watch,
        }
    }

    /// Whether the prover is turned off.
    pub(super) fn is_off(&self) -> bool {
        self.time.is_zero()
    }

    pub(super) fn start_clock(&self) {
        if let Some(deadline) = Instant::now().checked_add(self.time) {
            self.stop.cancel_at(*self.deadline.get_or_init(|| deadline));
        }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    /// Whether some table of five men has been missed, and may be solved.
    pub(super) fn wants_five_men(&self) -> bool {
        let at_hand = self.at_hand.read().unwrap_or_else(PoisonError::into_inner);
        self.wait == Wait::Fully && self.most_table_men == MAX_MEN && at_hand.values().any(|&is_at_hand| !is_at_hand)
    }

    /// Whether the tables have this slice, or may solve it.
    pub(super) fn has_table(&self, slice: &Slice, scope: Scope) -> bool {
        let solved_men = if self.wait == Wait::Never { INSTANT_MEN } else { QUICK_MEN };
        slice.men() <= self.most_table_men
            && (slice.men() <= solved_men
                || scope.solves_five_men && self.wait == Wait::Fully
                || self.is_at_hand(slice))
    }

    pub(super) fn needs_long_solve(&self, slice: &Slice) -> bool {
        slice.men() > QUICK_MEN && !self.is_at_hand(slice)
    }

    fn is_at_hand(&self, slice: &Slice) -> bool {
        if let Some(&known) = self.at_hand.read().unwrap_or_else(PoisonError::into_inner).get(slice) {
            return known;
        }
        let mut at_hand = self.at_hand.write().unwrap_or_else(PoisonError::into_inner);
        *at_hand.entry(slice.clone()).or_insert_with(|| is_solved(&self.tables, slice))
    }

    pub(super) fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work` in a pool of the threads that the tables' options allow.
    pub(super) fn on_threads<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Shortfall> + Send,
    ) -> Result<T, Shortfall> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES).build().ok();
        self.pool.get_or_init(start).as_ref().ok_or(Shortfall::Memory)?.install(work)
    }

    /// The most that the prover may hold.
    pub(super) fn bytes(&self) -> usize {
        let solving = if self.shares_memory { working_bytes(&self.tables) } else { 0 };
        self.bytes.load(Relaxed).saturating_sub(solving)
    }

    /// From now on, leaves this much of the budget to the proof-number searches.
    pub(super) fn set_aside(&self, bytes: usize) {
        self.search_bytes.store(bytes, Relaxed);
    }

    /// Drops planes until `needed` more fit the budget. It fails if those in use leave no room.
    pub(super) fn make_room(&self, store: &mut Store, needed: usize) -> Result<(), Shortfall> {
        let needed = needed + self.search_bytes.load(Relaxed);
        self.heed_system(store.bytes(), needed);
        let room = self.bytes().checked_sub(needed).ok_or(Shortfall::Memory)?;
        let others = self.shelf.held_by_others(room.saturating_sub(store.bytes()));
        let room = room.checked_sub(others).ok_or(Shortfall::Memory)?;
        store.shrink_to(room);
        self.shelf.note(store.bytes() + needed);
        if store.bytes() > room { Err(Shortfall::Memory) } else { Ok(()) }
    }

    /// The room that a solve of five men needs in the prover's budget.
    pub(super) fn bytes_for_long_solve(&self) -> usize {
        if self.shares_memory { self.bytes() / 4 * 3 } else { 0 }
    }

    /// Lowers the budget to what is `held`, if the system has too little to spare. A failed allocation would abort the
    /// process, so a trial allocation that may fail goes first. A hash table doubles at once, hence the extra quarter.
    pub(super) fn heed_system(&self, held: usize, needed: usize) {
        if held + needed < self.granted_bytes.load(Relaxed) {
            return;
        }
        let mut trial = Vec::<u8>::new();
        if trial.try_reserve_exact(SPARE_BYTES + needed + held / 4).is_ok() {
            std::hint::black_box(&trial);
            self.granted_bytes.store(held + needed + GROWTH_BYTES, Relaxed);
        } else {
            self.bytes.fetch_min(held, Relaxed);
        }
    }

    pub(super) fn spent(&self) -> u64 {
        self.spent_work.load(Relaxed)
    }

    /// The most work that is worth starting. Estimates are rough, so the time counts for half as much again.
    pub(super) fn affordable(&self) -> u64 {
        let deadline = self.deadline.get().filter(|_| !self.is_counted);
        let left = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        let by_time = u64::try_from(left.as_micros() * self.threads as u128 * 3 / 2).unwrap_or(u64::MAX);
        self.most_work.load(Relaxed).saturating_sub(self.spent()).min(by_time)
    }

    pub(super) fn count(&self, work: u64) {
        self.spent_work.fetch_add(work, Relaxed);
    }

    /// Counts work, after which this share of a plan is `done`.
    pub(super) fn spend(&self, work: u64, done: f64) -> Result<(), Shortfall> {
        self.count(work);
        if let Some(watch) = &self.watch {
            watch(Some(done));
        }
        if self.is_stopped() { Err(Shortfall::Time) } else { Ok(()) }
    }

    /// Allows only this much more.
    pub(super) fn wind_down(&self, work: u64) {
        self.most_work.fetch_min(self.spent().saturating_add(work), Relaxed);
    }
}

impl Drop for Effort {
    fn drop(&mut self) {
        if let Some(watch) = self.watch.as_ref().filter(|_| self.spent() > 0) {
            watch(None);
        }
    }
}
