//! Finds the user's Syzygy files.

use std::{
    io,
    path::{Path, PathBuf},
};

use pyo3::prelude::*;
use torres_oracle::Syzygy;

/// The paths are absolute, so that they hold in another process and after a change of directory.
pub fn usable_in(py: Python<'_>, folder: &Path, load_wdl: bool, load_dtz: bool) -> PyResult<Vec<PathBuf>> {
    let listed = std::path::absolute(folder).and_then(|folder| Syzygy::files_in(&folder));
    let listed = listed.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", folder.display())))?;
    let mut trial = Syzygy::default();
    let mut usable = Vec::new();
    for path in listed {
        let is_wdl = path.extension().is_some_and(|extension| extension == "rtbw");
        let is_wanted = if is_wdl { load_wdl } else { load_dtz };
        if !is_wanted {
            continue;
        }
        match trial.add_file(&path) {
            Ok(()) => usable.push(path),
            Err(error) => {
                py.import("warnings")?.call_method1("warn", (format!("cannot use {}: {error}", path.display()),))?;
            }
        }
    }
    Ok(usable)
}
