//! The board and the rules of Go.

mod capture;
mod game;
mod notation;
mod point;
mod points;
mod position;
mod ruleset;
#[cfg(test)]
pub mod tests;

pub use capture::Reading;
pub use game::{Game, Rules};
pub use notation::written_line;
pub use point::{Color, LARGEST_BOARD, Move, Point, SMALLEST_BOARD};
pub use points::Points;
pub use position::{Illegal, Position};
pub use ruleset::Ruleset;
