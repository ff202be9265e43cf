//! How the evaluation network sees a board.

use shakmaty::{Board, Color, File, Piece, Square};

/// Our six kinds of men and theirs, on each square.
pub const FEATURES: usize = 2 * 6 * 64;
pub const BUCKETS: usize = 8;
/// King buckets: the features have other weights for each zone that the viewer's own king can stand in.
pub const ZONES: usize = 4;

/// One side's view: from its own end of the board, and mirrored if need be to put its king on files a to d.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    pub side: Color,
    pub is_mirrored: bool,
    pub zone: u8,
}

impl View {
    pub fn of(board: &Board, side: Color) -> Self {
        Self::with_king(side, board.king_of(side).unwrap_or(Square::A1))
    }

    #[inline(always)]
    pub(super) fn with_king(side: Color, king: Square) -> Self {
        // The wing and the centre of the first rank, the second rank, and the rest.
        const ZONE_OF: [u8; 17] = [0, 0, 1, 1, 1, 1, 0, 0, 2, 2, 2, 2, 2, 2, 2, 2, 3];
        let zone = ZONE_OF[(usize::from(king) ^ side.fold_wb(0, 56)).min(16)];
        Self { side, is_mirrored: king.file() > File::D, zone }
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
