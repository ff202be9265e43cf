//! Why there is no explanation.

use torres_motifs::Rejection;

use crate::engine::EngineError;

#[derive(Debug, thiserror::Error)]
pub enum ExplainError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Motif(#[from] Rejection),
}
