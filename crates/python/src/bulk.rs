//! Probes many positions in batches: another thread answers one while the next is read.

use pyo3::{
    exceptions::{PyKeyError, PyTypeError, PyValueError},
    prelude::*,
    types::{PyBytes, PyDict, PyString},
};
use shakmaty::Chess;
use torres_oracle::{Oracle, Patience};
use torres_tablebase::Metric;

use crate::{
    board,
    errors::{from_obstacle, if_found, is_missing_table},
    tables::Tables,
    values::value,
};

/// Signals and other threads get a chance after this many positions.
const BATCH: usize = 4096;

pub fn probe_many<'py>(
    tables: &Tables,
    boards: &Bound<'py, PyAny>,
    names: &[String],
    default: Option<i16>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = boards.py();
    if boards.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("expected many positions, not one FEN"));
    }
    let metrics = names.iter().map(|name| metric_named(name)).collect::<PyResult<Vec<_>>>()?;
    let mut boards = boards.try_iter()?.fuse().enumerate();
    let mut read = |batch: &mut Vec<Option<Chess>>| {
        batch.clear();
        for (index, board) in boards.by_ref().take(BATCH) {
            let position = board::position(&board?);
            let position = if default.is_some() { if_found(py, position) } else { position.map(Some) };
            batch.push(position.map_err(|error| at_index(py, error, index))?);
        }
        py.check_signals()
    };
    let mut batch = Vec::new();
    let mut next = Vec::new();
    let mut columns = vec![Vec::new(); metrics.len()];
    let mut done = 0;
    read(&mut batch)?;
    while !batch.is_empty() {
        let answer = |oracle: &Oracle, patience: &Patience| {
            for (column, &metric) in columns.iter_mut().zip(&metrics) {
                for (index, position) in batch.iter().enumerate() {
                    let value = match position.as_ref().map(|position| value(oracle, patience, position, metric)) {
                        Some(Ok(value)) => value,
                        Some(Err(obstacle)) if default.is_none() || !is_missing_table(&obstacle) => {
                            return Err((done + index, obstacle));
                        }
                        _ => default.unwrap_or_default(),
                    };
                    column.extend(value.to_ne_bytes());
                }
            }
            Ok(())
        };
        let outcome = tables.solve(py, answer, || read(&mut next))?;
        outcome.map_err(|(index, obstacle)| at_index(py, from_obstacle(py, &obstacle), index))?;
        done += batch.len();
        std::mem::swap(&mut batch, &mut next);
    }
    let arrays = PyDict::new(py);
    let array = py.import("array")?.getattr("array")?;
    for (name, column) in names.iter().zip(columns) {
        arrays.set_item(name, array.call1(("h", PyBytes::new(py, &column)))?)?;
    }
    Ok(arrays)
}

fn metric_named(name: &str) -> PyResult<Metric> {
    match name {
        "wdl" => Ok(Metric::Wdl),
        "dtz" => Ok(Metric::Dtz),
        "dtm" => Ok(Metric::Dtm),
        _ => Err(PyValueError::new_err(format!("the metrics are 'wdl', 'dtz' and 'dtm', not '{name}'"))),
    }
}

/// Names the position at fault, and keeps the kind of the error.
fn at_index(py: Python<'_>, error: PyErr, index: usize) -> PyErr {
    let kind = error.get_type(py);
    let takes_message = error.is_instance_of::<PyKeyError>(py)
        || kind.is(py.get_type::<PyValueError>())
        || kind.is(py.get_type::<PyTypeError>());
    match error.value(py).getattr("args").and_then(|arguments| arguments.get_item(0)) {
        Ok(cause) if takes_message => PyErr::from_type(kind, format!("position {index}: {cause}")),
        _ => error,
    }
}
