//! The rules above the tables: en passant, castling, the fifty-move clock and repetition.

mod castling;
mod distances;
mod game;
mod probe;

pub(crate) use distances::{Memo, distance, peek};
pub use game::{FIFTY_MOVE_PLIES, Game, repetition_key};
pub use probe::{Probe, ProbedMove};
