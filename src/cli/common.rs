//! What several subcommands share.

use std::{
    error::Error,
    fmt::Display,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shakmaty::{CastlingMode, Chess, Position};
use torres_oracle::{Oracle, Syzygy};
use torres_rules::{has_chess960_rights, parse_fen_in};
use torres_tablebase::{MAX_MEN, Options, Tablebase};

use crate::{
    engine::cache_cap,
    network::{Kind, Network},
};

pub type Fallible<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

/// Of the memory that tables and proofs take together by default.
const MOST_DEFAULT_MIB: usize = 4096;

#[derive(clap::Args)]
pub struct TableArguments {
    /// Threads for solving and reviewing [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Keep solved endings here, not in the platform's cache folder
    #[arg(long, value_name = "FOLDER")]
    cache: Option<PathBuf>,
    /// Neither read nor write solved endings
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
    /// The cache's cap; 0 lifts it [default: 2048]
    #[arg(long, value_name = "MIB")]
    cache_size: Option<u64>,
    /// The memory for tables and proofs [default: 1024 for tables; with proofs, a quarter of the machine's, up to 4096]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(16..))]
    memory: Option<u32>,
    /// Use Torres's tables for up to this many men [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(3..=MAX_MEN as i64))]
    men: Option<u8>,
}

impl TableArguments {
    pub fn has_own_cap(&self) -> bool {
        self.cache_size.is_some()
    }

    pub fn tables(&self) -> Tablebase {
        let mut options = Options::default();
        options.max_men = self.men.map_or(MAX_MEN, usize::from);
        options.cache_mib = self.cache_size.map_or(options.cache_mib, cache_cap);
        options.memory_mib = self.memory.map_or(options.memory_mib, |size| size as usize);
        options.threads = self.threads.map_or(options.threads, usize::from);
        options.cache = if self.no_cache { None } else { self.cache.clone().or(options.cache) };
        super::waiting::with_bar(&Tablebase::with_options(options))
    }

    /// With no Syzygy files.
    pub fn oracle(&self) -> Oracle {
        let oracle = super::waiting::with_proof_bar(&Oracle::new(self.tables()));
        let budget = if self.memory.is_some() { 0 } else { (machine_mib().unwrap_or(0) / 4).min(MOST_DEFAULT_MIB) };
        oracle.with_proof_memory(budget.saturating_sub(oracle.tablebase().options().memory_mib))
    }
}

/// The machine's memory, or its container's.
fn machine_mib() -> Option<usize> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    usize::try_from(system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory) >> 20).ok()
}

#[derive(clap::Args)]
pub struct SyzygyArguments {
    /// Folders of Syzygy files, separated as in PATH, for endings beyond Torres's own tables
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<String>,
}

impl SyzygyArguments {
    pub fn oracle(&self, tables: &TableArguments) -> Fallible<Oracle> {
        let files = self.syzygy.as_deref().map(Syzygy::open).transpose()?;
        if let Some(unusable) = files.as_ref().and_then(|files| files.unusable.as_ref()) {
            warn(unusable);
        }
        Ok(tables.oracle().with_files(files))
    }
}

#[derive(clap::Args)]
pub struct ProofArguments {
    /// Try for this long to prove an ending beyond the tables [default: 50000; map and explain, 10000; annotate, 300]
    #[arg(long, value_name = "MS")]
    proof_time: Option<u32>,
}

impl ProofArguments {
    pub fn time_or(&self, default: Duration) -> Duration {
        self.proof_time.map_or(default, |time| Duration::from_millis(time.into()))
    }
}

#[derive(clap::Args)]
pub struct VariantArguments {
    /// Read castling rights as in Chess960: X-FEN or Shredder-FEN
    #[arg(long)]
    chess960: bool,
}

impl VariantArguments {
    pub fn mode(&self) -> CastlingMode {
        CastlingMode::from_chess960(self.chess960)
    }

    pub fn position(&self, fen: &str) -> Fallible<Chess> {
        let position = parse_fen_in(self.mode(), fen)?;
        if position.castles().mode().is_standard() && has_chess960_rights(fen) {
            warn("a castling right that only Chess960 has was dropped; --chess960 keeps it");
        }
        Ok(position)
    }
}

/// An embedded network by its kind, or else a file.
pub fn network(name: &Path) -> Fallible<std::sync::Arc<Network>> {
    match name.to_str().and_then(Kind::named) {
        Some(kind) => Ok(Network::embedded(kind)),
        None => Ok(Network::open(name).map_err(about(name))?.into()),
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, std::num::NonZero::get)
}

/// Makes an error name the file that it is about.
pub fn about<E: Display>(path: &Path) -> impl Fn(E) -> String {
    move |error| format!("{}: {error}", path.display())
}

pub fn print(text: impl Display) -> Fallible {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Writes a line to standard error. If nobody reads that any more, the work goes on.
pub fn warn(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

pub fn print_json(value: &impl serde::Serialize) -> Fallible {
    print(serde_json::to_string_pretty(value)?)
}

/// Drawn on standard error, if that is a terminal.
pub fn progress(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed:>4} {msg:24}");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}

/// Counts the bytes of a file. How many a compressed one holds is not known.
pub fn progress_through(path: &Path) -> ProgressBar {
    let is_packed = path.extension().is_some_and(|ending| ["zst", "gz", "bz2"].iter().any(|known| ending == *known));
    progress(if is_packed { 0 } else { path.metadata().map_or(0, |file| file.len()) })
}
