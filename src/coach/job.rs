//! Long work that reports its progress and can be stopped.

use torres_tablebase::Cancel;

use super::error::CoachError;

pub struct Job<'a> {
    /// Another thread may cancel it. The work then soon ends with [`CoachError::Stopped`].
    pub stop: Cancel,
    /// Gets the share of the work that is done, from 0 to 1.
    pub progress: &'a dyn Fn(f64),
}

impl Job<'_> {
    pub fn unwatched() -> Self {
        Self { stop: Cancel::new(), progress: &|_| () }
    }

    /// Reports that this share is done. It fails if the job was stopped, for the last step may then be cut short.
    pub(super) fn reach(&self, share: f64) -> Result<(), CoachError> {
        if self.stop.is_cancelled() {
            return Err(CoachError::Stopped);
        }
        (self.progress)(share);
        Ok(())
    }
}
