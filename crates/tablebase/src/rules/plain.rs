//! How a position's distance follows from those of its successors.

use shakmaty::{Chess, Move, Position};

use super::game::after;
use crate::{Metric, value::Distance};

/// The distance by way of one move, for the side that plays it. `distance` gives that of any position.
pub fn by_move<E>(
    position: &Chess,
    legal: Move,
    metric: Metric,
    distance: &mut dyn FnMut(&Chess, Metric) -> Result<Distance, E>,
) -> Result<Distance, E> {
    debug_assert!(metric != Metric::Wdl || legal.is_zeroing(), "a result does not say how much of the clock it needs");
    let resets = metric != Metric::Dtm && legal.is_zeroing();
    Ok(distance(&after(position, legal), if resets { Metric::Wdl } else { metric })?.before(resets))
}

/// The distance of a position with no legal move.
pub fn ended(position: &Chess) -> Distance {
    if position.is_check() { Distance::Loss(0) } else { Distance::Draw }
}

/// The distance of a position, from a `distance` that ignores the right to take en passant.
pub fn with_en_passant<E>(
    position: &Chess,
    metric: Metric,
    distance: &mut dyn FnMut(&Chess, Metric) -> Result<Distance, E>,
) -> Result<Distance, E> {
    if position.legal_ep_square().is_none() {
        return distance(position, metric);
    }
    // Without the right the position may be mate or stalemate, which is then no option.
    let moves = position.legal_moves();
    let mut best = Distance::Loss(0);
    if !moves.iter().all(|legal| legal.is_en_passant()) {
        best = distance(position, metric)?;
    }
    for legal in moves.into_iter().filter(|legal| legal.is_en_passant()) {
        best = best.max(by_move(position, legal, metric, distance)?);
    }
    Ok(best)
}
