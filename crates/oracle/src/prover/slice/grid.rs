//! Sets of placements of the two kings.

use bytemuck::{Pod, Zeroable};
use shakmaty::{Bitboard, Square, attacks};
use torres_tablebase::internals::row::{self, Row};

/// For each square of White's king, a set of squares of Black's.
#[derive(Clone, Copy, PartialEq)]
#[repr(C, align(64))]
pub struct Grid(pub Row);

// SAFETY: a grid is 64 integers, with no padding.
unsafe impl Zeroable for Grid {}
// SAFETY: likewise.
unsafe impl Pod for Grid {}

/// For each set of squares on a rank, a word for each file that is full unless its square is in the set.
static OFF_RANK: [[u64; 8]; 256] = {
    let (mut words, mut index) = ([[0; 8]; 256], 0);
    while index < 256 * 8 {
        words[index / 8][index % 8] = if (index / 8) >> (index % 8) & 1 == 0 { !0 } else { 0 };
        index += 1;
    }
    words
};

/// The placements in which the kings neither touch nor share a square.
pub static APART: Grid = {
    let (mut apart, mut pair) = (Grid::EMPTY, 0_usize);
    while pair < 64 * 64 {
        let (white, black) = (pair / 64, pair % 64);
        if (white / 8).abs_diff(black / 8) > 1 || (white % 8).abs_diff(black % 8) > 1 {
            apart.0[white] |= 1 << black;
        }
        pair += 1;
    }
    apart
};

impl Grid {
    pub const EMPTY: Self = Self(row::EMPTY);

    #[inline(always)]
    pub fn contains(&self, [white, black]: [Square; 2]) -> bool {
        self.0[white as usize] >> black as u32 & 1 == 1
    }

    pub fn single([white, black]: [Square; 2]) -> Self {
        let mut grid = Self::EMPTY;
        grid.0[white as usize] = 1 << black as u32;
        grid
    }

    #[inline(always)]
    pub fn set(&mut self, other: &Self) {
        row::copy(&mut self.0, &other.0);
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        row::or(&mut self.0, &other.0);
    }

    /// Keeps what `other` has too, and says whether anything is left.
    #[inline(always)]
    pub fn keep(&mut self, other: &Self) -> bool {
        row::and(&mut self.0, &other.0)
    }

    /// Says whether anything is left.
    #[inline(always)]
    pub fn remove(&mut self, other: &Self) -> bool {
        row::and_not(&mut self.0, &other.0)
    }

    /// Adds those placements of `other` in which no king stands on the `path`.
    #[inline(always)]
    pub fn add_past(&mut self, other: &Self, path: Bitboard) {
        if path.is_empty() {
            return self.add(other);
        }
        for rank in 0..8 {
            let off = &OFF_RANK[usize::from((path.0 >> (8 * rank)) as u8)];
            for (file, off) in off.iter().enumerate() {
                self.0[8 * rank + file] |= other.0[8 * rank + file] & !path.0 & off;
            }
        }
    }

    /// Adds the placements from which White's king steps onto `square` and into `other`.
    #[inline(always)]
    pub fn add_white_step(&mut self, other: &Self, square: Square) {
        for from in attacks::king_attacks(square) {
            self.0[from as usize] |= other.0[square as usize];
        }
    }

    /// The same for Black's king.
    #[inline(always)]
    pub fn add_black_step(&mut self, other: &Self, square: Square) {
        let origins = attacks::king_attacks(square).0;
        for white in 0..64 {
            self.0[white] |= (other.0[white] >> square as u32 & 1).wrapping_neg() & origins;
        }
    }
}
