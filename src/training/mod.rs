//! Makes the samples that the evaluation network is trained on.

mod file;
mod openings;
mod sample;
mod selfplay;

pub use file::SampleFile;
pub use sample::is_held_out;
pub use selfplay::{Player, is_quiet, result_of, table_sample};
