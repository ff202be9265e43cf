//! The arguments that say who analyses, and for how long.

use std::{path::PathBuf, time::Duration};

use torres_oracle::Wait;
use torres_tablebase::Tablebase;

use super::common::{Fallible, ProofArguments, SyzygyArguments, about};
use crate::{
    coach::{Explainer, Library},
    engine::{Engine, External, Limits, Settings},
};

const DEFAULT_NODES: u64 = 400_000;
const PROOF_TIME: Duration = Duration::from_secs(5);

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
    pub fn explainer(&self, tables: Tablebase) -> Fallible<Explainer> {
        let wait = self.limits.wait();
        self.explainer_waiting(tables, wait, if wait == Wait::Fully { PROOF_TIME } else { PROOF_TIME / 10 })
    }

    pub fn explainer_waiting(&self, tables: Tablebase, wait: Wait, proof_time: Duration) -> Fallible<Explainer> {
        let settings = Settings { wait, proof_time: self.proof.time_or(proof_time), ..Settings::default() };
        let mut explainer = Explainer::new(Engine::with_settings(self.syzygy.oracle(tables)?, settings));
        explainer.library = self.library.as_ref().map(|path| Library::open(path).map_err(about(path))).transpose()?;
        explainer.outside = self.engine.start()?;
        // Nodes buy more depth where there are few men, but no two engines count them alike. The time is a backstop.
        let (depth, nodes) = if explainer.outside.is_some() { (Some(12), None) } else { (None, Some(DEFAULT_NODES)) };
        let default = Limits { depth, nodes, move_time: Some(Duration::from_secs(2)), ..Limits::default() };
        explainer.limits = self.limits.or(default);
        Ok(explainer)
    }
}
