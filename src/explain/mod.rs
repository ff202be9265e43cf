//! Says why one move beats another, with motifs; finds motifs; and scores them.
//!
//! The method is BinProp, by Ori Press and Alexander Golubev. `docs/motifs.md` describes our version.

mod contrast;
pub mod discovery;
mod error;
mod explanation;
mod fault;
mod fit;
mod library;
mod motif;
mod page;
pub mod pool;
pub mod scoring;
#[cfg(test)]
mod tests;

pub use contrast::Explainer;
pub use error::ExplainError;
pub use explanation::{Explanation, ExplanationJson};
pub use library::Library;
