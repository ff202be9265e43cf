//! How another engine fails.

use crate::process::ProcessError;

#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    #[error(transparent)]
    Process(#[from] ProcessError),
    #[error("the engine has no option '{0}'")]
    NoSuchOption(String),
    #[error("the engine answered '{answer}' in {fen}, which is not a legal move")]
    BadMove { answer: String, fen: String },
    #[error("the game is over in {0}")]
    GameOver(String),
    #[error(transparent)]
    Tablebase(#[from] torres_tablebase::Error),
}
