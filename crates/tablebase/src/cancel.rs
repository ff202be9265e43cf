//! Stopping work from another thread, or at a deadline.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use crate::Error;

/// A cancellation token. Clones are the same token.
///
/// ```
/// use torres_tablebase::{Cancel, Error, Tablebase};
///
/// let cancel = Cancel::new();
/// let tablebase = Tablebase::new().with_cancel(cancel.clone());
/// cancel.cancel();
/// assert_eq!(tablebase.solve(&["KQvKR".parse()?]), Err(Error::Cancelled));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    deadline: OnceLock<Instant>,
    parent: Option<Cancel>,
}

impl Cancel {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// A new token that is also cancelled when this one is. Cancelling it leaves this one alone.
    ///
    /// ```
    /// let parent = torres_tablebase::Cancel::new();
    /// let [first, second] = [parent.child(), parent.child()];
    /// first.cancel();
    /// assert!(!second.is_cancelled());
    /// parent.cancel();
    /// assert!(second.is_cancelled());
    /// ```
    pub fn child(&self) -> Self {
        Self(Arc::new(State { parent: Some(self.clone()), ..State::default() }))
    }

    /// Cancels now, and for good.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }

    /// Cancels when `deadline` comes. A token keeps the first deadline that it is given.
    pub fn cancel_at(&self, deadline: Instant) {
        self.0.deadline.get_or_init(|| deadline);
    }

    /// Whether it was cancelled, or its deadline has come.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Relaxed)
            || self.0.deadline.get().is_some_and(|&end| Instant::now() >= end)
            || self.0.parent.as_ref().is_some_and(Self::is_cancelled)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
