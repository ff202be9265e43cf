//! How the evaluation network sees a board.

use shakmaty::{Board, Color, File, Piece, Square};

/// Our six kinds of men and theirs, on each square.
pub const FEATURES: usize = 2 * 6 * 64;
pub const BUCKETS: usize = 8;

/// One side's view: from its own end of the board, and mirrored if need be to put its king on files a to d.
#[derive(Clone, Copy)]
pub struct View {
    pub side: Color,
    pub is_mirrored: bool,
}

impl View {
    pub fn of(board: &Board, side: Color) -> Self {
        Self { side, is_mirrored: board.king_of(side).is_some_and(|king| king.file() > File::D) }
    }

    #[inline(always)]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        let flip = self.side.fold_wb(0, 56) | if self.is_mirrored { 7 } else { 0 };
        let kind = 6 * usize::from(piece.color != self.side) + piece.role as usize - 1;
        64 * kind + (usize::from(square) ^ flip)
    }
}

/// Which of the network's outputs serves this number of men.
#[inline(always)]
pub fn bucket(board: &Board) -> usize {
    (board.occupied().count().saturating_sub(2) / 4).min(BUCKETS - 1)
}
