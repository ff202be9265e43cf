//! `torres motifs pool`

use std::{path::PathBuf, sync::Mutex};

use indicatif::ProgressBar;
use serde::Serialize;
use torres_go::sgf;
use torres_motifs::{
    Scene,
    pool::{Effort, Part, Reader, Scored, Writer},
};
use torres_rules::pgn;
use torres_text::counted;

use crate::{
    cli::{
        analysis::EngineArguments,
        common::{Fallible, about, cores, print, print_json, progress, progress_through, warn},
        go::NetworkArguments,
    },
    coach,
    engine::Analyst,
};

/// Have an engine score games, to make a pool of ordinary positions of chess or of Go
///
/// Run the same command again to resume.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  torres motifs pool games.pgn games.jsonl --engine stockfish\n  torres motifs pool sgf/ go.jsonl --engine katago --network b18.bin.gz"
)]
#[command(mut_arg("engine", |engine| engine.required(true).help("A UCI engine to run or, for Go, KataGo")))]
pub struct Arguments {
    /// A PGN file or, for Go, an SGF file or a folder of them
    games: PathBuf,
    /// The pool to create or continue
    pool: PathBuf,
    #[command(flatten)]
    engine: EngineArguments,
    /// How deep a chess engine searches
    #[arg(long, value_name = "PLIES", default_value_t = 12, value_parser = clap::value_parser!(u32).range(1..=100))]
    #[arg(conflicts_with = "network")]
    depth: u32,
    #[command(flatten)]
    network: NetworkArguments,
    /// How many visits KataGo spends on a position
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(requires = "network", conflicts_with = "option")]
    visits: u32,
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

/// A game, or why it is skipped.
type Read<Game> = Fallible<Result<Game, String>>;

pub fn run(arguments: &Arguments) -> Fallible {
    let copies = arguments.threads.map_or_else(cores, usize::from);
    let is_go = arguments.network.is_given() || arguments.games.is_dir() || sgf::is_named(&arguments.games);
    let summary = if is_go { of_go(arguments, copies) } else { of_chess(arguments, copies) }?;
    let (positions, episodes) = (counted(summary.positions, "position"), counted(summary.episodes, "episode"));
    if arguments.json { print_json(&summary) } else { print(format!("The pool has {positions} and {episodes}.")) }
}

fn of_chess(arguments: &Arguments, copies: usize) -> Fallible<Summary> {
    let path = &arguments.games;
    let chunks = pgn::chunks(torres_text::open(path).map_err(about(path))?);
    let analysts = (0..copies).filter_map(|_| arguments.engine.start().transpose()).collect::<Fallible<Vec<_>>>()?;
    let writer = arguments.writer::<coach::Scene>(analysts[0].name(), Effort::Depth(arguments.depth))?;
    let bar = progress_through(path);
    let games =
        chunks.filter_map(|chunk| chunk.inspect(|c| bar.inc(c.bytes.len() as u64)).map(|c| c.main_line()).transpose());
    let games = games.zip(1..).map(|(game, number)| {
        Ok(game.map_err(about(path))?.map_err(|fault| format!("{}: skipping game {number}, {fault}", path.display())))
    });
    score_all(analysts, games, &writer, &bar, |analyst, number, line| {
        Ok(coach::pool::score_game(analyst, arguments.depth, number, line)?)
    })?;
    arguments.summary::<coach::Scene>()
}

fn of_go(arguments: &Arguments, copies: usize) -> Fallible<Summary> {
    let paths = sgf::files(&arguments.games).map_err(about(&arguments.games))?;
    let program = arguments.engine.engine.clone().unwrap_or_default();
    let defaults = torres_go::Defaults { threads: 1, has_cache: true };
    let engines = (0..copies).map(|_| arguments.network.start(&program, defaults)).collect::<Fallible<Vec<_>>>()?;
    let writer = arguments.writer::<torres_go::Scene>(&engines[0].name, Effort::Visits(arguments.visits))?;
    let bar = progress(paths.len() as u64);
    // An assumption is told for the first game that needs it.
    let mut told = std::collections::HashSet::new();
    let games = paths.iter().flat_map(|path| {
        bar.inc(1);
        let records = match sgf::read(path) {
            Ok(document) => Vec::from_iter(
                document.games(sgf::Overrides::default()).map(|game| game.map_err(|fault| fault.to_string())),
            ),
            Err(error) => vec![Err(error.to_string())],
        };
        for record in records.iter().flatten() {
            for doubt in record.doubts() {
                if told.insert(doubt.clone()) {
                    bar.suspend(|| warn(about(path)(doubt)));
                }
            }
        }
        let skip = |fault| format!("{}: skipping a game: {fault}", path.display());
        records.into_iter().map(move |record| Ok(record.map_err(skip)))
    });
    score_all(engines, games, &writer, &bar, |engine, number, record| {
        Ok(torres_go::score_game(engine, arguments.visits, number, record)?)
    })?;
    arguments.summary::<torres_go::Scene>()
}

/// Each engine gets a thread, and takes the next game whenever it is free.
fn score_all<Engine: Send, Game>(
    engines: Vec<Engine>,
    games: impl Iterator<Item = Read<Game>> + Send,
    writer: &Writer,
    bar: &ProgressBar,
    score: impl Fn(&mut Engine, u64, &Game) -> Fallible<Scored> + Sync,
) -> Fallible {
    // Emptied on a failure, which stops the other threads.
    let games = Mutex::new(Some(games.zip(1..)));
    let next = || games.lock().ok()?.as_mut()?.next();
    let work = |mut engine| -> Fallible {
        while let Some((game, number)) = next() {
            match game? {
                Ok(_) if writer.has(number) => {}
                Ok(game) => writer
                    .add(&score(&mut engine, number, &game).map_err(|error| format!("game {number}: {error}"))?)?,
                Err(warning) => bar.suspend(|| warn(warning)),
            }
        }
        Ok(())
    };
    let outcome = std::thread::scope(|scope| {
        let stop = |_: &_| drop(games.lock().map(|mut games| games.take()));
        let threads: Vec<_> = engines.into_iter().map(|e| scope.spawn(move || work(e).inspect_err(stop))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| "a scoring thread failed")?)
    });
    bar.finish_and_clear();
    outcome
}

impl Arguments {
    fn writer<S: Scene>(&self, engine: &str, effort: Effort) -> Fallible<Writer> {
        let games = self.games.file_name().unwrap_or_default().to_string_lossy();
        Ok(Writer::open::<S>(&self.pool, &games, engine, effort).map_err(about(&self.pool))?)
    }

    fn summary<S: Scene>(&self) -> Fallible<Summary> {
        let input = torres_text::open(&self.pool).map_err(about(&self.pool))?;
        let pool = Reader::new(input).and_then(|reader| reader.pool::<S>(Part::All)).map_err(about(&self.pool))?;
        Ok(Summary { positions: pool.good.len(), episodes: pool.episodes.len() })
    }
}
