//! How an engine's process fails.

use std::{fmt, io, process::ExitStatus};

#[derive(Debug, thiserror::Error)]
pub enum ProcessError {
    #[error("cannot start the engine '{0}': {1}")]
    Start(String, io::Error),
    #[error("the engine stopped before it said '{0}'{1}")]
    Stopped(&'static str, LastWords),
    #[error("the engine did not say '{0}' within {1} s{2}")]
    Silent(&'static str, u64, LastWords),
    #[error("the engine did not read its input for {0} s")]
    Deaf(u64),
    #[error("cannot read the engine's output: {0}")]
    Unreadable(io::Error),
}

/// The end of an engine's output and of its standard error, and its exit status if it has one.
#[derive(Debug)]
pub struct LastWords {
    pub(super) status: Option<ExitStatus>,
    pub(super) lines: Vec<String>,
}

/// Reads on from a sentence about the engine.
impl fmt::Display for LastWords {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(status) = self.status {
            write!(f, " ({status})")?;
        }
        if !self.lines.is_empty() {
            write!(f, "; its last words were:\n  {}", self.lines.join("\n  "))?;
        }
        Ok(())
    }
}
