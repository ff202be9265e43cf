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
        Self::with_king(side, board.king_of(side).unwrap_or(Square::A1))
    }

    #[inline(always)]
    pub(super) fn with_king(side: Color, king: Square) -> Self {
        Self { side, is_mirrored: king.file() > File::D }
    }

    pub fn feature(self, piece: Piece, square: Square) -> usize {
        let flip = self.side.fold_wb(0, 56) | if self.is_mirrored { 7 } else { 0 };
        let kind = 6 * usize::from(piece.color != self.side) + piece.role as usize - 1;
        64 * kind + (usize::from(square) ^ flip)
    }
}

/// Which of the network's outputs serves this number of men.
pub fn bucket(board: &Board) -> usize {
    bucket_of(board.occupied().count())
}

#[inline(always)]
pub(super) fn bucket_of(men: usize) -> usize {
    (men.saturating_sub(2) / 4).min(BUCKETS - 1)
}
