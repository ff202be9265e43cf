//! `torres motifs pool`

use std::{num::NonZero, path::PathBuf, sync::Mutex};

use serde::Serialize;

use crate::{
    cli::{
        analysis::EngineArguments,
        common::{Outcome, about, print, print_json, progress_through, warn},
    },
    explain::pool::{Part, Scorer, of_games},
    formats::{self, pgn},
    rules::counted,
};

/// Have an engine score games, to make a pool of ordinary chess positions
///
/// Run the same command again to resume.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  torres motifs pool games.pgn games.jsonl --engine stockfish")]
#[command(mut_arg("engine", |engine| engine.required(true)))]
pub struct Arguments {
    /// A PGN file
    games: PathBuf,
    /// The pool to create or continue
    pool: PathBuf,
    #[command(flatten)]
    engine: EngineArguments,
    /// How deep the engine searches
    #[arg(long, value_name = "PLIES", default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: u32,
    /// How many copies of the engine to run [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    positions: usize,
    episodes: usize,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let path = &arguments.games;
    let chunks = pgn::chunks(formats::open(path).map_err(about(path))?);
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let copies =
        (0..arguments.threads.map_or_else(cores, usize::from)).filter_map(|_| arguments.engine.start().transpose());
    let analysts = copies.collect::<Outcome<Vec<_>>>()?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let scorer =
        Scorer::open(&arguments.pool, &name, analysts[0].name(), arguments.depth).map_err(about(&arguments.pool))?;
    let bar = progress_through(path);
    let games =
        chunks.filter_map(|chunk| chunk.inspect(|c| bar.inc(c.bytes.len() as u64)).map(|c| c.main_line()).transpose());
    // Emptied on a failure, which stops the other threads.
    let games = Mutex::new(Some(games.zip(1..)));
    let next = || games.lock().ok()?.as_mut()?.next();
    let work = |mut analyst| -> Outcome {
        while let Some((game, number)) = next() {
            match game.map_err(about(path))? {
                Ok(line) => {
                    scorer.score(&mut analyst, number, &line).map_err(|error| format!("game {number}: {error}"))?
                }
                Err(fault) => bar.suspend(|| warn(format!("{}: skipping game {number}, {fault}", path.display()))),
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let stop = |_: &_| drop(games.lock().map(|mut games| games.take()));
        let threads: Vec<_> = analysts.into_iter().map(|a| scope.spawn(move || work(a).inspect_err(stop))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| "a scoring thread failed")?)
    })?;
    bar.finish_and_clear();
    let pool = of_games(&arguments.pool, Part::All).map_err(about(&arguments.pool))?;
    let (positions, episodes) = (pool.good.len(), pool.episodes.len());
    match arguments.json {
        true => print_json(&Summary { positions, episodes }),
        false => {
            print(format!("The pool has {} and {}.", counted(positions, "position"), counted(episodes, "episode")))
        }
    }
}
