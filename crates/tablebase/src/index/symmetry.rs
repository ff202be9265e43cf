//! The board's eight symmetries, on squares, words and rows.

use shakmaty::{Bitboard, Square};

use super::row::{EMPTY, Row};

/// Mirror the files (bit 0), mirror the ranks (bit 1), then swap files with ranks (bit 2).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

/// The triangle a1-d1-d4, onto which pawnless endings fold White's king.
pub const TRIANGLE: [u8; 10] = [0, 1, 2, 3, 9, 10, 11, 18, 19, 27];

/// The place in [`TRIANGLE`] of one of its squares.
pub const fn triangle_lane(square: u8) -> usize {
    let (file, rank) = (square as usize % 8, square as usize / 8);
    [0, 3, 5, 6][rank] + file
}

impl Symmetry {
    pub const IDENTITY: Self = Self(0);
    pub const MIRROR_FILES: Self = Self(1);

    /// The symmetry that takes `square` into [`TRIANGLE`].
    pub const fn folding(square: u8) -> Self {
        let mirror = Self((square % 8 > 3) as u8 + 2 * (square / 8 > 3) as u8);
        let image = mirror.index(square as usize);
        Self(mirror.0 + 4 * (image / 8 > image % 8) as u8)
    }

    #[inline(always)]
    const fn mirrors(self) -> usize {
        7 * (self.0 as usize & 1) + 28 * (self.0 as usize & 2)
    }

    #[inline(always)]
    pub const fn index(self, square: usize) -> usize {
        let mirrored = (square ^ self.mirrors()) % 64;
        if self.0 & 4 == 0 { mirrored } else { mirrored / 8 + mirrored % 8 * 8 }
    }

    pub fn square(self, square: Square) -> Square {
        Square::new(self.index(square as usize) as u32)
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

    /// Turns `row` into the positions whose images were in it.
    #[inline(always)]
    pub fn undo_row(self, row: &mut Row) {
        // A constant symmetry lets the words move and turn in vector registers.
        match self.0 {
            0 => {}
            1 => undo_row::<1>(row),
            2 => undo_row::<2>(row),
            3 => undo_row::<3>(row),
            4 => undo_row::<4>(row),
            5 => undo_row::<5>(row),
            6 => undo_row::<6>(row),
            _ => undo_row::<7>(row),
        }
    }
}

#[inline(always)]
fn undo_row<const SYMMETRY: u8>(row: &mut Row) {
    let mut moved = EMPTY;
    for rank in 0..8 {
        for file in 0..8 {
            moved[8 * rank + file] = row[Symmetry(SYMMETRY).index(8 * rank + file)];
        }
    }
    for square in 0..64 {
        row[square] = Symmetry(SYMMETRY).undo(moved[square]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_words_and_squares_turn_alike() {
        for square in 0..64 {
            for symmetry in (0..8).map(Symmetry) {
                let (other, mut row) = ((square * 7 + 3) % 64, EMPTY);
                row[symmetry.index(other)] = 1 << symmetry.index(square);
                symmetry.undo_row(&mut row);
                assert_eq!(row[other], 1 << square);
            }
            let image = Symmetry::folding(square as u8).index(square) as u8;
            assert_eq!(TRIANGLE[triangle_lane(image)], image);
        }
    }
}
