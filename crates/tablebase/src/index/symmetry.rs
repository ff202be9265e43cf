//! The board's eight symmetries, on squares and on words.

use shakmaty::{Bitboard, Square};

/// Mirror the files (bit 0), mirror the ranks (bit 1), then swap files with ranks (bit 2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

/// The triangle a1-d1-d4, onto which pawnless endings fold the attacking king.
pub const TRIANGLE: [u8; 10] = [0, 1, 2, 3, 9, 10, 11, 18, 19, 27];

/// The place in [`TRIANGLE`] of one of its squares.
pub const fn triangle_lane(square: u8) -> usize {
    let (file, rank) = (square as usize % 8, square as usize / 8);
    [0, 3, 5, 6][rank] + file
}

impl Symmetry {
    pub const IDENTITY: Self = Self(0);
    pub const MIRROR_FILES: Self = Self(1);
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The symmetry that takes `square` into [`TRIANGLE`].
    pub const fn folding(square: u8) -> Self {
        let mirror = Self((square % 8 > 3) as u8 + 2 * (square / 8 > 3) as u8);
        let image = mirror.index(square);
        Self(mirror.0 + 4 * (image / 8 > image % 8) as u8)
    }

    /// Turns every square of a number that has six bits for each.
    #[inline(always)]
    pub const fn number(self, squares: usize) -> usize {
        const FILES: usize = 0o07_07_07_07_07;
        let mirrored = squares ^ (FILES * (self.0 as usize & 1)) ^ ((FILES << 2) * (self.0 as usize & 2));
        if self.0 & 4 == 0 { mirrored } else { mirrored >> 3 & FILES | (mirrored & FILES) << 3 }
    }

    #[inline(always)]
    pub const fn index(self, square: u8) -> u8 {
        self.number(square as usize) as u8 & 63
    }

    pub fn square(self, square: Square) -> Square {
        Square::new(self.index(square.into()).into())
    }

    /// The squares whose images are in `word`.
    #[inline(always)]
    pub fn undo(self, word: u64) -> u64 {
        let mut board = Bitboard(word);
        if self.0 & 4 != 0 {
            board = board.flip_diagonal();
        }
        if self.0 & 2 != 0 {
            board = board.flip_vertical();
        }
        if self.0 & 1 != 0 {
            board = board.flip_horizontal();
        }
        board.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_squares_turn_alike() {
        for square in 0..64 {
            for symmetry in Symmetry::ALL {
                assert_eq!(symmetry.undo(1 << symmetry.index(square)), 1 << square);
            }
            let image = Symmetry::folding(square).index(square);
            assert_eq!(TRIANGLE[triangle_lane(image)], image);
        }
    }
}
