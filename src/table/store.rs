//! Gets endings onto the shelf: from the cache or the solver, now or in the background.

use std::{
    collections::VecDeque,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use rayon::prelude::*;
use shakmaty::Color;

use super::{
    cache::Cache,
    half::Metric,
    material::Material,
    shelf::Shelf,
    solver::{Vectors, solve_half},
};

type Job = (Material, Metric);

#[derive(Default)]
struct State {
    shelf: Arc<Shelf>,
    threads: usize,
    cache: Option<Cache>,
    queue: VecDeque<Job>,
    worker_running: bool,
}

/// A handle to the tables of one process. Clones share them.
#[derive(Clone)]
pub struct Tables(Arc<(Mutex<State>, Condvar)>);

/// A half that has just reached the shelf.
pub struct Progress<'a> {
    pub half: &'a Material,
    pub took: Duration,
    pub halves_in_all: usize,
}

impl Tables {
    pub fn new(threads: usize, cache: Option<Cache>) -> Self {
        Self(Arc::new((Mutex::new(State { threads, cache, ..State::default() }), Condvar::new())))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_threads(&self, threads: usize) {
        self.state().threads = threads;
    }

    pub fn set_cache(&self, cache: Option<Cache>) {
        self.state().cache = cache;
    }

    /// What is solved at this moment.
    pub fn shelf(&self) -> Arc<Shelf> {
        Arc::clone(&self.state().shelf)
    }

    /// Solves these endings and all that they can turn into, and returns when they are done.
    pub fn solve(&self, endings: &[Material], metric: Metric) -> Arc<Shelf> {
        self.solve_reporting(endings, metric, Vectors::widest(), &|_| ())
    }

    pub fn solve_with_progress(&self, endings: &[Material], report: &(dyn Fn(Progress<'_>) + Sync)) -> Arc<Shelf> {
        self.solve_reporting(endings, Metric::Mate, Vectors::widest(), report)
    }

    pub(super) fn solve_reporting(
        &self,
        endings: &[Material],
        metric: Metric,
        vectors: Vectors,
        report: &(dyn Fn(Progress<'_>) + Sync),
    ) -> Arc<Shelf> {
        let jobs = missing(&self.shelf(), endings, metric);
        if jobs.is_empty() {
            return self.shelf();
        }
        let cache = self.state().cache.clone();
        let run = |(material, metric): &Job| {
            let start = Instant::now();
            let cache = cache.as_ref().filter(|_| Cache::is_worthwhile(material));
            let loaded = cache.and_then(|cache| cache.load(material, *metric));
            let unsaved = cache.filter(|_| loaded.is_none());
            let half = Arc::new(loaded.unwrap_or_else(|| solve_half(material, *metric, &self.shelf(), vectors)));
            Arc::make_mut(&mut self.state().shelf).insert(Arc::clone(&half));
            self.0.1.notify_all();
            log::info!("{material} ({metric:?}) is ready after {:?}", start.elapsed());
            report(Progress { half: material, took: start.elapsed(), halves_in_all: jobs.len() });
            if let Some(cache) = unsaved {
                cache.save(&half);
            }
        };
        self.in_pool(|| {
            for wave in jobs.chunk_by(|a, b| stage(a) == stage(b)) {
                wave.par_iter().with_max_len(1).for_each(run);
            }
        });
        self.shelf()
    }

    /// Runs `work` on the solver's threads.
    pub(super) fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let threads = self.state().threads;
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("the system starts threads").install(work)
    }

    /// Starts solving in the background, after whatever was asked for earlier.
    pub fn prepare(&self, ending: &Material) {
        self.enqueue((ending.clone(), Metric::Mate), VecDeque::push_back);
    }

    /// Starts solving in the background, ahead of the queue, and waits. `None` if `give_up` says so
    /// first; the solving then goes on.
    pub(super) fn wait_for(&self, ending: &Material, metric: Metric, give_up: &dyn Fn() -> bool) -> Option<Arc<Shelf>> {
        self.enqueue((ending.clone(), metric), VecDeque::push_front);
        let mut state = self.state();
        while !state.shelf.holds(ending, metric) {
            if give_up() {
                return None;
            }
            state = self.0.1.wait_timeout(state, Duration::from_millis(1)).unwrap_or_else(PoisonError::into_inner).0;
        }
        Some(Arc::clone(&state.shelf))
    }

    fn enqueue(&self, job: Job, push: fn(&mut VecDeque<Job>, Job)) {
        let mut state = self.state();
        if state.shelf.holds(&job.0, job.1) {
            return;
        }
        state.queue.retain(|queued| *queued != job);
        push(&mut state.queue, job);
        if !std::mem::replace(&mut state.worker_running, true) {
            let tables = self.clone();
            std::thread::spawn(move || {
                while let Some((ending, metric)) = tables.next_job() {
                    tables.solve(&[ending], metric);
                }
            });
        }
    }

    fn next_job(&self) -> Option<Job> {
        let mut state = self.state();
        let job = state.queue.pop_front();
        state.worker_running = job.is_some();
        job
    }
}

/// A half depends only on halves of earlier stages.
fn stage((material, metric): &Job) -> (bool, usize, usize) {
    (*metric == Metric::Zeroing, material.men(), material.pawns().len())
}

/// The halves that these endings need and the shelf lacks, by stage.
fn missing(shelf: &Shelf, endings: &[Material], metric: Metric) -> Vec<Job> {
    let halves = endings.iter().flat_map(|ending| Color::ALL.map(|attacker| ending.attacked_by(attacker))).flatten();
    let mut wanted: Vec<Job> = halves.map(|half| (half, metric)).collect();
    let mut jobs = Vec::new();
    while let Some(job) = wanted.pop() {
        if shelf.half(job.0.slot(), job.1).is_none() && !jobs.contains(&job) {
            wanted.extend(job.0.successors().into_iter().chain([job.0.clone()]).map(|half| (half, Metric::Mate)));
            jobs.push(job);
        }
    }
    jobs.sort_by_key(stage);
    jobs
}
