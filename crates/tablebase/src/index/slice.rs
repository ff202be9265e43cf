//! The slice: the unit that is solved, cached and evicted.
//!
//! It holds White's wins for one set of men and one arrangement of the pawns. Its *movers* are the pieces, Black's
//! first, and then White's king. A word's number has six bits for each mover's square, the first mover lowest. So the
//! first mover runs along a row, the second along the 64 rows of a *block*, and a third piece along the 64 blocks of
//! a *lane*. With two pieces or more each square of White's king has a lane of its own; without pawns those are
//! folded onto ten.

use std::fmt;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Piece, Role, Square};

use super::{
    material::{Material, OTHERS},
    placement::{Man, Placement},
    row::{EMPTY, Row},
    symmetry::{Symmetry, TRIANGLE, triangle_lane},
};

/// The order of the men. The piece that moves between blocks costs the most, so it is White's weakest.
const ORDER: [Piece; 11] = {
    const fn of(role: Role, color: Color) -> Piece {
        Piece { color, role }
    }
    use {Color::*, Role::*};
    [
        of(Queen, Black),
        of(Rook, Black),
        of(Bishop, Black),
        of(Knight, Black),
        of(Queen, White),
        of(Rook, White),
        of(Bishop, White),
        of(Knight, White),
        of(King, White),
        of(Pawn, White),
        of(Pawn, Black),
    ]
};
const CODE_BITS: u32 = 10;
const FILE_IN_CODE: u16 = 0o70;

fn order(piece: Piece) -> u16 {
    match piece.role {
        Role::King => 8,
        Role::Pawn => piece.color.fold_wb(9, 10),
        role => piece.color.fold_wb(4, 0) + 5 - role as u16,
    }
}

