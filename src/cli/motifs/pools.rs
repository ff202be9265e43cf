//! The arguments that say which positions to learn from.

use std::path::PathBuf;

use crate::{
    cli::{
        common::{Outcome, TableArguments, about},
        solve::endings,
    },
    explain::pool::{Aim, Part, Pool, of_ending, of_games},
};

#[derive(clap::Args)]
pub struct PoolArguments {
    /// Endings, with the winner's men first
    #[arg(value_name = "ENDING", default_value = "KRK")]
    endings: Vec<String>,
    /// Use a file from `torres motifs pool` in place of endings
    #[arg(long, value_name = "FILE", conflicts_with = "endings")]
    pool: Option<PathBuf>,
    /// Learn from the other side: defences that hold the draw, against those that lose
    #[arg(long, conflicts_with = "pool")]
    defence: bool,
    /// Learn from the pool's episodes: what follows a sound move, against what follows a mistake
    #[arg(long, requires = "pool")]
    tactics: bool,
    /// How many positions of each ending start lines
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = clap::value_parser!(u32).range(1..=200_000))]
    positions: u32,
    #[command(flatten)]
    tables: TableArguments,
}

impl PoolArguments {
    /// Endings in which White never has a choice between a faster and a slower win are left out.
    pub fn pools(&self, part: Part) -> Outcome<Vec<Pool>> {
        let tables = self.tables.tables();
        let aim = if self.defence { Aim::Draw } else { Aim::Win };
        let sample = |ending| of_ending(&ending, aim, &tables, part, self.positions as usize);
        let mut pools = match &self.pool {
            Some(path) if self.tactics => vec![of_games(path, part).map_err(about(path))?.into_tactics()],
            Some(path) => vec![of_games(path, part).map_err(about(path))?],
            None => endings(&self.endings)?.into_iter().map(sample).collect::<Result<_, _>>()?,
        };
        pools.retain(|pool| !pool.good.is_empty());
        if pools.is_empty() { Err("the pool has no good and bad positions to compare".into()) } else { Ok(pools) }
    }
}
