//! Says why one move of chess beats another, with ideas and motifs, and has the pools that the motifs are measured on.

mod contrast;
mod error;
mod explanation;
mod fault;
mod ideas;
mod libraries;
mod motif;
mod outcome;
mod page;
pub mod pool;
mod reasons;
pub mod scoring;
#[cfg(test)]
mod tests;

pub use contrast::Explainer;
pub use error::ExplainError;
pub use explanation::{Explanation, ExplanationJson};
pub use libraries::{Library, embedded};
pub use motif::Scene;
