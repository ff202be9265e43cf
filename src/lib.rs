//! Torres, a UCI chess engine that solves small endings on demand and explains its moves.
//!
//! Its interfaces are the UCI protocol, the command line and a web page. This library gives the binary its entry point, and the
//! fuzz targets the readers that they test. `docs/architecture.md` describes the modules.
#![allow(missing_docs, reason = "only Torres uses this crate, so it is documented as private code is")]

mod cli;
mod coach;
mod diagnose;
mod engine;
mod network;
mod records;
mod render;
#[cfg(test)]
mod testing;
mod training;
mod uci;
mod web;

pub use cli::run;
pub use coach::Scene;
pub use uci::command;
