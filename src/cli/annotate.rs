//! `torres annotate`

use std::{
    io::{self, Write},
    path::PathBuf,
    time::Duration,
};

use torres_oracle::{QUICK_MEN, Wait};
use torres_rules::pgn;
use torres_text::counted;

use super::{
    analysis::ExplainerArguments,
    common::{Fallible, TableArguments, about, progress_through, warn},
    explain::ExplanationJson,
};
use crate::coach::{Job, Remark, review};

const PROOF_TIME: Duration = Duration::from_millis(500);

/// Write games out again, with their mistakes marked and explained
///
/// Every move in an ending of up to four men, or five with --men 5, is judged by the tables, and in a pawn ending
/// by what can be proven.
/// With --search or --engine, so are the others, by Torres's search or that engine's.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres annotate games.pgn > annotated.pgn")]
pub struct Arguments {
    /// A PGN file, or - for standard input
    file: PathBuf,
    /// Print a line of JSON for each mistake, in place of the games
    #[arg(long)]
    json: bool,
    /// Judge the moves beyond the tables too, by Torres's own search
    #[arg(long, conflicts_with = "engine")]
    search: bool,
    #[command(flatten)]
    explainer: ExplainerArguments,
    #[command(flatten)]
    tables: TableArguments,
}

/// A line of `--json`.
#[derive(serde::Serialize)]
struct Mistake {
    game: usize,
    ply: usize,
    #[serde(flatten)]
    explanation: ExplanationJson,
}

pub fn run(arguments: &Arguments) -> Fallible {
    let path = &arguments.file;
    let chunks = pgn::chunks(torres_text::open(path).map_err(about(path))?);
    let mut explainer =
        arguments.explainer.explainer_waiting(arguments.tables.tables_of(QUICK_MEN), Wait::Fully, PROOF_TIME)?;
    let (mut output, bar) = (io::BufWriter::new(io::stdout().lock()), progress_through(path));
    let (mut games, mut broken, mut marked) = (0, 0, 0);
    for chunk in chunks {
        let chunk = chunk.map_err(about(path))?;
        let start = bar.position();
        let advance = |share: f64| bar.set_position(start + (share * chunk.bytes.len() as f64) as u64);
        let job = Job { progress: &advance, ..Job::unwatched() };
        let read = chunk.stretches();
        games += usize::from(read.is_some());
        let mut remarks = Vec::new();
        match read {
            Some(Ok(stretches)) => {
                let place = format!("{}: game {games}, line {}", path.display(), chunk.first_line);
                for line in &stretches {
                    remarks.extend(
                        review(line, &mut explainer, arguments.search, &job)
                            .map_err(|error| format!("{place}: {error}"))?,
                    );
                }
            }
            Some(Err(fault)) => {
                bar.suspend(|| warn(format!("{}: game {games}, {fault}", path.display())));
                broken += 1;
            }
            None => {}
        }
        advance(1.0);
        marked += remarks.len();
        if arguments.json {
            for remark in &remarks {
                let mistake = Mistake { game: games, ply: remark.ply, explanation: (&remark.explanation).into() };
                writeln!(output, "{}", serde_json::to_string(&mistake)?)?;
            }
        } else {
            output.write_all(&pgn::annotated(&chunk, &Vec::from_iter(remarks.iter().map(Remark::note))))?;
        }
        output.flush()?;
    }
    drop(bar);
    warn(format!("{} read, {} marked", counted(games, "game"), counted(marked, "move")));
    match (games, broken) {
        (0, _) => Err(about(path)("there is no game in this file").into()),
        (_, 0) => Ok(()),
        _ => Err(format!("{} could not be read, and passed through unchanged", counted(broken, "game")).into()),
    }
}
