//! Torres, a UCI chess engine that solves small endings on demand and explains its moves.
//!
//! Its interfaces are the UCI protocol and the command line; this library only gives the binary its
//! entry point. `docs/architecture.md` describes the modules.

mod cli;
mod diagnose;
mod endings;
mod engine;
mod explain;
mod formats;
mod go;
mod map;
mod network;
mod nnue;
mod process;
mod prover;
mod render;
mod rules;
mod search;
mod study;
mod training;
mod uci;

pub use cli::run;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
