//! `torres suite`

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::Duration,
};

use serde_json::json;

use super::{
    analysis::{EngineArguments, LimitArguments},
    common::{Outcome, SyzygyArguments, TableArguments, about, print, print_json, progress},
    solve::played_endings,
};
use crate::{
    engine::{Analyst, Limits},
    formats::{self, epd},
    rules::counted,
    study::{Graded, Wanted, compose, grade},
};

const MOST_ENTRIES: usize = 1_000_000;

/// Run an EPD test suite on Torres or another engine, or write one
///
/// An entry passes if the move is in `bm` and not in `am`, and a mate is reported within `dm N` or `bm #N`.
/// Each position gets a second by default. The exit status is 1 if any entry fails.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  torres suite --write KRK --mate 5-10 --count 50 --seed 1 > krk.epd\n  \
    torres suite krk.epd\n  torres suite krk.epd --engine stockfish --movetime 100 --optimal")]
pub struct Arguments {
    /// An EPD file, or - for standard input
    #[arg(required_unless_present = "write", conflicts_with_all = ["write", "count", "mate", "result", "seed"])]
    file: Option<PathBuf>,
    /// Grade by the tables, not by the file, and count the moves wasted
    #[arg(long)]
    optimal: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArguments,
    #[command(flatten)]
    limits: LimitArguments,
    #[command(flatten)]
    tables: TableArguments,
    #[command(flatten)]
    syzygy: SyzygyArguments,
    /// Print random positions of these endings (or `all`), fit for a suite or an opening book
    #[arg(long, value_name = "ENDING", num_args = 1.., help_heading = "Writing")]
    #[arg(conflicts_with_all = ["optimal", "json", "engine"])]
    write: Vec<String>,
    /// How many positions
    #[arg(long, value_name = "N", default_value_t = 100, help_heading = "Writing")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MOST_ENTRIES as i64))]
    count: u32,
    /// The moves to mate: a number, or a range such as 5-10
    #[arg(long, value_name = "MOVES", value_parser = range, conflicts_with = "result", help_heading = "Writing")]
    mate: Option<RangeInclusive<u32>>,
    /// The result for the side to move
    #[arg(long, value_parser = ["win", "draw", "any"], default_value = "win", help_heading = "Writing")]
    result: String,
    /// The same seed gives the same positions
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Writing")]
    seed: u64,
}

fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    let range = least.parse().ok().zip(most.parse().ok()).map(|(least, most)| least..=most);
    range.filter(|range| !range.is_empty()).ok_or("write a number, or a range such as 5-10")
}

pub fn run(arguments: &Arguments) -> Outcome {
    arguments.file.as_ref().map_or_else(|| write(arguments), |path| examine(arguments, path))
}

fn write(arguments: &Arguments) -> Outcome {
    let wanted = match arguments.result.as_str() {
        "win" => Wanted::Win(arguments.mate.clone().unwrap_or(1..=u32::MAX)),
        "draw" => Wanted::Draw,
        _ => Wanted::Any,
    };
    let (endings, tables, bar) =
        (played_endings(&arguments.write)?, arguments.tables.tables(), progress(arguments.count.into()));
    let entries = compose(&endings, &wanted, arguments.count as usize, arguments.seed, &tables, &|| bar.inc(1))?;
    drop(bar);
    entries.iter().try_for_each(print)
}

#[derive(serde::Serialize)]
struct Row {
    line: usize,
    id: Option<String>,
    #[serde(flatten)]
    graded: Graded,
}

fn examine(arguments: &Arguments, path: &Path) -> Outcome {
    let entries = epd::entries(formats::open(path).map_err(about(path))?).take(MOST_ENTRIES + 1);
    let entries = entries.collect::<Result<Vec<_>, _>>().map_err(about(path))?;
    match entries.len() {
        0 => return Err(about(path)("there is no EPD position in this file").into()),
        1..=MOST_ENTRIES => {}
        _ => return Err(about(path)(format!("the limit is {MOST_ENTRIES} positions")).into()),
    }
    let tables = arguments.tables.tables();
    let own = arguments.syzygy.engine(tables.clone())?;
    let mut analyst = arguments.engine.start()?.unwrap_or(Analyst::Own(own.into()));
    let limits = arguments.limits.or(Limits { move_time: Some(Duration::from_secs(1)), ..Limits::default() });
    let (mut rows, bar) = (Vec::new(), progress(entries.len() as u64));
    for (line, entry) in bar.wrap_iter(entries.into_iter()) {
        let graded = match &entry {
            Ok(entry) => grade(entry, &mut analyst, &limits, arguments.optimal.then_some(&tables))
                .map_err(|error| format!("{}: line {line}: {error}", path.display()))?,
            Err(error) => Graded::failed(error),
        };
        let id = entry.ok().and_then(|entry| entry.id);
        if let Some(failure) = graded.failure.as_ref().filter(|_| !arguments.json) {
            bar.suspend(|| {
                print(format!("line {line}{}: {failure}", id.as_ref().map_or(String::new(), |id| format!(" ({id})"))))
            })?;
        }
        rows.push(Row { line, id, graded });
    }
    drop(bar);
    summarize(arguments, analyst.name(), &rows)
}

fn summarize(arguments: &Arguments, engine: &str, rows: &[Row]) -> Outcome {
    let failed = rows.iter().filter(|row| row.graded.failure.is_some()).count();
    let wasted: u32 = rows.iter().filter_map(|row| row.graded.wasted).sum();
    let changed = rows.iter().filter(|row| row.graded.changed_result == Some(true)).count();
    let (total, passed) = (rows.len(), rows.len() - failed);
    if arguments.json {
        let (wasted, changed) = arguments.optimal.then_some((wasted, changed)).unzip();
        print_json(&json!({
            "engine": engine, "total": total, "passed": passed, "failed": failed,
            "wasted": wasted, "changed_results": changed, "entries": rows,
        }))?;
    } else {
        print(format!("{engine} passed {passed} of {total}."))?;
        if arguments.optimal {
            print(format!(
                "It wasted {} and changed {}.",
                counted(wasted as usize, "move"),
                counted(changed, "result")
            ))?;
        }
    }
    if failed == 0 { Ok(()) } else { Err(format!("{failed} of {total} failed").into()) }
}
