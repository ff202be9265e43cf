//! The folder of solved tables. Any trouble with it costs only the time to solve again.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::file::{Key, MAGIC, VERSION};
use crate::Material;

const UNFINISHED: &str = "torres-unfinished-";

/// A folder of solved tables, which several processes may share.
///
/// A file counts as a table only if it has both the name and the first line of one. Nothing else in the folder is
/// listed or deleted.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

/// The files of one ending in a [`Cache`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CachedEnding {
    /// With the side that has more men, or the stronger man, as White.
    pub ending: Material,
    /// How many there are.
    pub files: usize,
    /// Their size.
    pub bytes: u64,
}

/// A file with the name of a table, of any version.
struct Entry {
    path: PathBuf,
    ending: Material,
    bytes: u64,
    used: SystemTime,
}

impl Cache {
    /// The cache in this folder, which need not exist.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// The endings that have files.
    pub fn list(&self) -> io::Result<Vec<CachedEnding>> {
        let mut endings = BTreeMap::new();
        for Entry { ending, bytes, .. } in self.entries()?.into_iter().filter(|entry| is_table(&entry.path)) {
            let ending = ending.normalized();
            let order = (ending.men(), ending.to_string());
            let cached = endings.entry(order).or_insert(CachedEnding { ending, files: 0, bytes: 0 });
            (cached.files, cached.bytes) = (cached.files + 1, cached.bytes + bytes);
        }
        Ok(endings.into_values().collect())
    }

    /// Deletes every table.
    pub fn clear(&self) -> io::Result<()> {
        self.shrink_to(0).map(drop)
    }

    /// Deletes the tables used least recently until the rest fit in `limit` bytes, and returns their size.
    pub(super) fn shrink_to(&self, limit: u64) -> io::Result<u64> {
        let mut entries = self.entries()?;
        let mut total: u64 = entries.iter().map(|entry| entry.bytes).sum();
        if total > limit {
            entries.retain(|entry| is_table(&entry.path));
            entries.sort_by_key(|entry| entry.used);
            total = entries.iter().map(|entry| entry.bytes).sum();
        }
        for entry in entries {
            if total <= limit {
                break;
            }
            match fs::remove_file(&entry.path) {
                // Another process may have removed it first.
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => total -= entry.bytes,
            }
        }
        Ok(total)
    }

    /// Also removes what killed processes left unfinished.
    fn entries(&self) -> io::Result<Vec<Entry>> {
        let listing = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            listing => listing?,
        };
        let mut entries = Vec::new();
        for file in listing.flatten() {
            let Ok(name) = file.file_name().into_string() else { continue };
            let Some(metadata) = file.metadata().ok().filter(fs::Metadata::is_file) else { continue };
            if name.starts_with(UNFINISHED) {
                remove_if_abandoned(&file.path());
            } else if let Some(ending) = ending_in(&name) {
                entries.push(Entry { path: file.path(), ending, bytes: metadata.len(), used: metadata.modified()? });
            }
        }
        Ok(entries)
    }

    pub(super) fn path(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{key}.v{VERSION}"))
    }

    /// Gives the file its name only once `write` has filled it.
    pub(super) fn write<T>(&self, key: Key, write: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        fs::create_dir_all(&self.folder)?;
        #[cfg(target_os = "linux")]
        if let Ok(mut file) = nameless::create(&self.folder) {
            let written = write(&mut file)?;
            nameless::link(&file, &self.path(key))?;
            return Ok(written);
        }
        let mut file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(&self.folder)?;
        // The lock shows other processes that the writer is alive. Not every file system has locks.
        let _ = file.as_file().try_lock();
        let written = write(file.as_file_mut())?;
        file.persist(self.path(key))?;
        Ok(written)
    }
}

/// Reads names such as `KRPvKR-b7.dtm.v2`.
fn ending_in(name: &str) -> Option<Material> {
    let (stem, version) = name.rsplit_once(".v")?;
    version.parse::<u32>().ok()?;
    stem.split(['-', '.']).next()?.parse().ok()
}

fn first_bytes(file: File) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    file.take(MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok(start)
}

fn is_table(path: &Path) -> bool {
    File::open(path).and_then(first_bytes).is_ok_and(|start| start == MAGIC.as_bytes())
}

fn remove_if_abandoned(path: &Path) {
    let Some(file) = File::open(path).ok().filter(|file| file.try_lock().is_ok()) else { return };
    if first_bytes(file).is_ok_and(|start| MAGIC.as_bytes().starts_with(&start)) {
        // Another process may have removed it first.
        let _ = fs::remove_file(path);
    }
}

/// On Linux a file can be written before it has any name, so that a kill leaves nothing behind.
#[cfg(target_os = "linux")]
mod nameless {
    use std::{fs::File, io, os::fd::AsRawFd, path::Path};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?);
        std::fs::symlink_metadata(handle(&file))?;
        Ok(file)
    }

    /// A file that has the name already is damaged, or is another process's copy of the same table.
    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        let _ = std::fs::remove_file(path);
        match rustix::fs::linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW) {
            Err(rustix::io::Errno::EXIST) => Ok(()),
            linked => Ok(linked?),
        }
    }
}
