//! `torres cache`

use std::path::PathBuf;

use serde::Serialize;
use torres_tablebase::{Cache, Options};
use torres_text::counted;

use super::common::{Fallible, about, print, print_json};
use crate::render::Table;

/// List the solved endings that are kept on disk, or delete them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  torres cache\n  torres cache clear")]
pub struct Arguments {
    #[arg(value_enum, default_value = "list")]
    action: Action,
    /// The folder, if it is not the platform's
    #[arg(long, value_name = "FOLDER")]
    cache: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    /// Show each ending's size
    List,
    /// Delete every table and proof, and nothing else in the folder
    Clear,
}

/// What the folder holds or, after `clear`, held.
#[derive(Serialize)]
struct Report {
    folder: String,
    endings: Vec<Ending>,
    /// The part of `bytes` that proofs beyond the tables take.
    proof_bytes: u64,
    bytes: u64,
}

#[derive(Serialize)]
struct Ending {
    ending: String,
    files: usize,
    bytes: u64,
}

fn mebibytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / f64::from(1 << 20))
}

pub fn run(arguments: &Arguments) -> Fallible {
    let folder = arguments.cache.clone().or(Options::default().cache);
    let folder = folder.ok_or("this platform has no cache folder; name one with --cache")?;
    let cache = Cache::at(&folder);
    let (proof_files, proof_bytes) = cache.proofs().map_err(about(&folder))?;
    let mut report =
        Report { folder: folder.display().to_string(), endings: Vec::new(), proof_bytes, bytes: proof_bytes };
    for cached in cache.list().map_err(about(&folder))? {
        report.bytes += cached.bytes;
        report.endings.push(Ending { ending: cached.ending.to_string(), files: cached.files, bytes: cached.bytes });
    }
    if arguments.action == Action::Clear {
        cache.clear().map_err(about(&folder))?;
    }
    if arguments.json {
        return print_json(&report);
    }
    let total = format!("{} MiB of {}", mebibytes(report.bytes), counted(report.endings.len(), "ending"));
    if arguments.action == Action::Clear {
        return print(format!("Deleted {total} from {}", report.folder));
    }
    if report.bytes > 0 {
        let mut table = Table::new(["Ending", "Files", "MiB"]);
        for ending in &report.endings {
            table.row([ending.ending.clone(), ending.files.to_string(), mebibytes(ending.bytes)]);
        }
        if proof_files > 0 {
            table.row(["Proofs".into(), proof_files.to_string(), mebibytes(proof_bytes)]);
        }
        print(table)?;
    }
    print(format!("{total} in {}", report.folder))
}
