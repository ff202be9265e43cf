//! Why a result is not proven.

use torres_tablebase::Error;

/// Its text reads on from "as".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("a proof would take more time")]
    Time,
    #[error("a proof would take more memory")]
    Memory,
    #[error("the result depends on play with more pieces than the prover follows")]
    Promotion,
    /// One side wins on the board, but it is not known whether it wins in this game.
    #[error("the fifty-move rule or a repetition may spoil the win")]
    Rules,
    #[error(transparent)]
    Tables(#[from] Error),
    /// Names a Syzygy file that is missing or damaged.
    #[error("{0}")]
    Files(String),
}

impl Obstacle {
    /// Whether something went wrong that the user should hear of, even if another source has the answer.
    pub(crate) fn is_trouble(&self) -> bool {
        match self {
            Self::Tables(error) => !matches!(error, Error::TooManyMen { .. } | Error::NotSolved | Error::Cancelled),
            Self::Files(_) => true,
            _ => false,
        }
    }
}
