//! A table's name and its figures.

use std::fmt;

use shakmaty::ByColor;

use crate::{Metric, index::Slice};

pub(super) const METRIC_NAMES: [&str; 3] = ["wdl", "dtz", "dtm"];
pub(super) const SUMMARY_NUMBERS: usize = 9;

/// Names a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub slice: Slice,
    pub metric: Metric,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.slice, METRIC_NAMES[self.metric as usize])
    }
}

/// What the solver counted, by side to move. Mirror images count one by one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub legal: ByColor<u64>,
    /// The positions that White wins.
    pub won: ByColor<u64>,
    /// Those of them whose distance is more than fifty moves.
    pub slow: ByColor<u64>,
    /// The longest distance with White to move.
    pub longest: u64,
    /// Its word's number, and Black's king there.
    pub longest_at: (u64, u64),
}

impl Summary {
    /// Whether some win takes more than fifty moves.
    pub fn has_slow_wins(&self) -> bool {
        self.slow != ByColor::default()
    }

    /// Whether a table in this metric tells which wins the fifty-move rule spoils. Distances to mate do if none is slow.
    pub fn gives_results(&self, metric: Metric) -> bool {
        metric != Metric::Dtm || !self.has_slow_wins()
    }

    pub(super) fn numbers(&self) -> [u64; SUMMARY_NUMBERS] {
        let Self { legal, won, slow, longest, longest_at: (word, king) } = *self;
        [legal.white, legal.black, won.white, won.black, slow.white, slow.black, longest, word, king]
    }

    pub(super) fn of(n: &[u64]) -> Self {
        let pair = |i: usize| ByColor { white: n[i], black: n[i + 1] };
        Self { legal: pair(0), won: pair(2), slow: pair(4), longest: n[6], longest_at: (n[7], n[8]) }
    }
}
