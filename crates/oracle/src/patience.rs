//! How long a caller will wait for an answer, and for which parts of it.

use std::time::Duration;

use torres_tablebase::Cancel;

/// Endings of up to this many men are solved within a moment.
pub const QUICK_MEN: usize = 4;
pub const DEFAULT_PROOF_TIME: Duration = Duration::from_secs(50);

/// Which tables may be solved for an answer. Three men take a millisecond, and are always solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// None: only what is in memory or in the cache is used.
    Never,
    /// Those that take a moment.
    Briefly,
    /// Any, however long it takes.
    Fully,
}

/// Which distances are worth a solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Distances to zeroing, which are the quickest way to keep a result.
    Results,
    /// Distances to mate. Where they cannot be had, those to zeroing stand in.
    Mates,
    Both,
}

#[derive(Clone, Debug)]
pub struct Patience {
    pub wait: Wait,
    pub detail: Detail,
    /// How long the work above the tables may take for a distance to mate, such as showing that it fits the clock.
    pub mate_time: Option<Duration>,
    /// The longest that a proof may take. Zero turns the prover off.
    pub proof_time: Duration,
    /// The most work for a proof. Its unit takes about a microsecond, and it is counted, so that a limit on it gives
    /// the same answer on any machine. With none, the prover begins only what it expects to finish in its time.
    pub proof_work: Option<u64>,
    /// The work that the other moves get, once the best result is proven.
    pub thoroughness: u64,
    /// Ends all waiting. What is known by then is the answer.
    pub stop: Cancel,
}

impl Patience {
    /// Waits for these tables, and tries no proof.
    pub fn for_tables(wait: Wait) -> Self {
        Self {
            wait,
            detail: Detail::Mates,
            mate_time: None,
            proof_time: Duration::ZERO,
            proof_work: None,
            thoroughness: 3_000_000,
            stop: Cancel::new(),
        }
    }

    pub fn at_hand() -> Self {
        Self::for_tables(Wait::Never)
    }
}
