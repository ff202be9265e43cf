//! Moves on whole cells: from which positions can a side move into a given set?
//!
//! Captures need no code here. An entry in which two men share a square stands for the position
//! after one has taken the other, and `seeds` fills such entries from the smaller ending.

use std::ops::Range;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Piece, Role, attacks};

use crate::storage::{
    material::OTHERS,
    slice::{Layout, digit},
    symmetry::{Symmetry, TRIANGLE, triangle_lane},
};

/// One word for each square of White's king.
pub type Cell<const L: usize> = [u64; L];

/// Steps in files and ranks: the rook's, the bishop's, then the knight's.
#[rustfmt::skip]
const STEPS: [(i32, i32); 16] = [
    (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1),
    (1, 2), (-1, -2), (2, 1), (-2, -1), (2, -1), (-2, 1), (1, -2), (-1, 2),
];

/// Where repeating one step leads on an empty board.
#[derive(Clone, Copy)]
struct Ray {
    squares: u64,
    /// The farthest of them; the start if there are none.
    end: u32,
    offset: i32,
}

/// For each square and step.
static RAYS: [[Ray; 16]; 64] = {
    let mut rays = [[Ray { squares: 0, end: 0, offset: 0 }; 16]; 64];
    let mut i = 0;
    while i < 64 * 16 {
        let (square, step) = (i / 16, i % 16);
        let (files, ranks) = STEPS[step];
        let mut ray = Ray { squares: 0, end: square as u32, offset: files + 8 * ranks };
        let (mut file, mut rank) = (square as i32 % 8 + files, square as i32 / 8 + ranks);
        while (file | rank) & !7 == 0 && (step < 8 || ray.squares == 0) {
            ray.end = (file + 8 * rank) as u32;
            ray.squares |= 1 << ray.end;
            (file, rank) = (file + files, rank + ranks);
        }
        rays[square][step] = ray;
        i += 1;
    }
    rays
};

impl Ray {
    /// The first occupied square, or else the end.
    #[inline(always)]
    fn stop(&self, occupied: Bitboard) -> usize {
        (match self.squares & occupied.0 {
            0 => self.end,
            men if self.offset > 0 => men.trailing_zeros(),
            men => men.ilog2(),
        }) as usize
    }
}

fn steps(role: Role) -> Range<usize> {
    match role {
        Role::Rook => 0..4,
        Role::Bishop => 4..8,
        Role::Knight => 8..16,
        _ => 0..8,
    }
}

const fn lane_square<const L: usize>(lane: usize) -> usize {
    if L == 64 { lane } else { TRIANGLE[lane] as usize }
}

/// The moves of one slice's kings and pieces. Its pawns only stand in the way.
pub struct Moves<const L: usize> {
    pieces: ArrayVec<Piece, OTHERS>,
    pawns: Bitboard,
}

