//! The rules above the tables: en passant, castling, the fifty-move clock and repetition.

mod castling;
mod distances;
mod game;
mod halves;
mod plain;
mod probe;
mod repetition;
mod resolver;

pub use game::{Game, repetition_key};
pub use probe::{Probe, ProbedMove};
pub(crate) use resolver::Resolver;
