//! Solves endings, and gives a position's exact verdict under the rules.

mod cache;
mod castling;
mod census;
mod half;
mod judge;
mod material;
mod placement;
mod plies;
mod ruler;
mod shelf;
mod slice;
mod solver;
mod store;
mod symmetry;
mod syzygy;
#[cfg(test)]
pub mod tests;
mod verdict;

pub use cache::Cache;
pub use census::{Census, random_position};
pub use half::Metric;
pub use judge::Judge;
pub use material::{Material, PLAYED_MEN};
pub use shelf::Shelf;
pub use store::Tables;
pub use syzygy::Syzygy;
pub use verdict::{Distance, Verdict};
