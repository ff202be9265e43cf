//! Teaches chess: explanations, reviews of games, maps and test suites, all returned as data. It also has the pools
//! of positions that motifs are measured on.

mod contrast;
mod error;
mod explanation;
mod fault;
mod ideas;
mod job;
mod libraries;
pub mod map;
mod motif;
mod outcome;
pub mod pool;
mod reasons;
mod review;
pub mod scoring;
pub mod suite;
#[cfg(test)]
mod tests;

pub use contrast::Explainer;
pub use explanation::Explanation;
pub use ideas::{About, Idea};
pub use job::Job;
pub use libraries::{Library, embedded};
pub use motif::Scene;
pub use review::{Remark, review};
