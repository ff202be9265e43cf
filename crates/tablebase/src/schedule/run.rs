//! One solve, from its plan to its last table.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::plan;
use crate::{
    Cancel, Error, Progress,
    solver::{self, Drawn, Job, Tables, Vectors, Workspace},
    storage::{Damaged, Keep, Key, Reservation, Store, Summary, Table},
};

/// After this many damaged reads of one table, the disk is taken to damage whatever is written.
const MOST_DAMAGE: usize = 8;

pub type Watch = dyn Fn(&Progress) + Send + Sync;

struct Workspaces<'a> {
    all: Vec<Workspace>,
    bytes_each: usize,
    _reserved: Reservation<'a>,
}

pub struct Run<'a> {
    store: &'a Store,
    cancel: &'a Cancel,
    watch: Option<&'a Watch>,
    threads: usize,
    keep: Keep,
    /// In the units of [`plan::work`].
    total: AtomicU64,
    done: AtomicU64,
    shown: AtomicU64,
    damaged: Mutex<Vec<Key>>,
    /// Kept from wave to wave, for fresh memory is slow.
    workspaces: Mutex<Option<Workspaces<'a>>>,
    /// Outlives eviction.
    solved: Mutex<FxHashMap<Key, (Summary, Duration)>>,
}

impl<'a> Run<'a> {
    pub fn new(store: &'a Store, cancel: &'a Cancel, watch: Option<&'a Watch>, threads: usize, keep: Keep) -> Self {
        let [total, done, shown] = Default::default();
        Self {
            store,
            cancel,
            watch,
            threads,
            keep,
            total,
            done,
            shown,
            damaged: Mutex::default(),
            workspaces: Mutex::default(),
            solved: Mutex::default(),
        }
    }

    /// Solves what the targets need and is missing, wave by wave.
    pub fn solve_all(&self, targets: &[Key]) -> Result<(), Error> {
        let missing = plan::missing(self.store, targets, self.cancel)?;
        // A budget that is too small is refused before any work.
        self.store.room_for(missing.iter().map(|&key| Workspace::bytes_for(key)).max().unwrap_or(0))?;
        self.total.fetch_add(missing.iter().map(|&key| plan::work(key)).sum(), Relaxed);
        let losses = self.store.losses();
        for wave in missing.chunk_by(|a, b| plan::wave(a) == plan::wave(b)) {
            match self.solve_wave(wave, losses) {
                Err(Error::OutOfMemory { .. }) => break,
                outcome => outcome?,
            }
        }
        // Without room on disk or in memory for the whole plan, the rest goes depth first and solves some tables again.
        let mut rest: Vec<Key> =
            targets.iter().copied().filter(|key| self.outcome(plan::to_solve(*key)).is_none()).collect();
        plan::sort_by_files(&mut rest);
        rest.into_iter().try_for_each(|key| self.get(key).map(drop))
    }

    fn idle_workspaces(&self) -> MutexGuard<'_, Option<Workspaces<'a>>> {
        self.workspaces.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// As many as the threads and the budget allow.
    fn workspaces_for(&self, wave: &[Key]) -> Result<Workspaces<'a>, Error> {
        let needed = wave.iter().map(|&key| Workspace::bytes_for(key)).max().unwrap_or(0);
        let count = self.store.room_for(needed)?.min(self.threads).min(wave.len());
        // The workspace of mates also serves for results, which take less.
        let serves = |idle: &Workspaces<'_>| {
            idle.bytes_each == needed || idle.all.len() >= count && (needed..3 * needed).contains(&idle.bytes_each)
        };
        let idle = self.idle_workspaces().take().filter(serves);
        let bytes_each = idle.as_ref().map_or(needed, |idle| idle.bytes_each);
        let mut all = idle.map_or(Vec::new(), |idle| idle.all);
        all.resize_with(count, Workspace::default);
        Ok(Workspaces { all, bytes_each, _reserved: self.store.reserve(count * bytes_each)? })
    }

    /// Stops early once the store has more than `losses`, since the plan then no longer holds.
    fn solve_wave(&self, wave: &[Key], losses: usize) -> Result<(), Error> {
        let (mut workspaces, next) = (self.workspaces_for(wave)?, AtomicUsize::new(0));
        let work = |workspace: &mut Workspace| {
            while let Some(&key) = wave.get(next.fetch_add(1, Relaxed)).filter(|_| self.store.losses() == losses) {
                // Another process may have solved it meanwhile.
                if self.store.find(key).is_none() {
                    self.solve(key, workspace).inspect_err(|_| next.store(wave.len(), Relaxed))?;
                }
            }
            Ok(())
        };
        match &mut workspaces.all[..] {
            [only] => work(only)?,
            all => all.par_iter_mut().with_max_len(1).try_for_each(work)?,
        }
        *self.idle_workspaces() = Some(workspaces);
        Ok(())
    }

    fn solve(&self, key: Key, workspace: &mut Workspace) -> Result<Arc<Table>, Error> {
        let start = Instant::now();
        let solution = solver::solve(&Job { key, drawn: &[], vectors: Vectors::widest(), tables: self }, workspace)?;
        let solving = start.elapsed();
        let table = self.store.keep(key, solution.summary(), &solution, self.keep, self.cancel)?;
        log::info!("{key} is solved in {solving:?} and stored in {:?}", start.elapsed() - solving);
        self.solved.lock().unwrap_or_else(PoisonError::into_inner).insert(key, (*table.summary(), start.elapsed()));
        self.done.fetch_add(plan::work(key), Relaxed);
        Ok(table)
    }

    /// Solves a slice again with some positions drawn. The table is the caller's alone.
    pub fn solve_with_draws(&self, key: Key, drawn: &[Drawn]) -> Result<Table, Error> {
        self.store.room_for(Workspace::bytes_for(key))?;
        self.total.fetch_add(plan::work(key), Relaxed);
        self.solve_all(&Vec::from_iter(plan::needs(key)))?;
        self.idle_workspaces().take();
        let (_reserved, mut workspace) = (self.store.reserve(Workspace::bytes_for(key))?, Workspace::default());
        let solution = solver::solve(&Job { key, drawn, vectors: Vectors::widest(), tables: self }, &mut workspace)?;
        self.store.in_memory(key, solution.summary(), &solution, self.cancel)
    }

    /// The figures of a table that this run has solved, and the time that it took.
    pub fn outcome(&self, key: Key) -> Option<(Summary, Duration)> {
        self.solved.lock().unwrap_or_else(PoisonError::into_inner).get(&key).copied()
    }

    pub fn finish(&self, key: Key) {
        if let Some(watch) = self.watch.filter(|_| self.total.load(Relaxed) > 0) {
            watch(&Progress { ending: key.slice.material(), metric: key.metric, done: 1.0 });
        }
    }
}

