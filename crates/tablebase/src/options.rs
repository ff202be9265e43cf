//! What a tablebase may use.

use std::path::PathBuf;

use crate::MAX_MEN;

/// What a [`Tablebase`](crate::Tablebase) may use.
///
/// ```
/// use torres_tablebase::{Options, Tablebase};
///
/// let mut options = Options::default();
/// options.threads = 1;
/// options.cache = None;
/// let tablebase = Tablebase::with_options(options);
/// assert_eq!(tablebase.options().threads, 1);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The most threads that solve at once. The default, and the most that are ever used, is one for each core.
    pub threads: usize,
    /// The folder that keeps solved tables for later processes. The default is `torres` in the platform's
    /// cache folder. Any trouble with it costs only the time to solve again.
    pub cache: Option<PathBuf>,
    /// The cache's cap in MiB, 2,048 by default. Distances go before results, and those used least recently go
    /// first. A solve may pass the cap until it ends.
    pub cache_mib: u64,
    /// The memory for tables and for solving, in MiB. The default, 1,024, is enough for every ending.
    pub memory_mib: usize,
    /// Positions with more men than this are refused. The default is [`MAX_MEN`].
    pub max_men: usize,
}

impl Default for Options {
    fn default() -> Self {
        let cache = dirs::cache_dir().map(|folder| folder.join("torres"));
        Self { threads: usize::MAX, cache, cache_mib: 2048, memory_mib: 1024, max_men: MAX_MEN }
    }
}
