//! SGF files, as servers save them.

mod document;
mod fault;
mod handicap;
mod komi;
mod outline;
mod record;
mod settings;
#[cfg(test)]
mod tests;
mod write;

use std::{
    io,
    path::{Path, PathBuf},
};

pub use document::{Document, Edit};
pub use fault::Fault;
pub use record::Record;
pub use settings::Overrides;
pub use write::{Note, edits};

const LARGEST_FILE_MIB: u64 = 64;

pub fn is_named(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sgf"))
}

/// The file itself, or the SGF files in a folder and below it, in the order of their names.
pub fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.metadata()?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let (mut files, mut folders) = (Vec::new(), vec![path.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir()? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            } else if is_named(&entry.path()) {
                files.push(entry.path());
            }
        }
    }
    files.sort();
    if files.is_empty() { Err(io::Error::other("there is no SGF file in this folder")) } else { Ok(files) }
}

pub fn read(path: &Path) -> io::Result<Document> {
    let document = Document::new(torres_text::read_bytes(path, LARGEST_FILE_MIB)?);
    if document.has_game() { Ok(document) } else { Err(io::Error::other("there is no SGF game in this file")) }
}
