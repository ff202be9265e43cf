//! Fits the tables to the interpreter: its lock, its signals and its forks.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use pyo3::{exceptions::PyRuntimeError, prelude::*, types::PyDict};
use torres_tablebase::{Cancel, Error, Options, Tablebase};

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

/// The tables as one process has them.
pub struct Tables {
    /// Fails where the other would solve, so it is quick enough to ask under the interpreter's lock.
    pub solved: Tablebase,
    solving: Tablebase,
    forks: u64,
}

impl Tables {
    fn new(options: Options) -> Arc<Self> {
        let solving = Tablebase::with_options(options);
        Arc::new(Self { solved: solving.solved_only(), solving, forks: FORKS.load(Relaxed) })
    }

    /// Does `work` at once if it needs no solve, and otherwise as [`Tables::solve`] does.
    pub fn ask<T: Send>(&self, py: Python<'_>, work: impl Fn(&Tablebase) -> Result<T, Error> + Send) -> PyResult<T> {
        match work(&self.solved) {
            Err(Error::NotSolved) => self.solve(py, work, || Ok(())),
            outcome => outcome.map_err(|error| errors::from_tables(py, &error)),
        }
    }

    /// Does `work` on another thread. This one does `meanwhile`, and then waits without the interpreter's lock. An
    /// exception, such as a signal's, cancels the work.
    pub fn solve<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Tablebase) -> Result<T, Error> + Send,
        meanwhile: impl FnOnce() -> PyResult<()>,
    ) -> PyResult<T> {
        let cancel = Cancel::new();
        let tables = self.solving.with_cancel(cancel.clone());
        let outcome = thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            thread::Builder::new().spawn_scoped(scope, move || drop(sender.send(work(&tables))))?;
            meanwhile().and_then(|()| py.detach(move || receive(&receiver))).inspect_err(|_| cancel.cancel())
        })?;
        outcome.map_err(|error| errors::from_tables(py, &error))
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
    tables: Mutex<Option<Arc<Tables>>>,
}

impl Holder {
    pub fn new(options: Options) -> Self {
        Self { tables: Mutex::new(Some(Tables::new(options.clone()))), options }
    }

    pub fn tables(&self, py: Python<'_>) -> PyResult<Arc<Tables>> {
        let mut held = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(tables) = held.as_mut() else {
            drop(held);
            return Err(errors::missing_table(py, "the tablebase is closed".into()));
        };
        if tables.forks != FORKS.load(Relaxed) {
            // Threads of the parent may have held locks inside, and none of them runs here to give them back.
            std::mem::forget(std::mem::replace(tables, Tables::new(self.options.clone())));
        }
        Ok(Arc::clone(tables))
    }

    pub fn close(&self) {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}
