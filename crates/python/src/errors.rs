//! The exceptions.

use pyo3::{
    create_exception,
    exceptions::{PyKeyError, PyMemoryError, PyRuntimeError},
    prelude::*,
    sync::PyOnceLock,
    types::{PyDict, PyTuple, PyType},
};
use torres_tablebase::Error;

create_exception!(torres, MissingTableError, PyKeyError, "The position has too many men, or the tablebase is closed.");

/// The modules of python-chess that have a `MissingTableError`.
const PEERS: [&str; 2] = ["chess.syzygy", "chess.gaviota"];

/// A `MissingTableError` that is also python-chess's, as far as the program has imported that, so that its `except`
/// clauses need no change.
pub fn missing_table(py: Python<'_>, message: String) -> PyErr {
    missing_table_type(py).map_or_else(|error| error, |kind| PyErr::from_type(kind, message))
}

fn missing_table_type(py: Python<'_>) -> PyResult<Bound<'_, PyType>> {
    static BY_BASES: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    let modules = py.import("sys")?.getattr("modules")?;
    let mut bases = vec![py.get_type::<MissingTableError>().into_any()];
    for peer in PEERS {
        bases.extend(modules.get_item(peer).and_then(|module| module.getattr("MissingTableError")).ok());
    }
    let (bases, known) = (PyTuple::new(py, bases)?, BY_BASES.get_or_init(py, || PyDict::new(py).unbind()).bind(py));
    if let Some(kind) = known.get_item(&bases)? {
        return Ok(kind.cast_into()?);
    }
    // Pickle finds a class by its name, so the error travels between processes as a call of this module.
    let members = PyDict::new(py);
    members.set_item("__module__", "torres")?;
    members.set_item("__reduce__", py.eval(c"lambda error: (type(error).__mro__[1], error.args)", None, None)?)?;
    let kind = py.get_type::<PyType>().call1(("MissingTableError", &bases, members))?;
    known.set_item(bases, &kind)?;
    Ok(kind.cast_into()?)
}

pub fn from_tables(py: Python<'_>, error: &Error) -> PyErr {
    match error {
        Error::TooManyMen { .. } => missing_table(py, error.to_string()),
        Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

/// `None` in place of a `KeyError`.
pub fn if_found<T>(py: Python<'_>, outcome: PyResult<T>) -> PyResult<Option<T>> {
    match outcome {
        Err(error) if error.is_instance_of::<PyKeyError>(py) => Ok(None),
        outcome => outcome.map(Some),
    }
}