impl<const L: usize> Moves<L> {
    /// For each square, the positions in which neither king stands on it.
    const CLEAR: &'static [Cell<L>; 64] = &{
        let mut clear = [[0; L]; 64];
        let mut i = 0;
        while i < 64 * L {
            let (square, lane) = (i / L, i % L);
            clear[square][lane] = if lane_square::<L>(lane) == square { 0 } else { !(1 << square) };
            i += 1;
        }
        clear
    };

    pub fn new(layout: &Layout) -> Self {
        let (pieces, pawns) = layout.men().split_at(layout.pieces);
        Self {
            pieces: pieces.iter().map(|man| man.piece).collect(),
            pawns: pawns.iter().map(|man| man.square).collect(),
        }
    }

    /// The image of the number made of `digits` squares.
    #[inline(always)]
    fn turned(number: usize, digits: usize, symmetry: Symmetry) -> usize {
        symmetry.number(number) & ((1 << (6 * digits)) - 1)
    }

    /// The cells of a row (64 cells, one for each square of the first piece) that hold real positions
    /// and from which `mover` may reach a cell marked in `changed`.
    #[inline(always)]
    pub fn worth_visiting(&self, mover: Color, row: usize, changed: &[u64]) -> Bitboard {
        let Some((&first, outer)) = self.pieces.split_first() else { return Bitboard(changed[row] & 1) };
        let mut cells = Bitboard(changed[row]);
        if first.color == mover {
            for square in Bitboard(changed[row]) {
                cells |= attacks::attacks(square, first, Bitboard::EMPTY);
                if cells == Bitboard::FULL {
                    break;
                }
            }
        }
        if L < 64 && mover.is_white() {
            for symmetry in Symmetry::ALL {
                cells |= symmetry.undo(changed[Self::turned(row, outer.len(), symmetry)]);
            }
        }
        let mut occupied = self.pawns;
        for (i, &piece) in outer.iter().enumerate() {
            let from = digit(row, i);
            if occupied.contains(from) {
                return Bitboard::EMPTY;
            }
            occupied.add(from);
            if piece.color == mover {
                for to in attacks::attacks(from, piece, Bitboard::EMPTY) {
                    cells |= changed[row ^ (from as usize ^ to as usize) << (6 * i)];
                }
            }
        }
        cells & !occupied
    }

    /// The positions of `cell` from which `mover` has a move into `target`. Only those in `wanted` are sure to be found.
    #[inline(always)]
    pub fn reaching(&self, mover: Color, cell: usize, target: &[Cell<L>], wanted: &Cell<L>) -> Cell<L> {
        let mut reach = if mover.is_white() { self.white_king(cell, target) } else { black_king(&target[cell]) };
        let occupied = (0..self.pieces.len()).fold(self.pawns, |occupied, i| occupied.with(digit(cell, i)));
        for (i, piece) in self.pieces.iter().enumerate().filter(|(_, piece)| piece.color == mover) {
            let (from, stride) = (digit(cell, i) as usize, 1 << (6 * i));
            // Every `stride` cells, this piece stands one square on and the others stay.
            let moved = &target[cell - from * stride..][..63 * stride + 1];
            for ray in &RAYS[from][steps(piece.role)] {
                // Black often finds a way out of every position early. White seldom wins them all.
                if mover.is_black() && (0..L).fold(0, |left, lane| left | wanted[lane] & !reach[lane]) == 0 {
                    return reach;
                }
                let mut to = ray.stop(occupied);
                if to == from {
                    continue;
                }
                // From the far end back: a king on a square hides all that lies beyond it.
                let mut beyond = moved[to * stride];
                to = to.wrapping_sub(ray.offset as usize);
                while to != from {
                    let (arrival, clear) = (&moved[to * stride], &Self::CLEAR[to]);
                    for lane in 0..L {
                        beyond[lane] = arrival[lane] | beyond[lane] & clear[lane];
                    }
                    to = to.wrapping_sub(ray.offset as usize);
                }
                for lane in 0..L {
                    reach[lane] |= beyond[lane];
                }
            }
        }
        for square in occupied {
            for (word, clear) in reach.iter_mut().zip(&Self::CLEAR[square as usize]) {
                *word &= clear;
            }
        }
        reach
    }

    /// White's king moves between lanes and, on leaving the triangle, into a mirrored cell.
    #[inline(always)]
    fn white_king(&self, cell: usize, target: &[Cell<L>]) -> Cell<L> {
        // A board of words with an empty border, so that every square has eight neighbours.
        let padded = |square: usize| 11 + square + square / 8 * 2;
        let mut board = [0; 100];
        for lane in 0..L {
            board[padded(lane_square::<L>(lane))] = target[cell][lane];
        }
        if L < 64 {
            // The squares just outside the triangle. Written out, each one's symmetry is a constant.
            macro_rules! fill {
                ($($square:literal)*) => {$(
                    let symmetry = const { Symmetry::folding($square) };
                    let mirrored = &target[Self::turned(cell, self.pieces.len(), symmetry)];
                    board[padded($square)] = symmetry.undo(mirrored[triangle_lane(symmetry.index($square))]);
                )*};
            }
            fill!(4 12 20 28 36 35 34 26 25 17 16 8);
        }
        let mut reach = [0; L];
        for (lane, word) in reach.iter_mut().enumerate() {
            let at = padded(lane_square::<L>(lane));
            for offset in [1, 9, 10, 11] {
                *word |= board[at - offset] | board[at + offset];
            }
        }
        reach
    }
}

/// Black's king moves within each word.
#[inline(always)]
fn black_king<const L: usize>(target: &Cell<L>) -> Cell<L> {
    const FILE_A: u64 = 0x0101_0101_0101_0101;
    let mut reach = *target;
    for word in &mut reach {
        let beside = (*word & !FILE_A) >> 1 | *word << 1 & !FILE_A;
        let rank = beside | *word;
        *word = beside | rank << 8 | rank >> 8;
    }
    reach
}
