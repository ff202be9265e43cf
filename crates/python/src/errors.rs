//! The exceptions.

use std::ffi::CStr;

use pyo3::{
    create_exception,
    exceptions::{PyKeyError, PyMemoryError, PyRuntimeError},
    prelude::*,
    sync::PyOnceLock,
    types::{PyDict, PyTuple, PyType},
};
use torres_oracle::Obstacle;
use torres_tablebase::Error;

create_exception!(torres, MissingTableError, PyKeyError, "No table has the position, or the tablebase is closed.");

/// The modules of python-chess that have a `MissingTableError`.
const PEERS: [&str; 2] = ["chess.syzygy", "chess.gaviota"];

const REDUCE: &CStr = c"lambda error: (__import__('torres')._unpickle_missing_table, error.args, vars(error))";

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
    let bases = PyTuple::new(py, bases)?;
    let known = BY_BASES.get_or_init(py, || PyDict::new(py).unbind()).bind(py);
    if let Some(kind) = known.get_item(&bases)? {
        return Ok(kind.cast_into()?);
    }
    // Pickle cannot find this class by its name, so the error travels between processes as a call of this module.
    let members = PyDict::new(py);
    members.set_item("__module__", "torres")?;
    members.set_item("__reduce__", py.eval(REDUCE, None, None)?)?;
    let kind = py.get_type::<PyType>().call1(("MissingTableError", &bases, members))?;
    known.set_item(bases, &kind)?;
    Ok(kind.cast_into()?)
}

/// Makes the error again in the process that receives it, for the modules of python-chess that this one has imported.
#[pyfunction]
#[pyo3(name = "_unpickle_missing_table", signature = (*arguments))]
pub fn unpickle_missing_table<'py>(arguments: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
    missing_table_type(arguments.py())?.call1(arguments)
}

pub fn is_missing_table(obstacle: &Obstacle) -> bool {
    matches!(obstacle, Obstacle::Tables(Error::TooManyMen { .. }) | Obstacle::Files(_))
}

pub fn from_obstacle(py: Python<'_>, obstacle: &Obstacle) -> PyErr {
    match obstacle {
        _ if is_missing_table(obstacle) => missing_table(py, obstacle.to_string()),
        Obstacle::Tables(Error::OutOfMemory { .. }) => PyMemoryError::new_err(obstacle.to_string()),
        _ => PyRuntimeError::new_err(obstacle.to_string()),
    }
}

/// `None` in place of a `KeyError`.
pub fn if_found<T>(py: Python<'_>, outcome: PyResult<T>) -> PyResult<Option<T>> {
    match outcome {
        Err(error) if error.is_instance_of::<PyKeyError>(py) => Ok(None),
        outcome => outcome.map(Some),
    }
}
