//! The men of a slice, and how their squares number its grids.

use std::{cmp::Reverse, fmt};

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, ByColor, Color, Piece, Role, Square, attacks};
use torres_tablebase::internals::cast_from;

use super::grid::{APART, Grid};

/// The most pieces that move in a slice.
pub const MOST_MOVERS: usize = 3;
/// Besides those, the claiming side may have a queen that stands still, and either side a piece that has just promoted.
pub const MOST_PIECES: usize = MOST_MOVERS + 2;

/// The squares of a slice's pieces, in its order.
pub type Squares = [Square; MOST_PIECES];

/// The squares that a piece takes in a slice.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Range {
    Board,
    Light,
    Dark,
    Only(Square),
}

/// A piece other than a king.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Man {
    pub piece: Piece,
    pub range: Range,
}

impl Man {
    /// A piece that is free to move from this square.
    pub fn free(piece: Piece, square: Square) -> Self {
        let colour = if square.is_light() { Range::Light } else { Range::Dark };
        Self { piece, range: if piece.role == Role::Bishop { colour } else { Range::Board } }
    }

    #[inline(always)]
    pub fn moves(self) -> bool {
        !matches!(self.range, Range::Only(_))
    }

    /// How many bits its square takes in the number of a grid.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self.range {
            Range::Board => 6,
            Range::Light | Range::Dark => 5,
            Range::Only(_) => 0,
        }
    }

    #[inline(always)]
    pub fn digit(self, square: Square) -> usize {
        square as usize >> (6 - self.bits())
    }

    #[inline(always)]
    pub fn square(self, digit: usize) -> Square {
        let on_colour = |light: usize| 2 * digit + ((digit >> 2) + light) % 2;
        match self.range {
            Range::Board => Square::new(digit as u32 % 64),
            Range::Light => Square::new(on_colour(1) as u32 % 64),
            Range::Dark => Square::new(on_colour(0) as u32 % 64),
            Range::Only(square) => square,
        }
    }
}

/// A grid's number has a digit for each piece, the first lowest. The pieces that move come first, and among them those
/// of the side that has more, so that most moves lead to a grid nearby.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Slice {
    pub pawns: ByColor<Bitboard>,
    pub pieces: ArrayVec<Man, MOST_PIECES>,
}

/// One position of a slice.
#[derive(Clone, Copy)]
pub struct Point {
    pub grid: usize,
    /// White's and Black's.
    pub kings: [Square; 2],
    pub turn: Color,
}

impl Slice {
    /// Puts the pieces in order, and returns what came with each in that order too.
    pub fn new<T: Copy>(
        pawns: ByColor<Bitboard>,
        mut pieces: ArrayVec<(Man, T), MOST_PIECES>,
    ) -> (Self, ArrayVec<T, MOST_PIECES>) {
        if pieces.len() > 1 {
            let movers = |color| pieces.iter().filter(|(man, _)| man.moves() && man.piece.color == color).count();
            let fewer = Color::from_white(movers(Color::White) < movers(Color::Black));
            pieces.sort_by_key(|(man, _)| (!man.moves(), man.piece.color == fewer, Reverse(man.piece.role), man.range));
        }
        let slice = Self { pawns, pieces: pieces.iter().map(|&(man, _)| man).collect() };
        (slice, pieces.iter().map(|&(_, tag)| tag).collect())
    }

    /// The slice and the point of a board on which every piece moves, but for one that is `still`. `None` if too many do.
    pub fn locate(board: &Board, turn: Color, still: Option<Square>) -> Option<(Self, Point)> {
        let squares = board.occupied() & !board.pawns() & !board.kings();
        if squares.count() > MOST_MOVERS + usize::from(still.is_some()) {
            return None;
        }
        let mut pieces = ArrayVec::new();
        for square in squares {
            let piece = board.piece_at(square)?;
            let man = if still == Some(square) {
                Man { piece, range: Range::Only(square) }
            } else {
                Man::free(piece, square)
            };
            pieces.push((man, square));
        }
        let (slice, squares) = Self::new(ByColor::new_with(|color| board.by_piece(color.pawn())), pieces);
        let kings = [board.king_of(Color::White)?, board.king_of(Color::Black)?];
        let point = Point { grid: slice.number(&squares), kings, turn };
        Some((slice, point))
    }

    /// Kings included.
    pub fn men(&self) -> usize {
        2 + self.all_pawns().count() + self.pieces.len()
    }

    pub fn movers(&self) -> usize {
        self.pieces.iter().filter(|man| man.moves()).count()
    }

    pub fn pieces_of(&self, color: Color) -> usize {
        self.pieces.iter().filter(|man| man.piece.color == color).count()
    }

