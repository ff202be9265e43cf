//! The positions that motifs are measured on.

mod endings;
mod episode;
mod games;
mod positions;

pub use endings::{name, of_ending};
pub use games::{Scorer, of_games};
pub use positions::{Episode, GAMES, Pair, Part, Pool, Rates, Shortfall, Truth};
