//! The user's Syzygy files as a source.

mod handles;

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use shakmaty::Chess;
use shakmaty_syzygy::{MaybeRounded, Metric, SyzygyError, Tablebase};
use torres_tablebase::{Dtz, Wdl};
use torres_text::{excerpt, listed};

use self::handles::Handles;
use crate::{
    judge::{Plies, Values},
    obstacle::Obstacle,
};

/// How many folders and files that fail are named one by one.
const MOST_NAMED: usize = 10;

pub struct Syzygy {
    tables: Tablebase<Chess>,
    pub file_count: usize,
    /// What could not be used, and why.
    pub unusable: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum NoFiles {
    #[error("there are no Syzygy files to use: {0}")]
    Unusable(String),
    #[error("there are no Syzygy files in '{0}'")]
    NoFolder(String),
}

impl Default for Syzygy {
    fn default() -> Self {
        Self { tables: Tablebase::with_filesystem(Arc::new(Handles::default())), file_count: 0, unusable: None }
    }
}

impl Syzygy {
    /// Uses whatever loads from the folders, which are separated as in the platform's `PATH`.
    ///
    /// # Errors
    ///
    /// If nothing loads. The error names the causes.
    pub fn open(folders: &str) -> Result<Self, NoFiles> {
        let mut syzygy = Self::default();
        let mut failures = Vec::new();
        for folder in split_folders(folders) {
            syzygy.add_folder(&folder, &mut failures);
        }
        if failures.len() > MOST_NAMED {
            let rest = failures.split_off(MOST_NAMED).len();
            failures.push(format!("{rest} more"));
        }
        syzygy.unusable = (!failures.is_empty()).then(|| format!("cannot use {}", listed(failures, "or")));
        match (syzygy.file_count, &syzygy.unusable) {
            (0, Some(unusable)) => Err(NoFiles::Unusable(unusable.clone())),
            (0, None) => Err(NoFiles::NoFolder(excerpt(folders))),
            _ => Ok(syzygy),
        }
    }

    /// The `.rtbw` and `.rtbz` files of a folder, in the order of their names.
    pub fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::from_iter(fs::read_dir(folder)?.flatten().map(|entry| entry.path()));
        files.retain(|path| path.extension().is_some_and(|extension| extension == "rtbw" || extension == "rtbz"));
        files.sort();
        Ok(files)
    }

    /// Only the file's name and size are checked now. It is read when a position needs it.
    pub fn add_file(&mut self, path: &Path) -> io::Result<()> {
        self.tables.add_file(path)?;
        self.file_count += 1;
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, failures: &mut Vec<String>) {
        let name = excerpt(&folder.to_string_lossy());
        let files = match Self::files_in(folder) {
            Ok(files) => files,
            Err(error) => return failures.push(format!("the folder '{name}' ({error})")),
        };
        if files.is_empty() {
            failures.push(format!("the folder '{name}' (it has no .rtbw or .rtbz file)"));
        }
        for path in files {
            if let Err(error) = self.add_file(&path) {
                failures
                    .push(format!("{} ({error})", excerpt(&path.file_name().unwrap_or_default().to_string_lossy())));
            }
        }
    }

    pub fn most_men(&self) -> usize {
        self.tables.max_pieces()
    }

    pub(crate) fn result(&self, position: &Chess) -> Option<Wdl> {
        self.tables.probe_wdl_after_zeroing(position).ok().map(our_wdl)
    }

    /// As the files have it, which may be a ply short.
    pub(crate) fn dtz(&self, position: &Chess) -> Result<Dtz, Obstacle> {
        Ok(match self.tables.probe_dtz(position).map_err(complaint)?.ignore_rounding().0 {
            0 => Dtz::Draw,
            plies @ 1.. => Dtz::Win(plies.unsigned_abs()),
            plies => Dtz::Loss(plies.unsigned_abs()),
        })
    }
}

impl Values for Syzygy {
    fn wdl(&self, position: &Chess) -> Result<Wdl, Obstacle> {
        self.tables.probe_wdl_after_zeroing(position).map(our_wdl).map_err(complaint)
    }

    fn plies(&self, position: &Chess) -> Result<Plies, Obstacle> {
        let dtz = self.tables.probe_dtz(position).map_err(complaint)?;
        let least = dtz.ignore_rounding().0.unsigned_abs();
        Ok(Plies { least, most: least + u32::from(matches!(dtz, MaybeRounded::Rounded(_))) })
    }
}

fn our_wdl(wdl: shakmaty_syzygy::Wdl) -> Wdl {
    [Wdl::Loss, Wdl::BlessedLoss, Wdl::Draw, Wdl::CursedWin, Wdl::Win][(wdl as i32 + 2) as usize]
}

fn complaint(error: SyzygyError) -> Obstacle {
    let extension = |metric: &Metric| if *metric == Metric::Wdl { "rtbw" } else { "rtbz" };
    Obstacle::Files(match &error {
        SyzygyError::MissingTable { metric, material } => {
            format!("the Syzygy file {material}.{} is missing", extension(metric))
        }
        SyzygyError::ProbeFailed { metric, material, error } => {
            format!("the Syzygy file {material}.{} cannot be read ({error})", extension(metric))
        }
        other => other.to_string(),
    })
}

/// Windows puts quotes around a copied path, so each folder of a list may have its own.
fn split_folders(folders: &str) -> Vec<PathBuf> {
    let mut split = Vec::new();
    for folder in std::env::split_paths(folders) {
        let folder = folder.to_string_lossy();
        let bare = folder.trim().trim_matches('"');
        if !bare.is_empty() {
            split.push(bare.into());
        }
    }
    split
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::game;

    #[test]
    fn each_folder_of_a_list_may_be_quoted() {
        let separator = if cfg!(windows) { ';' } else { ':' };
        for list in
            ["\"a b\"|\"c\"", "\"a b|c\"", "a b| c|"].into_iter().filter(|list| cfg!(unix) || !list.contains("b|c"))
        {
            assert_eq!(split_folders(&list.replace('|', &separator.to_string())), ["a b", "c"].map(PathBuf::from));
        }
    }

    #[test]
    fn what_loads_is_used_and_the_rest_is_named() {
        let folder = tempfile::tempdir().unwrap();
        // Only a file's size is checked before it is probed.
        fs::write(folder.path().join("KRvK.rtbw"), [0; 80]).unwrap();
        fs::write(folder.path().join("KQvK.rtbw"), [0; 81]).unwrap();
        let list = std::env::join_paths([folder.path(), &folder.path().join("unplugged")]).unwrap();
        let syzygy = Syzygy::open(list.to_str().unwrap()).unwrap();
        let unusable = syzygy.unusable.as_deref().unwrap();
        assert!(syzygy.file_count == 1 && unusable.contains("KQvK.rtbw") && unusable.contains("unplugged"));
        let complaint = syzygy.wdl(game("8/8/3k4/8/8/8/8/KR6 w", "").position()).unwrap_err();
        assert!(complaint.to_string().contains("KRvK.rtbw cannot be read"));
    }
}
