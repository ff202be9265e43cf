//! PGN, a game at a time. A game stays the bytes that it came as and notes are spliced in, so that
//! nothing in it is lost, whatever its encoding.

mod game;
mod remarks;
mod split;
#[cfg(test)]
mod tests;
mod token;
mod variant;
mod write;

pub use game::{MainLine, Ply};
pub use remarks::Place;
pub use split::{Chunk, chunks};
pub use write::{Mistake, Note, Summary, annotated, game_from_line};
