//! Pawn structures, seen by the side whose claim is being proven. That side is "us", and plays up the board.

use std::ops::Not;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Chess, Color, Piece, Rank, Setup, Square, attacks};
use torres_rules::from_setup;

use super::grid::{Grid, around};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    Win,
    /// Not to lose.
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Us,
    Them,
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Us { Self::Them } else { Self::Us }
    }
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Us, Self::Them];

    pub fn color(self) -> Color {
        Color::from_white(self == Self::Us)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Structure {
    pub ours: Bitboard,
    pub theirs: Bitboard,
}

/// A pawn's move that no other pawn obstructs.
#[derive(Clone, Copy)]
pub struct PawnMove {
    pub from: Square,
    pub to: Square,
    /// The squares that it needs empty.
    pub path: Bitboard,
    /// What is left. A promoted pawn is gone from it.
    pub next: Structure,
}

impl PawnMove {
    pub fn is_promotion(&self) -> bool {
        Bitboard::BACKRANKS.contains(self.to)
    }
}

impl Structure {
    /// With White as us.
    pub fn of(board: &Board) -> Self {
        Self { ours: board.pawns() & board.white(), theirs: board.pawns() & board.black() }
    }

    /// With our king and theirs, and perhaps a piece.
    pub fn position(self, kings: [Square; 2], piece: Option<(Square, Piece)>, turn: Side) -> Option<Chess> {
        let mut board = Board::from_iter(piece);
        for side in Side::BOTH {
            board.set_piece_at(kings[side as usize], side.color().king());
            board.extend(self.pawns(side).into_iter().map(|square| (square, side.color().pawn())));
        }
        from_setup(Setup { board, turn: turn.color(), ..Setup::empty() })
    }

    pub fn pawns(self, side: Side) -> Bitboard {
        if side == Side::Us { self.ours } else { self.theirs }
    }

    pub fn all(self) -> Bitboard {
        self.ours | self.theirs
    }

    pub fn without(self, square: Square) -> Self {
        Self { ours: self.ours.without(square), theirs: self.theirs.without(square) }
    }

    fn moved(self, side: Side, from: Square, to: Square) -> Self {
        let (rest, pawn) = (self.without(from).without(to), Bitboard::from(to) & !Bitboard::BACKRANKS);
        if side == Side::Us {
            Self { ours: rest.ours | pawn, ..rest }
        } else {
            Self { theirs: rest.theirs | pawn, ..rest }
        }
    }

    pub fn attacks(self, side: Side) -> Bitboard {
        let mut attacked = Bitboard::EMPTY;
        for pawn in self.pawns(side) {
            attacked |= attacks::pawn_attacks(side.color(), pawn);
        }
        attacked
    }

    /// The placements that are legal with `side` to move.
    pub fn legal(self, side: Side) -> Grid {
        let (mut ours, mut theirs) = (!self.all(), !self.all());
        *(if side == Side::Us { &mut theirs } else { &mut ours }) &= !self.attacks(side);
        let row = |king: Square| theirs & !around(king.into()).with(king);
        Grid::from_fn(|king| if ours.contains(king) { row(king) } else { Bitboard::EMPTY })
    }

    /// The placements in which `side` is in check.
    pub fn checked(self, side: Side) -> Grid {
        match side {
            Side::Us => Grid::product(self.attacks(Side::Them), Bitboard::FULL),
            Side::Them => Grid::product(Bitboard::FULL, self.attacks(Side::Us)),
        }
    }

    pub fn moves(self, side: Side) -> ArrayVec<PawnMove, 32> {
        let (mut moves, forward) = (ArrayVec::new(), if side == Side::Us { 8 } else { -8 });
        for from in self.pawns(side) {
            for to in attacks::pawn_attacks(side.color(), from) & self.pawns(!side) {
                moves.push(PawnMove { from, to, path: to.into(), next: self.moved(side, from, to) });
            }
            let (mut to, mut path) = (from, Bitboard::EMPTY);
            for _ in 0..if side.color().relative_rank(from.rank()) == Rank::Second { 2 } else { 1 } {
                let Some(ahead) = to.offset(forward).filter(|&ahead| !self.all().contains(ahead)) else { break };
                (to, path) = (ahead, path.with(ahead));
                moves.push(PawnMove { from, to, path, next: self.moved(side, from, to) });
            }
        }
        moves
    }

    /// Our passed pawns that no other is ahead of.
    pub fn runners(self) -> Bitboard {
        let mut barred = self.theirs.shift(-8) | self.attacks(Side::Them);
        for ranks in [1, 2, 4] {
            barred |= barred.shift(-8 * ranks);
        }
        let passed = self.ours & !barred;
        passed.last().map_or(passed, |foremost| passed & Bitboard::from_rank(foremost.rank()))
    }
}

/// White's and Black's.
pub fn kings(board: &Board) -> [Square; 2] {
    let kings = torres_rules::kings(board);
    [kings.white, kings.black]
}

/// What each capture en passant would leave, after `side` has made this move.
pub fn en_passant(side: Side, push: &PawnMove) -> ArrayVec<Structure, 2> {
    let Some(passed) = push.path.without(push.to).first() else { return ArrayVec::new() };
    let captors = attacks::pawn_attacks(side.color(), passed) & push.next.pawns(!side);
    captors.into_iter().map(|captor| push.next.without(push.to).moved(!side, captor, passed)).collect()
}
