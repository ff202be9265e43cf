//! Moves on whole rows: from which positions can a man move into a given set?
//!
//! Captures need no code here. An entry in which two men share a square stands for the position after one has taken
//! the other, and `captures` fills such entries from the smaller ending. What these functions find for an entry that
//! is no real position means nothing, and the caller masks it.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use crate::index::row::{self, EMPTY, Row, bits};

/// Steps in files and ranks: the rook's, then the bishop's.
const DIRECTIONS: [(i32, i32); 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

/// The squares on which a man of this kind is one move from `square`, on an empty board.
#[inline(always)]
pub fn reach(role: Role, square: usize) -> u64 {
    attacks::attacks(Square::new(square as u32 % 64), role.of(Color::White), Bitboard::EMPTY).0
}

/// The same, from any of `squares`.
#[inline(always)]
pub fn reach_of_all(role: Role, squares: u64) -> u64 {
    let mut all = 0;
    for square in bits(squares) {
        all |= reach(role, square);
        if all == !0 {
            break;
        }
    }
    all
}

/// Black's king moves within each word. These are the positions from which it cannot reach `target`.
#[inline(always)]
pub fn black_king_stuck(target: &Row) -> Row {
    const FILE_A: u64 = 0x0101_0101_0101_0101;
    let mut stuck = EMPTY;
    for i in 0..64 {
        let beside = (target[i] & !FILE_A) >> 1 | target[i] << 1 & !FILE_A;
        let rank = beside | target[i];
        stuck[i] = !(beside | rank << 8 | rank >> 8);
    }
    stuck
}

/// The first mover goes from word to word. `clear` has the positions in which nobody else is on its square.
#[inline(always)]
pub fn along_row(role: Role, target: &Row, clear: &Row, found: &mut Row) {
    match role {
        Role::King => {
            let mut rank = beside::<1>(target);
            row::or(found, &rank);
            row::or(&mut rank, target);
            add_above_and_below::<1>(&rank, found);
        }
        Role::Knight => {
            add_above_and_below::<2>(&beside::<1>(target), found);
            add_above_and_below::<1>(&beside::<2>(target), found);
        }
        _ => {}
    }
    if matches!(role, Role::Rook | Role::Queen) {
        slide_on_ranks(target, clear, found);
        slide::<0, 1>(target, clear, found);
        slide::<0, -1>(target, clear, found);
    }
    if matches!(role, Role::Bishop | Role::Queen) {
        slide::<1, 1>(target, clear, found);
        slide::<-1, 1>(target, clear, found);
        slide::<1, -1>(target, clear, found);
        slide::<-1, -1>(target, clear, found);
    }
}

/// The words of a rank as seen from `files` to their left, with zeros for those off the board.
#[inline(always)]
fn shifted(rank: &[u64; 8], files: i32) -> [u64; 8] {
    let mut seen = [0; 8];
    for file in 0..8 {
        if (0..8).contains(&(file + files)) {
            seen[file as usize] = rank[(file + files) as usize];
        }
    }
    seen
}

/// For each word, the union of those this many files to its left and right.
#[inline(always)]
fn beside<const FILES: usize>(row: &Row) -> Row {
    let inside = const {
        let (mut inside, mut square) = ([EMPTY; 2], 0);
        while square < 64 {
            inside[0][square] = if square % 8 >= FILES { !0 } else { 0 };
            inside[1][square] = if square % 8 + FILES < 8 { !0 } else { 0 };
            square += 1;
        }
        inside
    };
    let mut sum = EMPTY;
    for square in 0..4 {
        sum[square] = row[square + FILES] | if square >= FILES { row[square - FILES] } else { 0 };
        sum[63 - square] = row[63 - square - FILES] | if square >= FILES { row[63 - square + FILES] } else { 0 };
    }
    for square in 4..60 {
        sum[square] = row[square - FILES] & inside[0][square] | row[square + FILES] & inside[1][square];
    }
    sum
}

/// Adds to each word those this many ranks above and below it.
#[inline(always)]
fn add_above_and_below<const RANKS: usize>(row: &Row, sum: &mut Row) {
    for square in 0..64 - 8 * RANKS {
        sum[square] |= row[square + 8 * RANKS];
    }
    for square in 8 * RANKS..64 {
        sum[square] |= row[square - 8 * RANKS];
    }
}

/// From the far edge back, so that each square inherits what lies beyond the next one.
#[inline(always)]
fn slide<const FILES: i32, const RANKS: i32>(target: &Row, clear: &Row, found: &mut Row) {
    let mut beyond = [0; 8];
    for i in 0..8 {
        let first = 8 * if RANKS > 0 { 7 - i } else { i };
        let seen = shifted(&beyond, FILES);
        for file in 0..8 {
            found[first + file] |= seen[file];
            beyond[file] = target[first + file] | seen[file] & clear[first + file];
        }
    }
}

#[inline(always)]
fn slide_on_ranks(target: &Row, clear: &Row, found: &mut Row) {
    for first in (0..64).step_by(8) {
        let (mut left, mut right) = (0, 0);
        for i in 0..8 {
            let (west, east) = (first + i, first + 7 - i);
            found[west] |= left;
            found[east] |= right;
            left = target[west] | left & clear[west];
            right = target[east] | right & clear[east];
        }
    }
}

/// A whole rank, file or diagonal, in one direction.
#[derive(Clone, Copy)]
struct Line {
    squares: u64,
    first: u8,
    length: u8,
}

/// For each direction. Those that have fewer than 15 lines end with empty ones.
static LINES: [[Line; 15]; 8] = {
    let mut lines = [[Line { squares: 0, first: 0, length: 0 }; 15]; 8];
    let mut direction = 0;
    while direction < 8 {
        let ((files, ranks), mut count, mut first) = (DIRECTIONS[direction], 0, 0);
        while first < 64 {
            let (mut file, mut rank) = (first % 8, first / 8);
            if ((file - files) | (rank - ranks)) & !7 != 0 {
                let line = &mut lines[direction][count];
                line.first = first as u8;
                while (file | rank) & !7 == 0 {
                    (line.squares, line.length) = (line.squares | 1 << (8 * rank + file), line.length + 1);
                    (file, rank) = (file + files, rank + ranks);
                }
                count += 1;
            }
            first += 1;
        }
        direction += 1;
    }
    lines
};

/// The 64 rows that differ only in the square of one man, who moves from one to another.
pub trait Rows {
    /// The positions that the man may move into on this square.
    fn target(&self, square: usize) -> &Row;
    /// Receives positions with the man on this square from which it can.
    fn found(&mut self, square: usize, positions: &Row);
}

/// Moves a man across `rows`, from the squares in `wanted` to those in `filled`. The men who stand on the same squares
/// in all the rows are the `blockers`.
#[inline(always)]
pub fn across_rows(role: Role, wanted: u64, filled: u64, blockers: u64, rows: &mut impl Rows) {
    if wanted == 0 || filled == 0 {
        return;
    }
    let directions = match role {
        Role::Rook => 0..4,
        Role::Bishop => 4..8,
        Role::Queen => 0..8,
        _ => {
            for from in bits(wanted & reach_of_all(role, filled)) {
                let mut sum = EMPTY;
                for to in bits(reach(role, from) & filled) {
                    row::or(&mut sum, rows.target(to));
                }
                rows.found(from, &sum);
            }
            return;
        }
    };
    for direction in directions {
        let offset = DIRECTIONS[direction].0 + 8 * DIRECTIONS[direction].1;
        for line in LINES[direction].iter().filter(|line| line.squares & filled != 0 && line.squares & wanted != 0) {
            slide_across(*line, offset, wanted & line.squares, filled, blockers, rows);
        }
    }
}

/// Walks a line, carrying the targets that a slider further on can reach.
#[inline(always)]
fn slide_across(line: Line, offset: i32, mut wanted: u64, filled: u64, blockers: u64, rows: &mut impl Rows) {
    let (mut beyond, mut sees_any) = (EMPTY, false);
    for i in 0..i32::from(line.length) {
        let square = (i32::from(line.first) + i * offset) as usize % 64;
        let bit = 1 << square;
        if sees_any && wanted & bit != 0 {
            rows.found(square, &beyond);
        }
        wanted &= !bit;
        if wanted == 0 {
            return;
        }
        let target = if filled & bit != 0 { rows.target(square) } else { &EMPTY };
        if sees_any && blockers & bit == 0 {
            // Black's king blocks in one bit of each word, and the first mover in one whole word.
            for word in 0..64 {
                beyond[word] = target[word] | beyond[word] & !bit;
            }
            beyond[square] = target[square];
        } else {
            sees_any = filled & bit != 0;
            if sees_any {
                row::copy(&mut beyond, target);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Single(Row, usize, Vec<Row>);

    impl Rows for Single {
        fn target(&self, square: usize) -> &Row {
            assert_eq!(square, self.1);
            &self.0
        }

        fn found(&mut self, square: usize, positions: &Row) {
            row::or(&mut self.2[square], positions);
        }
    }

    #[test]
    fn men_move_as_shakmaty_says_along_and_across_rows() {
        let mut rng = fastrand::Rng::with_seed(6);
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King].repeat(200) {
            let mut squares: Vec<usize> = (0..64).collect();
            rng.shuffle(&mut squares);
            let [to, king, runner, blocker] = [0, 1, 2, 3].map(|i| squares[i]);
            let occupied = 1 << king | 1 << runner | 1 << blocker;
            let due = attacks::attacks(Square::new(to as u32), role.of(Color::White), Bitboard(occupied)).0 & !occupied;
            let has_king = |words: &mut dyn Iterator<Item = u64>| {
                words.enumerate().fold(0, |set, (square, word)| set | (word >> king & 1) << square) & !occupied
            };

            let (mut target, mut found) = (EMPTY, EMPTY);
            target[to] = 1 << king;
            along_row(role, &target, &row::clear_of(1 << runner | 1 << blocker), &mut found);
            assert_eq!(has_king(&mut found.into_iter()), due, "{role:?} along");

            let mut rows = Single(EMPTY, to, vec![EMPTY; 64]);
            rows.0[runner] = 1 << king;
            across_rows(role, !0, 1 << to, 1 << blocker, &mut rows);
            assert_eq!(has_king(&mut rows.2.iter().map(|row| row[runner])), due, "{role:?} across");
        }
    }
}
