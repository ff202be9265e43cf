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
    #[error("the game is over in this position")]
    GameOver,
    #[error(
        "Torres cannot prove this position's result, so it cannot set a goal. It can with five men or fewer, and often with more pawns"
    )]
    NoGoal,
    #[error("{0} has no quiet position with that goal; try the other")]
    NoSuchPosition(String),
    #[error("the work was stopped")]
    Stopped,
}
