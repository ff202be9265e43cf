//! Reads Syzygy files through a few open handles. A set of six men has over a thousand files, and macOS lets a process
//! open 256.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};

pub const MOST_OPEN: usize = 24;

type Handle = (Arc<Path>, Arc<dyn RandomAccessFile>);

/// The open files, with the one used last at the end.
#[derive(Clone, Default)]
pub struct Handles(Arc<Mutex<Vec<Handle>>>);

struct File {
    path: Arc<Path>,
    handles: Handles,
}

impl Handles {
    fn get(&self, path: &Arc<Path>) -> io::Result<Arc<dyn RandomAccessFile>> {
        let mut open = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let file = match open.iter().rposition(|(known, _)| Arc::ptr_eq(known, path)) {
            Some(place) => open.remove(place).1,
            None => {
                if open.len() == MOST_OPEN {
                    open.remove(0);
                }
                OsFilesystem::new().open(path)?.into()
            }
        };
        open.push((Arc::clone(path), Arc::clone(&file)));
        Ok(file)
    }
}

impl Filesystem for Handles {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        OsFilesystem::new().regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        OsFilesystem::new().read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        Ok(Box::new(File { path: path.into(), handles: self.clone() }))
    }
}

impl RandomAccessFile for File {
    fn read_at(&self, buffer: &mut [u8], offset: u64, hint: ReadHint) -> io::Result<usize> {
        self.handles.get(&self.path)?.read_at(buffer, offset, hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_files_are_read_through_a_few_handles() {
        let folder = tempfile::tempdir().unwrap();
        let handles = Handles::default();
        let mut files = Vec::new();
        for number in 0..200 {
            let path = folder.path().join(number.to_string());
            std::fs::write(&path, [0, number]).unwrap();
            files.push(handles.open(&path).unwrap());
        }
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..1000 {
            let number = rng.u8(..200);
            assert_eq!(files[usize::from(number)].read_u8_at(1, ReadHint::Data).unwrap(), number);
        }
        assert_eq!(handles.0.lock().unwrap().len(), MOST_OPEN);
    }
}
