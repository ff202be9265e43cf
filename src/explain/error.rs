//! Why there is no explanation, or no score.

use super::motif::Flaw;
use crate::engine::EngineError;

#[derive(Debug, thiserror::Error)]
pub enum ExplainError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("the motif '{name}' is rejected: {cause}")]
    Motif { name: String, cause: Flaw },
}
