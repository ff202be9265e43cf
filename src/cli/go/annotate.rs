//! `torres go annotate`

use std::{
    fmt::Display,
    io::{self, Write},
    ops::ControlFlow,
    path::PathBuf,
};

use torres_go::{review, sgf};
use torres_text::counted;

use super::{common::ExplainerArguments, json::ExplanationJson};
use crate::cli::common::{Fallible, about, print, progress, warn};

/// Write games of Go out again, with their costliest mistakes marked, explained and given variations
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres go annotate game.sgf --network b18.bin.gz > annotated.sgf")]
pub struct Arguments {
    /// An SGF file, or - for standard input
    file: PathBuf,
    /// How many moves of a game to mark, at most
    #[arg(long, value_name = "N", default_value_t = 6)]
    mistakes: u16,
    /// Print a line of JSON for each mistake, in place of the games
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    explainer: ExplainerArguments,
}

/// A line of `--json`.
#[derive(serde::Serialize)]
struct Mistake {
    game: usize,
    #[serde(flatten)]
    explanation: ExplanationJson,
}

pub fn run(arguments: &Arguments) -> Fallible {
    let path = &arguments.file;
    let document = sgf::read(path).map_err(about(path))?;
    let mut explainer = arguments.explainer.explainer()?;
    let mut edits = Vec::new();
    let (mut games, mut broken, mut marked) = (0, 0, 0);
    let mut failure = None;
    let bar = progress(100);
    for record in document.games(arguments.explainer.overrides()) {
        games += 1;
        let tell = |doubt: &dyn Display| bar.suspend(|| warn(format!("{}: game {games}, {doubt}", path.display())));
        let Ok(record) = record.inspect_err(|fault| tell(fault)) else {
            broken += 1;
            continue;
        };
        record.assumptions.iter().for_each(|assumption| tell(assumption));
        if let Some(fault) = &record.cut_short {
            tell(&format!("{fault}; the review ends there"));
            broken += 1;
        }
        bar.set_message(format!("game {games}"));
        let step = |share: f64| {
            bar.set_position((100.0 * share) as u64);
            ControlFlow::Continue(())
        };
        let mistakes = match review(&mut explainer, &record, arguments.mistakes.into(), &step) {
            Ok(mistakes) => mistakes,
            // The games that are done are still worth writing.
            Err(error) => {
                failure = Some(format!("{}: game {games}: {error}", path.display()));
                break;
            }
        };
        marked += mistakes.len();
        edits.extend(sgf::edits(&record, &Vec::from_iter(mistakes.iter().map(|mistake| mistake.note()))));
        if arguments.json {
            for mistake in &mistakes {
                let line = serde_json::to_string(&Mistake { game: games, explanation: ExplanationJson::new(mistake) })?;
                bar.suspend(|| print(line))?;
            }
        }
    }
    drop(bar);
    if !arguments.json {
        io::stdout().write_all(&document.edited(edits))?;
        io::stdout().flush()?;
    }
    warn(format!("{} read, {} marked", counted(games, "game"), counted(marked, "move")));
    match (failure, broken) {
        (Some(failure), _) => Err(failure.into()),
        (None, 0) => Ok(()),
        _ => Err(format!(
            "{} could not be read to the end; what was not read passed through unchanged",
            counted(broken, "game")
        )
        .into()),
    }
}
