//! The positions that motifs are measured on.

mod endings;
mod episode;
mod games;
mod positions;

pub use endings::{Aim, defence_name, is_defence, name, of_ending, symmetry_class};
pub use episode::MISTAKE;
pub use games::{Scorer, of_games};
pub use positions::{Episode, GAMES, Pair, Part, Pool, Rates, Shortfall, TACTICS, Truth};
