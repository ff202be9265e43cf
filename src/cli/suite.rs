//! `torres suite`

use std::{
    fmt,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::Duration,
};

use torres_rules::epd;
use torres_text::counted;

use super::{
    analysis::{EngineArguments, LimitArguments},
    common::{Fallible, SyzygyArguments, TableArguments, VariantArguments, about, print, print_json, progress},
    solve::endings,
};
use crate::{
    coach::suite::{Graded, Wanted, compose, grade},
    engine::{Analyst, Engine, Limits, Settings},
};

const MOST_ENTRIES: usize = 1_000_000;

/// Run an EPD test suite on Torres or another engine, or write one
///
/// An entry passes if the move is in `bm` and not in `am`, and a mate is reported within `dm N` or `bm #N`.
/// `dm 0` asks for no mate. Each position gets a second by default. The exit status is 1 if any entry fails.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  torres suite --write KRK --mate 5-10 --count 50 --seed 1 > krk.epd\n  \
    torres suite krk.epd\n  torres suite krk.epd --engine stockfish --movetime 100 --optimal")]
pub struct Arguments {
    /// An EPD file, or - for standard input
    #[arg(required_unless_present = "write", conflicts_with_all = ["write", "count", "mate", "result", "seed"])]
    file: Option<PathBuf>,
    /// Grade by what is proven, not by the file, and count the moves wasted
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
    variant: VariantArguments,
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
    #[arg(long, value_enum, default_value = "win", help_heading = "Writing")]
    result: WantedResult,
    /// The same seed gives the same positions
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Writing")]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum WantedResult {
    Win,
    Draw,
    Any,
}

fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    match (least.parse(), most.parse()) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        _ => Err("write a number, or a range such as 5-10"),
    }
}

pub fn run(arguments: &Arguments) -> Fallible {
    arguments.file.as_ref().map_or_else(|| write(arguments), |path| examine(arguments, path))
}

fn write(arguments: &Arguments) -> Fallible {
    let wanted = match arguments.result {
        WantedResult::Win => Wanted::Win(arguments.mate.clone().unwrap_or(1..=u32::MAX)),
        WantedResult::Draw => Wanted::Draw,
        WantedResult::Any => Wanted::Any,
    };
    let (endings, tables, bar) =
        (endings(&arguments.write)?, arguments.tables.tables(), progress(arguments.count.into()));
    let entries = compose(&endings, &wanted, arguments.count as usize, arguments.seed, &tables, &|| bar.inc(1))?;
    drop(bar);
    entries.iter().try_for_each(print)
}

fn examine(arguments: &Arguments, path: &Path) -> Fallible {
    let entries =
        epd::entries(torres_text::open(path).map_err(about(path))?, arguments.variant.mode()).take(MOST_ENTRIES + 1);
    let entries = entries.collect::<Result<Vec<_>, _>>().map_err(about(path))?;
    match entries.len() {
        0 => return Err(about(path)("there is no EPD position in this file").into()),
        1..=MOST_ENTRIES => {}
        _ => return Err(about(path)(format!("the limit is {MOST_ENTRIES} positions")).into()),
    }
    let oracle = arguments.syzygy.oracle(&arguments.tables)?;
    let settings = Settings { wait: arguments.limits.wait(), ..Settings::default() };
    let mut analyst: Box<dyn Analyst> = match arguments.engine.start()? {
        Some(outside) => Box::new(outside),
        None => Box::new(Engine::with_settings(oracle.clone(), settings)),
    };
    let limits = arguments.limits.or(Limits { move_time: Some(Duration::from_secs(1)), ..Limits::default() });
    let (mut rows, bar) = (Vec::new(), progress(entries.len() as u64));
    for (line, entry) in bar.wrap_iter(entries.into_iter()) {
        let graded = match &entry {
            Ok(entry) => grade(entry, analyst.as_mut(), &limits, arguments.optimal.then_some(&oracle))
                .map_err(|error| format!("{}: line {line}: {error}", path.display()))?,
            Err(error) => Graded::failed(error),
        };
        let Graded { played, failure, wasted, changed_result } = graded;
        let row = Row { line, id: entry.ok().and_then(|entry| entry.id), played, failure, wasted, changed_result };
        if let Some(complaint) = row.complaint()
            && !arguments.json
        {
            bar.suspend(|| print(complaint))?;
        }
        rows.push(row);
    }
    drop(bar);
    let report = Report::new(analyst.name(), rows, arguments.optimal);
    if arguments.json {
        print_json(&report)?
    } else {
        print(&report)?
    }
    if report.failed == 0 { Ok(()) } else { Err(format!("{} of {} failed", report.failed, report.total).into()) }
}

#[derive(serde::Serialize)]
struct Row {
    line: usize,
    id: Option<String>,
    #[serde(rename = "move")]
    played: Option<String>,
    failure: Option<String>,
    wasted: Option<u32>,
    changed_result: Option<bool>,
}

impl Row {
    fn complaint(&self) -> Option<String> {
        let failure = self.failure.as_ref()?;
        Some(match &self.id {
            Some(id) => format!("line {} ({id}): {failure}", self.line),
            None => format!("line {}: {failure}", self.line),
        })
    }
}

#[derive(serde::Serialize)]
struct Report<'a> {
    engine: &'a str,
    total: usize,
    passed: usize,
    failed: usize,
    /// This and the next are known only with `--optimal`.
    wasted: Option<u32>,
    changed_results: Option<usize>,
    entries: Vec<Row>,
}

impl<'a> Report<'a> {
    fn new(engine: &'a str, entries: Vec<Row>, is_optimal: bool) -> Self {
        let failed = entries.iter().filter(|row| row.failure.is_some()).count();
        let wasted = entries.iter().filter_map(|row| row.wasted).sum();
        let changed_results = entries.iter().filter(|row| row.changed_result == Some(true)).count();
        Self {
            engine,
            total: entries.len(),
            passed: entries.len() - failed,
            failed,
            wasted: is_optimal.then_some(wasted),
            changed_results: is_optimal.then_some(changed_results),
            entries,
        }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed {} of {}.", self.engine, self.passed, self.total)?;
        if let (Some(wasted), Some(changed)) = (self.wasted, self.changed_results) {
            write!(f, "\nIt wasted {} and changed {}.", counted(wasted as usize, "move"), counted(changed, "result"))?;
        }
        Ok(())
    }
}
