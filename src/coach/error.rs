//! Why the coach has no answer.

use torres_motifs::Rejection;
use torres_oracle::Obstacle;

use crate::engine::EngineError;

#[derive(Debug, thiserror::Error)]
pub enum CoachError {
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Motif(#[from] Rejection),
    /// No source has the results that the work needs.
    #[error(transparent)]
    Unproven(#[from] Obstacle),
    #[error("the work was stopped")]
    Stopped,
}