    /// The square of a piece of this side that stands still.
    #[inline(always)]
    pub fn still_piece(&self, color: Color) -> Option<Square> {
        self.pieces.iter().find(|man| man.piece.color == color && !man.moves()).map(|man| man.square(0))
    }

    /// Whether White has more than a king.
    pub fn has_wins(&self) -> bool {
        self.pawns.white.any() || self.pieces_of(Color::White) > 0
    }

    #[inline(always)]
    pub fn all_pawns(&self) -> Bitboard {
        self.pawns.white | self.pawns.black
    }

    pub fn grids(&self) -> usize {
        1 << self.shift(self.pieces.len())
    }

    /// Where a piece's digit starts in the number of a grid.
    #[inline(always)]
    pub fn shift(&self, piece: usize) -> u32 {
        self.pieces.iter().take(piece).map(|man| man.bits()).sum()
    }

    #[inline(always)]
    pub fn number(&self, squares: &[Square]) -> usize {
        let mut number = 0;
        for (man, &square) in self.pieces.iter().zip(squares).rev() {
            number = number << man.bits() | man.digit(square);
        }
        number
    }

    #[inline(always)]
    pub fn squares(&self, mut number: usize) -> Squares {
        let mut squares = [Square::A1; MOST_PIECES];
        for (man, square) in self.pieces.iter().zip(&mut squares) {
            *square = man.square(number & ((1 << man.bits()) - 1));
            number >>= man.bits();
        }
        squares
    }

    /// By all but the kings.
    #[inline(always)]
    pub fn occupied(&self, squares: &Squares) -> Bitboard {
        self.all_pawns() | squares[..self.pieces.len()].iter().copied().collect::<Bitboard>()
    }

    /// Whether each man has a square to itself.
    #[inline(always)]
    pub fn is_real(&self, squares: &Squares) -> bool {
        self.occupied(squares).count() + 2 == self.men()
    }

    /// The placements of the kings that are legal with `turn` to move.
    #[inline(always)]
    pub fn legal(&self, squares: &Squares, turn: Color) -> Grid {
        let (occupied, by_pawns) = (self.occupied(squares), pawn_attacks(turn, self.pawns[turn]));
        let barred = turn.fold_wb([occupied, occupied | by_pawns], [occupied | by_pawns, occupied]);
        let mut legal = Grid::EMPTY;
        for white in 0..64 {
            legal.0[white] = APART.0[white] & !barred[1].0;
        }
        for white in barred[0] {
            legal.0[white as usize] = 0;
        }
        for (man, &square) in self.pieces.iter().zip(squares) {
            if man.piece.color != turn {
                continue;
            }
            let attacked = attacks::attacks(square, man.piece, occupied);
            if turn.is_white() {
                for (word, hidden) in legal.0.iter_mut().zip(cast_from(man.piece.role, square)) {
                    *word &= !attacked.0 | hidden;
                }
            } else {
                for white in attacked {
                    legal.0[white as usize] &= attacks::between(square, white).0;
                }
            }
        }
        legal
    }

    /// The passed pawns of one side that no other is ahead of.
    pub fn runners(&self, color: Color) -> Bitboard {
        let upwards = |squares: Bitboard| color.fold_wb(squares, squares.flip_vertical());
        let mut barred = upwards(self.pawns[!color]).shift(-8) | upwards(pawn_attacks(!color, self.pawns[!color]));
        for ranks in [1, 2, 4] {
            barred |= barred.shift(-8 * ranks);
        }
        let passed = upwards(self.pawns[color]) & !barred;
        upwards(passed.last().map_or(passed, |foremost| passed & Bitboard::from_rank(foremost.rank())))
    }
}

#[inline(always)]
fn pawn_attacks(color: Color, pawns: Bitboard) -> Bitboard {
    const FILE_A: u64 = 0x0101_0101_0101_0101;
    let beside = (pawns.0 & !FILE_A) >> 1 | pawns.0 << 1 & !FILE_A;
    Bitboard(color.fold_wb(beside << 8, beside >> 8))
}

/// Each side's men, as in `KRPh2Pa5vKBlPh7`: a bishop has `l` for light squares or `k` for dark,
/// and a piece that stands still its square.
impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for color in Color::ALL {
            f.write_str(color.fold_wb("K", "vK"))?;
            for man in self.pieces.iter().filter(|man| man.piece.color == color) {
                write!(f, "{}", man.piece.role.upper_char())?;
                match man.range {
                    Range::Board => {}
                    Range::Light => f.write_str("l")?,
                    Range::Dark => f.write_str("k")?,
                    Range::Only(square) => write!(f, "@{square}")?,
                }
            }
            self.pawns[color].into_iter().try_for_each(|pawn| write!(f, "P{pawn}"))?;
        }
        Ok(())
    }
}
