//! Why a probe has no answer.

/// Why a probe has no answer. The tablebase stays usable after any of these.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The position is beyond the tables, or beyond [`Options::max_men`](crate::Options::max_men).
    #[error("the position has {men} men, and the tables hold at most {limit}")]
    TooManyMen {
        /// Kings included.
        men: usize,
        /// The most that would do.
        limit: usize,
    },
    /// The [`Cancel`](crate::Cancel) token stopped the work. What was finished is kept.
    #[error("the solve was cancelled")]
    Cancelled,
    /// The work needs more memory than the budget allows, or than the system gives.
    #[error("the solve needs {needed_mib} MiB of memory, and {}", shortfall(*.budget_mib))]
    OutOfMemory {
        /// A budget that would do.
        needed_mib: usize,
        /// The budget that was too small, or `None` if it was the system that refused.
        budget_mib: Option<usize>,
    },
    /// The answer needs a solve, which [`Tablebase::solved_only`](crate::Tablebase::solved_only) forbids.
    #[error("the table is not solved yet")]
    NotSolved,
    /// The solver's threads could not start, or one of them failed.
    #[error("the solver failed: {0}")]
    Failed(String),
}

fn shortfall(budget_mib: Option<usize>) -> String {
    budget_mib.map_or("the system refuses it".into(), |budget| format!("the budget is {budget} MiB"))
}

impl Error {
    /// Turns a panic in `work` into an error.
    pub(crate) fn catching<T>(work: impl FnOnce() -> Result<T, Self>) -> Result<T, Self> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Self::Failed(text.unwrap_or("a thread panicked").into()))
        })
    }
}