/// Never zero. Pawns sort by file before rank, so that no step forward changes their order by file.
fn code(man: Man) -> u16 {
    let square = if man.is_pawn() { man.square.flip_diagonal() as u16 } else { 0 };
    (order(man.piece) + 1) << 6 | square
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slice {
    /// The [`code`] of each man, the first lowest.
    codes: u64,
    pieces: u8,
    is_folded: bool,
}

/// Where a placement lies.
#[derive(Clone, Copy)]
pub struct Location {
    pub slice: Slice,
    /// Takes the placement to the one that is stored.
    pub symmetry: Symmetry,
    pub word: usize,
}

impl Placement {
    /// The place of one of the men in its slice's order.
    #[inline]
    pub fn rank_of(&self, man: usize) -> usize {
        let key = |i: usize| (order(self.men[i].piece), i);
        (0..self.men.len()).filter(|&other| key(other) < key(man)).count()
    }

    #[inline]
    pub fn locate(&self) -> Location {
        self.locate_in(true)
    }

    /// With `folds` unset, in a slice that has a lane for every square of White's king, for when symmetry is broken.
    #[inline]
    pub fn locate_in(&self, folds: bool) -> Location {
        let pawns = self.men.iter().filter(|man| man.is_pawn()).count();
        let pieces = self.men.len() - 1 - pawns;
        let is_folded = folds && pawns == 0 && pieces >= 2;
        let mut symmetry = if is_folded { Symmetry::folding(self.king().into()) } else { Symmetry::IDENTITY };
        if pawns > 0 && self.pawn_files(Symmetry::MIRROR_FILES) < self.pawn_files(Symmetry::IDENTITY) {
            symmetry = Symmetry::MIRROR_FILES;
        }
        // Each man's code, then its place in `men`, which keeps like pieces in order, then its square.
        let mut sorted = [u32::MAX; OTHERS + 1];
        for (i, man) in self.men.iter().enumerate() {
            let square = symmetry.square(man.square);
            sorted[i] = u32::from(code(Man { square, ..*man })) << 8 | (i as u32) << 6 | square as u32;
        }
        sorted.sort_unstable();
        if pieces == 3 && sorted[1] >> 8 == sorted[2] >> 8 && sorted[1] % 64 > sorted[2] % 64 {
            sorted.swap(1, 2);
        }
        let (mut codes, mut word) = (0, 0);
        for (i, &key) in sorted[..self.men.len()].iter().enumerate() {
            codes |= u64::from(key >> 8) << (CODE_BITS * i as u32);
            let square = key as u8 % 64;
            if i <= pieces {
                word |= if i == pieces && is_folded { triangle_lane(square) } else { square.into() } << (6 * i);
            }
        }
        Location { slice: Slice { codes, pieces: pieces as u8, is_folded }, symmetry, word }
    }

    fn pawn_files(&self, symmetry: Symmetry) -> [u16; OTHERS + 1] {
        let mut files = [0; OTHERS + 1];
        for (file, man) in files.iter_mut().zip(&self.men).filter(|(_, man)| man.is_pawn()) {
            *file = order(man.piece) << 6 | code(Man { square: symmetry.square(man.square), ..*man }) & FILE_IN_CODE;
        }
        files.sort_unstable();
        files
    }
}

impl Slice {
    /// Every slice of White's wins in an ending.
    pub fn all_of(ending: &Material) -> Vec<Self> {
        let men = ending.others().iter().copied().chain([Color::White.king()]);
        let mut placements = vec![Placement { men: men.map(|piece| Man { piece, square: Square::A1 }).collect() }];
        for pawn in (0..ending.others().len()).filter(|&i| ending.others()[i].role == Role::Pawn) {
            for mut placement in std::mem::take(&mut placements) {
                for square in !(Bitboard::BACKRANKS | placement.without(pawn).occupied()) {
                    placement.men[pawn].square = square;
                    placements.push(placement.clone());
                }
            }
        }
        let mut slices: Vec<Self> = placements.iter().map(|placement| placement.locate().slice).collect();
        slices.sort_unstable();
        slices.dedup();
        slices
    }

    pub fn is_folded(self) -> bool {
        self.is_folded
    }

    /// The movers, whose squares mean nothing, and then the pawns.
    #[inline]
    pub fn men(self) -> ArrayVec<Man, { OTHERS + 1 }> {
        let (mut men, mut codes) = (ArrayVec::new(), self.codes);
        while codes != 0 {
            let square = Square::new(codes as u32 % 64).flip_diagonal();
            men.push(Man { piece: ORDER[(codes as usize >> 6) % 16 - 1], square });
            codes >>= CODE_BITS;
        }
        men
    }

    /// Both kings included.
    pub fn men_count(self) -> usize {
        (self.codes.ilog2() / CODE_BITS) as usize + 2
    }

    pub fn pawns(self) -> impl Iterator<Item = Man> {
        self.men().into_iter().filter(|man| man.is_pawn())
    }

    /// Without the kings.
    pub fn pieces(self) -> usize {
        self.pieces.into()
    }

    pub fn material(self) -> Material {
        Material::new(self.men().into_iter().map(|man| man.piece).filter(|piece| piece.role != Role::King))
    }

    /// Whether White has more than a king. If not it wins nothing, and there is no table.
    pub fn has_wins(self) -> bool {
        self.men().iter().filter(|man| man.piece.color.is_white()).count() > 1
    }

    /// Whether the second and third movers are like pieces. The second is then always the one on the lower square, so
    /// a block has only the rows below its own number.
    pub fn has_twins(self) -> bool {
        let code = |i: u32| self.codes >> (CODE_BITS * i) & ((1 << CODE_BITS) - 1);
        self.pieces == 3 && code(1) == code(2)
    }

    pub fn lanes(self) -> usize {
        match self.pieces {
            0 | 1 => 1,
            _ if self.is_folded => TRIANGLE.len(),
            _ => 64,
        }
    }

    pub fn blocks_in_lane(self) -> usize {
        if self.pieces == 3 { 64 } else { 1 }
    }

    pub fn rows_in_block(self) -> usize {
        if self.pieces == 0 { 1 } else { 64 }
    }

    pub fn rows(self) -> usize {
        self.lanes() * self.blocks_in_lane() * self.rows_in_block()
    }

    /// The inverse of [`Placement::locate`], with the men in the slice's order.
    #[inline]
    pub fn placement(self, word: usize) -> Placement {
        let mut men = self.men();
        for (i, man) in men[..=self.pieces()].iter_mut().enumerate() {
            let digit = word >> (6 * i) & 63;
            man.square =
                Square::new(if self.is_folded && i == self.pieces() { TRIANGLE[digit].into() } else { digit as u32 });
        }
        Placement { men }
    }

    /// The legal positions of a row. It has none if its twins are in the order that is not stored.
    pub fn legal_row(self, row: usize, turn: Color) -> Row {
        let is_stored = !self.has_twins() || row % 64 < row / 64 % 64;
        if is_stored { self.placement(64 * row).legal_row(0, turn) } else { EMPTY }
    }

    /// How many positions on the board an entry of this lane stands for.
    pub fn images(self, lane: usize) -> u64 {
        if self.is_folded {
            // A king on the diagonal has both twins in the table, so each stands for half as many.
            return if TRIANGLE[lane].is_multiple_of(9) { 4 } else { 8 };
        }
        let placement = self.placement(0);
        if placement.pawn_files(Symmetry::MIRROR_FILES) == placement.pawn_files(Symmetry::IDENTITY) { 1 } else { 2 }
    }

    /// How many entries each position has, because like pieces can trade places.
    pub fn permutations(self) -> u64 {
        let (men, mut orders) = (self.men(), 1);
        for like in men[..self.pieces()].chunk_by(|a, b| a.piece == b.piece) {
            orders *= (1..=like.len() as u64).product::<u64>();
        }
        if self.has_twins() { orders / 2 } else { orders }
    }

    /// The ranks that the pawns have still to go. Each pawn move leads to a slice with fewer.
    pub fn ranks_left(self) -> u32 {
        self.pawns().map(|pawn| 7 - pawn.piece.color.relative_rank(pawn.square.rank()) as u32).sum()
    }
}

/// The ending, then the squares of White's pawns and Black's: `KPPvKP-a2b5h7`.
impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let squares: String = self.pawns().map(|pawn| pawn.square.to_string()).collect();
        write!(f, "{}{}{squares}", self.material(), if squares.is_empty() { "" } else { "-" })
    }
}

