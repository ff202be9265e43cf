//! Which positions a table holds. Most tables of five men have one side to move, and a probe finds the other by one ply.
//!
//! The solver never needs that ply. It enters a table of five men only by a pawn move, so a table holds every position
//! that one can lead to: all of them after the move of a side that still has a pawn, and otherwise those where a piece
//! of that side stands on a square of promotion.

use shakmaty::{Bitboard, ByColor, Color};

use super::{
    key::{Key, Summary},
    packing::Packing,
};
use crate::{MAX_MEN, Metric, index::Slice};

/// Symmetry can turn the last rank into any edge.
const EDGES: Bitboard = Bitboard(0xff81_8181_8181_81ff);

#[derive(Clone, Copy)]
pub struct Sides {
    slice: Slice,
    /// By side to move.
    is_whole: ByColor<bool>,
}

/// By side to move: whether every table of the slice has all its positions.
pub fn always_whole(slice: Slice) -> ByColor<bool> {
    let is_small = slice.men_count() < MAX_MEN;
    let has_pawn = |color| slice.pawns().any(|pawn| pawn.piece.color == color);
    // Where either would do, the defender's positions compress better.
    let black = is_small || has_pawn(Color::White) || !has_pawn(Color::Black);
    ByColor { white: is_small || has_pawn(Color::Black), black }
}

impl Sides {
    pub fn new(Key { slice, metric }: Key, summary: &Summary, packing: Packing) -> Self {
        // One ply cannot tell a win in 101 plies from one in 100, if all that it sees is results.
        let has_cursed_wins = metric == Metric::Wdl && summary.has_slow_wins();
        let keeps_both = packing == Packing::Planes || has_cursed_wins;
        Self { slice, is_whole: always_whole(slice).map(|is_whole| is_whole || keeps_both) }
    }

    /// The words of a row that are held, as the squares of its first mover.
    #[inline]
    pub fn words(&self, turn: Color, row: usize) -> u64 {
        if self.is_whole[turn] {
            return !0;
        }
        let squares = if self.slice.is_folded() { EDGES } else { Bitboard::from(turn.backrank()) };
        let mut words = 0;
        for (mover, man) in self.slice.placement(64 * row).men[..self.slice.pieces()].iter().enumerate() {
            if man.piece.color != turn && mover == 0 {
                words = squares.0;
            } else if man.piece.color != turn && squares.contains(man.square) {
                return !0;
            }
        }
        words
    }
}
