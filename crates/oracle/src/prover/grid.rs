//! Sets of placements of the two kings.

use std::ops::{BitAnd, BitOr, Not, Sub};

use shakmaty::{Bitboard, File, Square};

/// For each square of our king, a set of squares of theirs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Grid(pub [Bitboard; 64]);

/// The squares that are a king's step from any of these.
pub fn around(squares: Bitboard) -> Bitboard {
    let east = (squares & !Bitboard::from_file(File::H)).0 << 1;
    let west = (squares & !Bitboard::from_file(File::A)).0 >> 1;
    let row = east | west | squares.0;
    Bitboard(east | west | row << 8 | row >> 8)
}

impl Grid {
    pub const EMPTY: Self = Self([Bitboard::EMPTY; 64]);
    pub const FULL: Self = Self([Bitboard::FULL; 64]);

    #[inline]
    pub fn from_fn(mut row: impl FnMut(Square) -> Bitboard) -> Self {
        let mut grid = Self::EMPTY;
        for ours in Square::ALL {
            grid.0[ours as usize] = row(ours);
        }
        grid
    }

    /// Our king on any of `ours`, and theirs on any of `theirs`.
    pub fn product(ours: Bitboard, theirs: Bitboard) -> Self {
        Self::from_fn(|square| if ours.contains(square) { theirs } else { Bitboard::EMPTY })
    }

    pub fn single([ours, theirs]: [Square; 2]) -> Self {
        Self::product(ours.into(), theirs.into())
    }

    pub fn row(&self, ours: Square) -> Bitboard {
        self.0[ours as usize]
    }

    pub fn contains(&self, ours: Square, theirs: Square) -> bool {
        self.row(ours).contains(theirs)
    }

    pub fn add(&mut self, ours: Square, theirs: Square) {
        self.0[ours as usize].add(theirs);
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// As the opponent sees it: the board is turned over, and the matrix is transposed in ever smaller blocks.
    pub fn mirrored(&self) -> Self {
        let mut rows = Square::ALL.map(|ours| self.row(ours.flip_vertical()).flip_vertical().0);
        for width in [32, 16, 8, 4, 2, 1] {
            let low_halves = u64::MAX / ((1 << width) + 1);
            for index in (0..64).filter(|index| index & width == 0) {
                let swapped = (rows[index] >> width ^ rows[index + width]) & low_halves;
                rows[index] ^= swapped << width;
                rows[index + width] ^= swapped;
            }
        }
        Self(rows.map(Bitboard))
    }

    /// The placements that a step of their king leads to, or comes from.
    pub fn their_steps(&self) -> Self {
        Self::from_fn(|ours| around(self.row(ours)))
    }

    /// The same for our king.
    pub fn our_steps(&self) -> Self {
        let mut beside = Self::EMPTY;
        for rank in 0..8 {
            for index in 8 * rank..8 * rank + 7 {
                beside.0[index] |= self.0[index + 1];
                beside.0[index + 1] |= self.0[index];
            }
        }
        let (row, mut steps) = (beside | *self, beside);
        for index in 0..56 {
            steps.0[index] |= row.0[index + 8];
        }
        for index in 0..56 {
            steps.0[index + 8] |= row.0[index];
        }
        steps
    }
}

impl BitOr for Grid {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::from_fn(|ours| self.row(ours) | other.row(ours))
    }
}

impl BitAnd for Grid {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::from_fn(|ours| self.row(ours) & other.row(ours))
    }
}

impl Sub for Grid {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_fn(|ours| self.row(ours) & !other.row(ours))
    }
}

impl Not for Grid {
    type Output = Self;

    fn not(self) -> Self {
        Self::FULL - self
    }
}
