//! How far a solve has come.

use crate::{Material, Metric};

/// How far a solve has come. See [`Tablebase::with_progress`](crate::Tablebase::with_progress).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The ending being solved, which may be one that the ending asked for can turn into.
    /// The side whose wins are sought is White.
    pub ending: Material,
    /// What is being found for it.
    pub metric: Metric,
    /// An estimate of the share of this solve that is done, from 0 to 1.
    pub done: f64,
}
