//! Positions after moves.

use shakmaty::{Chess, Move, Position};

/// The position that a legal move leads to.
pub fn after(position: &Chess, legal: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(legal);
    next
}

pub fn after_line(start: &Chess, line: &[Move]) -> Chess {
    let mut position = start.clone();
    for &legal in line {
        position.play_unchecked(legal);
    }
    position
}
