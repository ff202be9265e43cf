//! `torres samples`

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::PathBuf,
};

use torres_oracle::QUICK_MEN;

use super::{
    common::{Fallible, TableArguments, about, progress},
    solve::endings,
};
use crate::training::{Player, table_sample};

/// Write labelled positions, for training the evaluation network
///
/// They come from games of Torres against itself or, with --ending, from the tables. It plays on one thread: run
/// several, with different seeds, to use more.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  torres samples games.bin --count 100000 --seed 1\n  \
    torres samples tables.bin --count 1000 --ending all")]
pub struct Arguments {
    /// A file that does not exist yet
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
    #[command(flatten)]
    tables: TableArguments,
}

pub fn run(arguments: &Arguments) -> Fallible {
    let (path, count, endings) = (&arguments.file, u64::from(arguments.count), endings(&arguments.ending)?);
    let mut output = BufWriter::new(File::create_new(path).map_err(about(path))?);
    let (mut rng, bar) = (fastrand::Rng::with_seed(arguments.seed), progress(count * endings.len().max(1) as u64));
    if endings.is_empty() {
        let (mut player, tablebase) = (Player::new(arguments.nodes), arguments.tables.tables_of(QUICK_MEN));
        while bar.position() < count {
            for sample in player.play(&tablebase, &mut rng)? {
                output.write_all(&sample.bytes()).map_err(about(path))?;
                bar.inc(1);
            }
        }
    }
    let tablebase = arguments.tables.tables();
    for (ending, done) in endings.iter().zip(1..) {
        while bar.position() < count * done {
            if let Some(sample) = table_sample(ending, &tablebase, &mut rng)? {
                output.write_all(&sample.bytes()).map_err(about(path))?;
                bar.inc(1);
            }
        }
    }
    Ok(output.flush().map_err(about(path))?)
}
