//! How well a library tells the pairs of lines in a table ending apart.

mod baseline;
mod pairs;

pub use pairs::PairScores;
