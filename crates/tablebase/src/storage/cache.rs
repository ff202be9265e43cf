//! The folder of solved tables. Any trouble with it costs only the time to solve again.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::{
    file::{self, MAGIC, VERSION},
    key::Key,
};
use crate::Material;

const UNFINISHED: &str = "torres-unfinished-";
/// Parts of proofs beyond the tables have names such as `KRPvKRP-a5h4-win.proof.v3`.
const PROOF: &str = "proof";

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

/// A file with the name of a table, of this version or a later one.
struct Entry {
    path: PathBuf,
    /// `None` for a part of a proof.
    ending: Option<Material>,
    bytes: u64,
    has_results: bool,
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
            let Some(ending) = ending.map(|ending| ending.normalized()) else { continue };
            let order = (ending.men(), ending.to_string());
            let cached = endings.entry(order).or_insert(CachedEnding { ending, files: 0, bytes: 0 });
            (cached.files, cached.bytes) = (cached.files + 1, cached.bytes + bytes);
        }
        Ok(endings.into_values().collect())
    }

    /// How many files hold proofs beyond the tables, and their size.
    pub fn proofs(&self) -> io::Result<(usize, u64)> {
        let mut proofs = self.entries()?;
        proofs.retain(|entry| entry.ending.is_none() && is_table(&entry.path));
        Ok((proofs.len(), proofs.iter().map(|entry| entry.bytes).sum()))
    }

    /// Deletes every table and proof.
    pub fn clear(&self) -> io::Result<()> {
        self.shrink_to(0).map(drop)
    }

    /// Deletes files until the rest fit in `limit` bytes, and returns their size. Results are small, and every other
    /// solve needs them, so distances go first. Among either, those used least recently go first.
    pub(super) fn shrink_to(&self, limit: u64) -> io::Result<u64> {
        let mut entries = self.entries()?;
        let mut total: u64 = entries.iter().map(|entry| entry.bytes).sum();
        if total > limit {
            entries.retain(|entry| is_table(&entry.path));
            entries.sort_by_key(|entry| (entry.has_results, entry.used));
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

    /// Also removes what killed processes left unfinished, and the tables of earlier releases.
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
            }
            let Some((ending, version)) = read_name(&name) else { continue };
            let path = file.path();
            if version >= VERSION {
                let has_results = name.contains(".wdl.");
                entries.push(Entry { path, ending, bytes: metadata.len(), has_results, used: metadata.modified()? });
            } else if is_table(&path) {
                // Another process may have removed it first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(entries)
    }

    pub(super) fn path(&self, key: Key) -> PathBuf {
        self.folder.join(file::name(key))
    }

    /// The offset at which the table ends in its file.
    pub(super) fn slot(&self, key: Key) -> io::Result<Option<u64>> {
        file::read_slot(&mut File::open(self.path(key))?, key)
    }

    /// Adds a table to its file, in place of any that is there.
    pub(super) fn save(&self, key: Key, table: &[u8]) -> io::Result<()> {
        let path = self.path(key);
        match self.slot(key) {
            Ok(_) if file::is_shared(key) => return file::append(&path, key, table),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) if error.kind() != io::ErrorKind::InvalidData => return Err(error),
            _ => drop(fs::remove_file(&path)),
        }
        match self.create(&path, |file| file::fill(file, key, table)) {
            // Another thread or process has just made the file.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists && path.is_file() => match self.slot(key)? {
                Some(_) => Ok(()),
                None => file::append(&path, key, table),
            },
            outcome => outcome,
        }
    }

    /// The path of a part of a proof, and its first line.
    fn proof_file(&self, name: &str) -> (PathBuf, String) {
        let name = format!("{name}.{PROOF}.v{VERSION}");
        (self.folder.join(&name), format!("{MAGIC}{name}\n"))
    }

    /// In place of any that is there.
    pub(super) fn save_proof(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let (path, title) = self.proof_file(name);
        let _ = fs::remove_file(&path);
        self.create(&path, |file| file.write_all(title.as_bytes()).and_then(|()| file.write_all(bytes)))
    }

    pub(crate) fn load_proof(&self, name: &str) -> io::Result<Vec<u8>> {
        let (path, title) = self.proof_file(name);
        let bytes = fs::read(&path)?;
        let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Ok(bytes.strip_prefix(title.as_bytes()).ok_or(io::ErrorKind::InvalidData)?.to_vec())
    }

    /// Gives the file its name only once `fill` has filled it.
    fn create(&self, path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        #[cfg(target_os = "linux")]
        if let Ok(mut file) = nameless::create(&self.folder) {
            fill(&mut file)?;
            return nameless::link(&file, path);
        }
        let mut file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(&self.folder)?;
        // The lock shows other processes that the writer is alive. Not every file system has locks.
        let _ = file.as_file().try_lock();
        fill(file.as_file_mut())?;
        file.persist_noclobber(path)?;
        Ok(())
    }
}

/// The ending and the version, from a name such as `KRPvKR.dtm.v3` or, in version 2, `KRPvKR-b7.dtm.v2`. A proof has
/// no ending.
fn read_name(name: &str) -> Option<(Option<Material>, u32)> {
    let (stem, version) = name.rsplit_once(".v")?;
    let is_proof = stem.rsplit_once('.').is_some_and(|(_, kind)| kind == PROOF);
    let ending = if is_proof { None } else { Some(stem.split(['-', '.']).next()?.parse().ok()?) };
    Some((ending, version.parse().ok()?))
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

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}
