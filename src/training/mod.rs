//! Makes the samples that the evaluation network is trained on.

mod openings;
mod sample;
mod selfplay;

pub use sample::is_held_out;
pub use selfplay::{Player, is_quiet, result_of, table_sample};
