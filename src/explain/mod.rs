//! Says why one move beats another, with ideas and motifs; finds motifs; and scores them.
//!
//! The method is BinProp, by Ori Press and Alexander Golubev. `docs/motifs.md` describes our version.

mod contrast;
pub mod discovery;
mod error;
mod explanation;
mod fault;
mod fit;
mod ideas;
mod library;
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
pub use library::Library;
