//! `torres samples`

use std::path::PathBuf;

use torres_oracle::Oracle;

use super::{
    common::{Fallible, TableArguments, about, progress},
    solve::endings,
};
use crate::training::{Player, SampleFile, table_sample};

/// Write labelled positions, for training the evaluation network
///
/// They come from games of Torres against itself or, with --ending, from the tables. It plays on one thread: run
/// several, with different seeds, to use more.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  torres samples games.bin --count 100000 --seed 1\n  \
    torres samples tables.bin --count 1000 --ending all")]
pub struct Arguments {
    /// A file that does not exist yet, unless it is resumed
    file: PathBuf,
    /// How many positions: at least this many from games, or this many of each ending
    #[arg(long, value_name = "N")]
    count: u32,
    /// Begin no new iteration of the search after this many nodes
    #[arg(long, value_name = "N", default_value_t = 1000, conflicts_with = "ending")]
    nodes: u64,
    /// Take random positions of these endings (or `all`, or `all5`), and no games
    #[arg(long, value_name = "ENDING", num_args = 1..)]
    ending: Vec<String>,
    /// The same seed gives the same positions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Go on with the file that the same command left unfinished
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    tables: TableArguments,
}

pub fn run(arguments: &Arguments) -> Fallible {
    let (path, count, endings) = (&arguments.file, u64::from(arguments.count), endings(&arguments.ending)?);
    let mut file = SampleFile::open(path, arguments.seed, arguments.resume).map_err(about(path))?;
    let (oracle, bar) = (Oracle::new(arguments.tables.tables()), progress(count * endings.len().max(1) as u64));
    let mut player = Player::new(arguments.nodes);
    while endings.is_empty() && file.count < count {
        let samples = player.play(&oracle, &mut file.rng)?;
        file.add(&samples).map_err(about(path))?;
        bar.set_position(file.count);
    }
    for (ending, done) in endings.iter().zip(1..) {
        while file.count < count * done {
            let sample = table_sample(ending, oracle.tablebase(), &mut file.rng)?;
            file.add(sample.as_slice()).map_err(about(path))?;
            bar.set_position(file.count);
        }
    }
    Ok(file.finish().map_err(about(path))?)
}
