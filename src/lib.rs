//! Torres, a UCI chess engine that solves small endings on demand and explains its moves.
//!
//! Its interfaces are the UCI protocol and the command line; this library only gives the binary its
//! entry point. `docs/architecture.md` describes the modules.

mod cli;
mod diagnose;
mod engine;
mod network;
mod render;
mod rules;
mod search;
mod table;
mod uci;

pub use cli::run;