impl Tables for Run<'_> {
    /// The plan has nearly always solved it already. If it has since been evicted or damaged, it is solved here.
    fn get(&self, key: Key) -> Result<Arc<Table>, Error> {
        if let Some(table) = self.store.find(key) {
            return Ok(table);
        }
        let key = plan::to_solve(key);
        plan::needs(key).try_for_each(|needed| self.get(needed).map(drop))?;
        if self.outcome(key).is_some() {
            self.total.fetch_add(plan::work(key), Relaxed);
        }
        self.idle_workspaces().take();
        let _reserved = self.store.reserve(Workspace::bytes_for(key))?;
        self.solve(key, &mut Workspace::default())
    }

    fn discard(&self, Damaged(key): Damaged) -> Result<(), Error> {
        self.store.discard(Damaged(key));
        let mut damaged = self.damaged.lock().unwrap_or_else(PoisonError::into_inner);
        damaged.push(key);
        if damaged.iter().filter(|&&earlier| earlier == key).count() > MOST_DAMAGE {
            return Err(Error::Failed(format!("{key} cannot be read back from the cache")));
        }
        Ok(())
    }

    fn step(&self, key: Key, ply: u32) -> Result<(), Error> {
        // A small slice is solved in a millisecond, so its start is news enough.
        if let Some(watch) = self.watch.filter(|_| ply == 0 || key.slice.lanes() > 1) {
            // The early plies decide the most positions.
            let begun = plan::work(key) * u64::from(ply) / u64::from(ply + 25);
            let done = self.done.load(Relaxed) + begun;
            let done = self.shown.fetch_max(done, Relaxed).max(done) as f64 / self.total.load(Relaxed).max(1) as f64;
            watch(&Progress { ending: key.slice.material(), metric: key.metric, done: done.min(0.999) });
        }
        self.cancel.check()
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Color;

    use super::*;
    use crate::{Metric, Options, index::Slice, storage::Pages};

    #[test]
    fn every_vector_width_gives_the_same_tables() {
        let (store, cancel) = (Store::new(Options { cache: None, ..Options::default() }), Cancel::new());
        let run = Run::new(&store, &cancel, None, 1, Keep::Results);
        for (name, metric) in [("KQKR", Metric::Dtm), ("KRKP", Metric::Dtz)] {
            let key = Key { slice: Slice::all_of(&name.parse().unwrap())[0], metric };
            let [narrow, wide] = [Vectors::BASELINE, Vectors::widest()].map(|vectors| {
                let (mut workspace, mut rows) = (Workspace::default(), Vec::new());
                let solution = solver::solve(&Job { key, drawn: &[], vectors, tables: &run }, &mut workspace).unwrap();
                for row in 0..key.slice.rows() {
                    solution.copy(Color::White, row, 1, &mut rows);
                    solution.copy(Color::Black, row, 1, &mut rows);
                }
                rows
            });
            assert!(!wide.is_empty() && narrow == wide, "{key}");
        }
    }
}