impl fmt::Debug for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mirror_images_and_like_pawns_share_a_slice() {
        let count = |name: &str| Slice::all_of(&name.parse().unwrap()).len();
        // Pawns on mirrored files, such as d and e, are not folded: 4 pairs of files with 36 pairs of ranks.
        assert_eq!([count("KRvKN"), count("KRPvKR"), count("KPvKP")], [1, 24, 48 * 47 / 2]);
        assert_eq!(count("KPPvK"), (48 * 47 / 2 + 4 * 36) / 2);
    }

    #[test]
    fn a_word_is_located_where_it_came_from_and_its_row_has_the_legal_positions() {
        let mut rng = fastrand::Rng::with_seed(2);
        for ending in (3..=5).flat_map(Material::all).filter(|ending| ending.to_string().matches('P').count() < 3) {
            let slice = rng.choice(Slice::all_of(&ending)).unwrap();
            for _ in 0..50 {
                let word = rng.usize(..64 * slice.rows());
                if slice.has_twins() && word / 64 % 64 > word / 4096 % 64 {
                    continue;
                }
                let mut placement = slice.placement(word);
                assert_eq!((placement.locate().slice, placement.locate().word), (slice, word));
                for turn in Color::ALL {
                    let row = placement.legal_row(0, turn);
                    for square in Square::ALL {
                        placement.men[0].square = square;
                        assert_eq!(row[square as usize], placement.legal(turn), "{placement:?}");
                    }
                }
            }
        }
    }
}
