//! Says why one move beats another, with motifs; finds motifs; and scores them.
//!
//! The method is BinProp, by Ori Press and Alexander Golubev. `docs/motifs.md` describes our version.

mod contrast;
pub mod discovery;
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
pub use explanation::Explanation;
pub use library::Library;

#[derive(Debug, thiserror::Error)]
pub enum ExplainError {
    #[error(transparent)]
    Engine(#[from] crate::engine::EngineError),
    #[error("the motif '{name}' is rejected: {cause}")]
    Motif { name: String, cause: motif::Flaw },
}
