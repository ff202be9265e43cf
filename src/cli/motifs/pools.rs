//! The arguments that say which positions to learn from.

use std::path::PathBuf;

use torres_motifs::{
    Scene,
    pool::{Part, Pool, Reader},
};

use crate::{
    cli::{
        common::{Fallible, TableArguments, about},
        solve::endings,
    },
    coach::{
        self,
        pool::{Aim, of_ending},
    },
};

pub enum Pools {
    Chess(Vec<Pool<coach::Scene>>),
    Go(Vec<Pool<torres_go::Scene>>),
}

#[derive(clap::Args)]
pub struct PoolArguments {
    /// Endings, with the winner's men first
    #[arg(value_name = "ENDING", default_value = "KRK")]
    endings: Vec<String>,
    /// Use a file from `torres motifs pool`, of chess or of Go, in place of endings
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

fn with_positions<S>(mut pools: Vec<Pool<S>>) -> Fallible<Vec<Pool<S>>> {
    pools.retain(|pool| !pool.good.is_empty());
    if pools.is_empty() { Err("the pool has no good and bad positions to compare".into()) } else { Ok(pools) }
}

impl PoolArguments {
    /// Endings in which White never has a choice between a faster and a slower win are left out.
    pub fn pools(&self, part: Part) -> Fallible<Pools> {
        let Some(path) = &self.pool else { return Ok(Pools::Chess(self.of_endings(part)?)) };
        let reader = Reader::new(torres_text::open(path).map_err(about(path))?).map_err(about(path))?;
        Ok(match reader.is_of::<torres_go::Scene>() {
            true => Pools::Go(self.of_games(reader.pool(part).map_err(about(path))?)?),
            false => Pools::Chess(self.of_games(reader.pool(part).map_err(about(path))?)?),
        })
    }

    fn of_games<S: Scene>(&self, pool: Pool<S>) -> Fallible<Vec<Pool<S>>> {
        with_positions(vec![if self.tactics { pool.into_tactics() } else { pool }])
    }

    /// None, if the positions come from games.
    pub fn of_endings(&self, part: Part) -> Fallible<Vec<Pool<coach::Scene>>> {
        if self.pool.is_some() {
            return Ok(Vec::new());
        }
        let tables = self.tables.tables();
        let aim = if self.defence { Aim::Draw } else { Aim::Win };
        let sample = |ending| of_ending(&ending, aim, &tables, part, self.positions as usize);
        with_positions(endings(&self.endings)?.into_iter().map(sample).collect::<Result<_, _>>()?)
    }
}
