//! `torres motifs discover`

use std::{path::PathBuf, time::Duration};

use serde::Serialize;
use torres_motifs::{
    Library, Scene,
    discovery::{Chat, Discovery, Proposer, Route},
    pool::{Part, Pool},
};
use torres_text::counted;

use super::pools::{PoolArguments, Pools};
use crate::cli::common::{Fallible, about, print, progress, warn};

const KEY_VARIABLE: &str = "TORRES_API_KEY";

/// Grow a library: a language model proposes motifs, and those that measure well are kept
///
/// Only training positions are used. Run the same command again to resume.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  torres motifs discover KRK --library mine.toml --endpoint http://localhost:8080/v1 --model NAME"
)]
pub struct Arguments {
    /// The library to create or continue
    #[arg(long, value_name = "FILE")]
    library: PathBuf,
    /// Stop when the library has had this many rounds
    #[arg(long, value_name = "N", default_value_t = 100)]
    rounds: u32,
    /// An OpenAI-compatible API; its key, if it needs one, is read from TORRES_API_KEY
    #[arg(long, value_name = "URL", requires = "model", required_unless_present = "command")]
    endpoint: Option<String>,
    /// A shell command that reads the prompt and prints the reply
    #[arg(long, conflicts_with = "endpoint")]
    command: Option<String>,
    /// The model to ask for, and to credit in the library
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The longest reply to ask the endpoint for [default: the server's own limit]
    #[arg(long, value_name = "N", conflicts_with = "command", value_parser = clap::value_parser!(u32).range(1..))]
    max_tokens: Option<u32>,
    /// How long to wait for one reply
    #[arg(long, value_name = "SECONDS", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Print a line of JSON for each round
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pools: PoolArguments,
}

#[derive(Serialize)]
struct Round {
    round: u32,
    /// How many the library has.
    motifs: usize,
    feedback: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Fallible {
    let name = arguments.model.clone().unwrap_or("a command".into());
    let route = match &arguments.endpoint {
        Some(endpoint) => {
            let key = std::env::var(KEY_VARIABLE).unwrap_or_default();
            Route::Chat(Chat::new(endpoint, &name, &key, arguments.max_tokens)?.into())
        }
        None => Route::Command(arguments.command.clone().unwrap_or_default()),
    };
    let proposer = Proposer { name, route, timeout: Duration::from_secs(arguments.timeout.into()) };
    match arguments.pools.pools(Part::Training)? {
        Pools::Chess(pools) => discover(arguments, &proposer, &pools),
        Pools::Go(pools) => discover(arguments, &proposer, &pools),
    }
}

fn discover<S: Scene>(arguments: &Arguments, proposer: &Proposer, pools: &[Pool<S>]) -> Fallible {
    let path = &arguments.library;
    let library = if path.exists() { Library::open(path).map_err(about(path))? } else { Library::empty() };
    let (done, bar) = (library.rounds, progress(arguments.rounds.into()).with_position(library.rounds.into()));
    bar.enable_steady_tick(Duration::from_millis(500));
    let mut discovery = Discovery::new(library, pools, path)?;
    for round in (done..arguments.rounds).map(|earlier| earlier + 1) {
        let feedback = discovery.round(proposer, &|warning| bar.suspend(|| warn(warning)))?;
        let motifs = discovery.library().entries.len();
        bar.inc(1);
        let report = match arguments.json {
            true => serde_json::to_string(&Round { round, motifs, feedback })?,
            false => format!("Round {round}: {} kept\n  {}", counted(motifs, "motif"), feedback.join("\n  ")),
        };
        bar.suspend(|| print(report))?;
    }
    Ok(())
}
