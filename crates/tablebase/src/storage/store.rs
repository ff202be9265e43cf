//! Gets endings into memory, from the cache or the solver.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use rayon::prelude::*;
use shakmaty::Color;

use super::{cache::Cache, material::Material, shelf::Shelf};
use crate::{
    Cancel, Error, MAX_MEN, Metric, Options, Progress,
    solver::{Vectors, solve_half},
};

type Job = (Material, Metric);
type Watch = dyn Fn(&Progress) + Send + Sync;

struct State {
    shelf: Arc<Shelf>,
    options: Options,
    times: Vec<(Material, Duration)>,
}

pub struct Store(Mutex<State>);

impl Store {
    pub fn new(options: Options) -> Self {
        Self(Mutex::new(State { shelf: Arc::default(), options, times: Vec::new() }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn options(&self) -> Options {
        self.state().options.clone()
    }

    pub fn set_options(&self, options: Options) {
        self.state().options = options;
    }

    pub fn admit(&self, men: usize) -> Result<(), Error> {
        if men <= MAX_MEN { Ok(()) } else { Err(Error::TooManyMen { men, limit: MAX_MEN }) }
    }

    pub fn shelf(&self) -> Arc<Shelf> {
        Arc::clone(&self.state().shelf)
    }

    pub fn took(&self, ending: &Material) -> Duration {
        self.state().times.iter().filter(|(half, _)| ending.has_half(half)).map(|(_, took)| *took).sum()
    }
}

/// The store, and how one caller may use it.
#[derive(Clone)]
pub struct Access {
    pub store: Arc<Store>,
    pub cancel: Cancel,
    pub watch: Option<Arc<Watch>>,
    pub may_solve: bool,
}

impl Access {
    pub fn new(store: Store) -> Self {
        Self { store: Arc::new(store), cancel: Cancel::new(), watch: None, may_solve: true }
    }

    pub fn solve_endings(&self, endings: &[Material]) -> Result<(), Error> {
        self.solve(endings, Metric::Dtm).map(drop)
    }

    pub fn solve(&self, endings: &[Material], metric: Metric) -> Result<Arc<Shelf>, Error> {
        let jobs = missing(&self.store.shelf(), endings, metric);
        if jobs.is_empty() {
            return Ok(self.store.shelf());
        } else if !self.may_solve {
            return Err(Error::NotSolved);
        }
        let (cache, done) = (self.store.options().cache.map(Cache::at), AtomicUsize::new(0));
        let run = |(material, metric): &Job| {
            self.cancel.check()?;
            let start = Instant::now();
            let cache = cache.as_ref().filter(|_| Cache::is_worthwhile(material));
            let loaded = cache.and_then(|cache| cache.load(material, *metric));
            let unsaved = cache.filter(|_| loaded.is_none());
            let solve = || solve_half(material, *metric, &self.store.shelf(), Vectors::widest());
            let half = Arc::new(loaded.unwrap_or_else(solve));
            Arc::make_mut(&mut self.store.state().shelf).insert(Arc::clone(&half));
            self.store.state().times.push((material.clone(), start.elapsed()));
            if let Some(watch) = &self.watch {
                let done = (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / jobs.len() as f64;
                watch(&Progress { ending: material.clone(), metric: *metric, done });
            }
            if let Some(cache) = unsaved {
                cache.save(&half);
            }
            Ok(())
        };
        self.in_pool(|| {
            for wave in jobs.chunk_by(|a, b| stage(a) == stage(b)) {
                wave.par_iter().with_max_len(1).try_for_each(run)?;
            }
            Ok(self.store.shelf())
        })
    }

    /// Runs `work` on the solver's threads.
    pub fn in_pool<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.store.options().threads.clamp(1, cores)).build();
        Error::catching(|| pool.map_err(|error| Error::Failed(error.to_string()))?.install(work))
    }
}

/// A half depends only on halves of earlier stages.
fn stage((material, metric): &Job) -> (bool, usize, usize) {
    (*metric == Metric::Dtz, material.men(), material.pawns().len())
}

/// The halves that these endings need and the shelf lacks, by stage.
fn missing(shelf: &Shelf, endings: &[Material], metric: Metric) -> Vec<Job> {
    let halves = endings.iter().flat_map(|ending| Color::ALL.map(|attacker| ending.attacked_by(attacker))).flatten();
    let mut wanted: Vec<Job> = halves.map(|half| (half, metric)).collect();
    let mut jobs = Vec::new();
    while let Some(job) = wanted.pop() {
        if shelf.half(job.0.slot(), job.1).is_none() && !jobs.contains(&job) {
            wanted.extend(job.0.successors().into_iter().chain([job.0.clone()]).map(|half| (half, Metric::Dtm)));
            jobs.push(job);
        }
    }
    jobs.sort_by_key(stage);
    jobs
}
