//! The arguments that say who analyses, and for how long.

use std::{path::PathBuf, sync::Arc, time::Duration};

use torres_oracle::Wait;

use super::common::{Fallible, ProofArguments, SyzygyArguments, TableArguments, about};
use crate::{
    coach::{Explainer, Library, PROOF_TIME, REVIEW_PROOF_TIME},
    engine::{External, Limits},
};

const OUTSIDE_DEPTH: u32 = 12;

#[derive(clap::Args)]
pub struct EngineArguments {
    /// A UCI engine to run
    #[arg(long, value_name = "PATH")]
    pub engine: Option<PathBuf>,
    /// Set one of that engine's options; may be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "engine", value_parser = option)]
    option: Vec<(String, String)>,
}

fn option(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("write it as NAME=VALUE")
}

impl EngineArguments {
    pub fn start(&self) -> Fallible<Option<External>> {
        let Some(path) = &self.engine else { return Ok(None) };
        Ok(Some(External::start(path, &self.option)?))
    }
}

#[derive(clap::Args)]
pub struct LimitArguments {
    /// Search each position for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Search each position to this depth
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: Option<u32>,
    /// Search each position for this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

impl LimitArguments {
    /// Any table is worth waiting for, unless a search limit asks for a quick answer.
    pub fn wait(&self) -> Wait {
        if self.or(Limits::default()).is_unlimited() { Wait::Fully } else { Wait::Briefly }
    }

    pub fn or(&self, default: Limits) -> Limits {
        let move_time = self.movetime.map(|time| Duration::from_millis(time.into()));
        let given = Limits { move_time, depth: self.depth, nodes: self.nodes, ..Limits::default() };
        if given.is_unlimited() { default } else { given }
    }
}

#[derive(clap::Args)]
pub struct ExplainerArguments {
    #[command(flatten)]
    engine: EngineArguments,
    #[command(flatten)]
    limits: LimitArguments,
    #[command(flatten)]
    syzygy: SyzygyArguments,
    #[command(flatten)]
    proof: ProofArguments,
    /// A motif library to use in place of the embedded ones
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
}

impl ExplainerArguments {
    pub fn explainer(&self, tables: &TableArguments) -> Fallible<Explainer> {
        let wait = self.limits.wait();
        let proof_time = self.proof.time_or(if wait == Wait::Fully { PROOF_TIME } else { PROOF_TIME / 10 });
        let explainer = Explainer::for_positions(self.syzygy.oracle(tables)?, wait, proof_time);
        self.adapted(explainer, self.library()?)
    }

    /// One for each thread of the tables. An outside engine has threads of its own, so it runs once.
    pub fn reviewers(&self, tables: &TableArguments) -> Fallible<Vec<Explainer>> {
        let team = Explainer::team(&self.syzygy.oracle(tables)?, self.proof.time_or(REVIEW_PROOF_TIME));
        let (count, library) = (if self.engine.engine.is_some() { 1 } else { team.len() }, self.library()?);
        team.into_iter().take(count).map(|explainer| self.adapted(explainer, library.clone())).collect()
    }

    fn library(&self) -> Fallible<Option<Arc<Library>>> {
        let Some(path) = &self.library else { return Ok(None) };
        Ok(Some(Library::open(path).map_err(about(path))?.into()))
    }

    fn adapted(&self, mut explainer: Explainer, library: Option<Arc<Library>>) -> Fallible<Explainer> {
        explainer.library = library;
        explainer.outside = self.engine.start()?;
        // No two engines count nodes alike.
        if explainer.outside.is_some() {
            explainer.limits = Limits { depth: Some(OUTSIDE_DEPTH), nodes: None, ..explainer.limits };
        }
        explainer.limits = self.limits.or(explainer.limits);
        Ok(explainer)
    }
}
