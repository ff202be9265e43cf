//! A second try at a position where the player went wrong.

use crate::coach::{Explanation, review::Grade};

/// Whether the move, which the explanation holds against the best, would pass a review with no mark.
pub fn is_good(explanation: &Explanation, tried: shakmaty::Move) -> bool {
    let worse = explanation.worse().filter(|worse| worse.first() == tried);
    worse.is_none_or(|worse| Grade::of(explanation.best.score, worse.score).is_none())
}
