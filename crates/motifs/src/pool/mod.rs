//! The positions that motifs are measured on.

mod episode;
mod file;
mod positions;

pub use episode::{Choice, Written, make_episode};
pub use file::{Effort, Reader, Scored, Writer};
pub use positions::{Episode, GAMES, Pair, Part, Pool, Rates, Shortfall, TACTICS, Truth};
