//! The Python module `torres`. Its users' manual is this crate's README.

mod board;
mod bulk;
mod errors;
mod files;
mod tablebase;
mod tables;
mod values;

use pyo3::prelude::*;

/// Chess endgame tablebases of up to five men, solved on demand. Start with `open_tablebase()`.
#[pymodule]
fn torres(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("MissingTableError", module.py().get_type::<errors::MissingTableError>())?;
    module.add_class::<tablebase::Tablebase>()?;
    module.add_function(wrap_pyfunction!(tablebase::open_tablebase, module)?)?;
    module.add_function(wrap_pyfunction!(errors::unpickle_missing_table, module)?)?;
    tables::watch_for_forks(module)
}
