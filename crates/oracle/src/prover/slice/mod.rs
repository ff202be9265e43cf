//! Solves one slice: fixed pawns, with the kings and up to three pieces on every square.
//!
//! Here White is the side whose wins are sought. The solver is told what each move out of the slice is worth, and
//! knows nothing of claims and their limits.

mod exit;
mod grid;
mod men;
mod plane;
mod solver;
mod table;

pub use exit::{Change, Exit, Origin, Worth};
pub use men::{MOST_MOVERS, Man, Point, Range, Slice};
pub use plane::Plane;
pub use solver::{Problem, solve};
pub use table::{is_readable, is_solved, read_table};
