//! Fits the oracle to the interpreter: its lock, its signals and its forks.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use pyo3::{
    exceptions::{PyOSError, PyRuntimeError},
    prelude::*,
    types::PyDict,
};
use torres_oracle::{Obstacle, Oracle, Patience, Syzygy, Wait};
use torres_tablebase::{Error, Options, Tablebase};

use crate::errors;

const SIGNALS_EVERY: Duration = Duration::from_millis(20);

/// How many forks lie between this process and the one that imported the module.
static FORKS: AtomicU64 = AtomicU64::new(0);

#[pyfunction]
fn count_fork() {
    FORKS.fetch_add(1, Relaxed);
}

pub fn watch_for_forks(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let os = module.py().import("os")?;
    if os.hasattr("register_at_fork")? {
        let hooks = PyDict::new(module.py());
        hooks.set_item("after_in_child", wrap_pyfunction!(count_fork, module)?)?;
        os.call_method("register_at_fork", (), Some(&hooks))?;
    }
    Ok(())
}

/// The oracle as one process has it.
pub struct Tables {
    oracle: Oracle,
    /// Fails where it would have to solve, so it is quick enough to ask under the interpreter's lock.
    at_hand: Patience,
    forks: u64,
    file_count: usize,
}

impl Tables {
    fn new(oracle: Oracle, file_count: usize) -> Arc<Self> {
        Arc::new(Self { oracle, at_hand: Patience::at_hand(), forks: FORKS.load(Relaxed), file_count })
    }

    /// Does `work` at once if it needs no solve, and otherwise as [`Tables::solve`] does.
    pub fn ask<T: Send>(
        &self,
        py: Python<'_>,
        work: impl Fn(&Oracle, &Patience) -> Result<T, Obstacle> + Send,
    ) -> PyResult<T> {
        let outcome = match work(&self.oracle, &self.at_hand) {
            Err(Obstacle::Tables(Error::NotSolved)) => self.solve(py, work, || Ok(()))?,
            outcome => outcome,
        };
        outcome.map_err(|obstacle| errors::from_obstacle(py, &obstacle))
    }

    /// Does `work` on another thread. This one does `meanwhile`, and then waits without the interpreter's lock. An
    /// exception, such as a signal's, cancels the work.
    pub fn solve<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Oracle, &Patience) -> T + Send,
        meanwhile: impl FnOnce() -> PyResult<()>,
    ) -> PyResult<T> {
        let patience = &Patience::for_tables(Wait::Fully);
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(work(&self.oracle, patience))))?;
            meanwhile().and_then(|()| py.detach(move || receive(&receiver))).inspect_err(|_| patience.stop.cancel())
        })
    }
}

/// Lets the interpreter handle signals while it waits.
fn receive<T>(receiver: &Receiver<T>) -> PyResult<T> {
    loop {
        match receiver.recv_timeout(SIGNALS_EVERY) {
            Ok(message) => return Ok(message),
            Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the solver failed")),
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
        }
    }
}

/// Holds the tables until it is closed.
pub struct Holder {
    pub options: Options,
    held: Mutex<Held>,
}

struct Held {
    tables: Option<Arc<Tables>>,
    /// The Syzygy files. The tables take up new ones at the next probe.
    files: Vec<PathBuf>,
}

impl Holder {
    pub fn new(options: Options) -> Self {
        let tables = Tables::new(Oracle::new(Tablebase::with_options(options.clone())), 0);
        Self { held: Mutex::new(Held { tables: Some(tables), files: Vec::new() }), options }
    }

    fn held(&self) -> MutexGuard<'_, Held> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn tables(&self, py: Python<'_>) -> PyResult<Arc<Tables>> {
        let mut held = self.held();
        let Held { tables: Some(tables), files } = &mut *held else {
            drop(held);
            return Err(errors::missing_table(py, "the tablebase is closed".into()));
        };
        if tables.forks != FORKS.load(Relaxed) {
            let fresh = Tables::new(Oracle::new(Tablebase::with_options(self.options.clone())), 0);
            // Threads of the parent may have held locks inside, and none of them runs here to give them back.
            std::mem::forget(std::mem::replace(tables, fresh));
        }
        if tables.file_count != files.len() {
            let mut syzygy = Syzygy::default();
            for path in &*files {
                syzygy.add_file(path).map_err(|error| PyOSError::new_err(format!("{}: {error}", path.display())))?;
            }
            *tables = Tables::new(tables.oracle.with_files(Some(syzygy)), files.len());
        }
        Ok(Arc::clone(tables))
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.held().files.clone()
    }

    pub fn add_files(&self, files: Vec<PathBuf>) {
        self.held().files.extend(files);
    }

    pub fn close(&self) {
        self.held().tables.take();
    }
}
