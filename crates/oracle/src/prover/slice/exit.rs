//! The moves that leave a slice: captures and pawn moves.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, ByColor, Color, Rank, Square, attacks};
use torres_tablebase::internals::black_king_stuck;

use super::{
    grid::Grid,
    men::{MOST_PIECES, Man, Range, Slice, Squares},
    plane::Plane,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mover {
    King,
    Piece(u8),
    Pawn(Square),
}

/// A capture or a pawn move, which some positions of a slice have.
#[derive(Clone, Copy)]
pub struct Change {
    pub side: Color,
    mover: Mover,
    /// `None` where it takes a piece that moves, wherever that stands.
    to: Option<Square>,
    /// The piece that it takes.
    victim: Option<u8>,
    /// The pawn that it takes.
    taken: Option<Square>,
    /// The square that a double step passes.
    passed: Option<Square>,
}

impl Change {
    /// Calls `each` for all of one side's, but for captures en passant.
    pub fn all(slice: &Slice, side: Color, mut each: impl FnMut(Self)) {
        for square in slice.pawns[!side] {
            Self::captures(slice, side, Some(square), None, &mut each);
        }
        for victim in (0..slice.pieces.len()).filter(|&victim| slice.pieces[victim].piece.color != side) {
            Self::of_piece(slice, victim, &mut each);
        }
        for from in slice.pawns[side] {
            let change = Self { side, mover: Mover::Pawn(from), to: None, victim: None, taken: None, passed: None };
            let ahead =
                |square: Square| square.offset(side.fold_wb(8, -8)).filter(|&to| !slice.all_pawns().contains(to));
            let Some(step) = ahead(from).filter(|&to| !is_held(slice, to)) else { continue };
            each(Self { to: Some(step), ..change });
            if let Some(leap) =
                ahead(step).filter(|&to| from.rank() == side.relative_rank(Rank::Second) && !is_held(slice, to))
            {
                each(Self { to: Some(leap), passed: Some(step), ..change });
            }
        }
    }

    /// The captures of one piece.
    pub fn of_piece(slice: &Slice, victim: usize, each: &mut impl FnMut(Self)) {
        Self::captures(slice, !slice.pieces[victim].piece.color, None, Some(victim as u8), each);
    }

    fn captures(slice: &Slice, side: Color, taken: Option<Square>, victim: Option<u8>, each: &mut impl FnMut(Self)) {
        let squares = victim.map_or(Bitboard::from_iter(taken), |victim| squares_of(slice.pieces[usize::from(victim)]));
        let change = Self { side, mover: Mover::King, to: squares.single_square(), victim, taken, passed: None };
        each(change);
        for (index, &man) in slice.pieces.iter().enumerate().filter(|(_, man)| man.piece.color == side) {
            let reach = match man.range {
                Range::Only(square) => attacks::attacks(square, man.piece, slice.all_pawns()),
                _ => squares_of(man),
            };
            if reach.intersects(squares) {
                each(Self { mover: Mover::Piece(index as u8), ..change });
            }
        }
        for from in slice.pawns[side] {
            let others = if taken.is_some() { Bitboard::EMPTY } else { slice.all_pawns() };
            for to in attacks::pawn_attacks(side, from) & squares & !others {
                each(Self { mover: Mover::Pawn(from), to: Some(to), ..change });
            }
        }
    }

    /// The captures en passant that answer it.
    pub fn en_passant(self, slice: &Slice) -> impl Iterator<Item = Self> + use<> {
        let captors = self.passed.map_or(Bitboard::EMPTY, |passed| attacks::pawn_attacks(self.side, passed));
        let capture = move |from| Self {
            side: !self.side,
            mover: Mover::Pawn(from),
            to: self.passed,
            victim: None,
            taken: self.to,
            passed: None,
        };
        (captors & slice.pawns[!self.side]).into_iter().map(capture)
    }

    /// The pawn that moves, if it takes nothing.
    pub fn push(self) -> Option<Square> {
        match self.mover {
            Mover::Pawn(from) if self.victim.is_none() && self.taken.is_none() => Some(from),
            _ => None,
        }
    }

    pub fn is_by_pawn(self) -> bool {
        matches!(self.mover, Mover::Pawn(_))
    }

    pub fn takes_piece(self) -> bool {
        self.victim.is_some()
    }

    /// The square on which a pawn promotes.
    pub fn promotion(self) -> Option<Square> {
        self.to.filter(|&to| self.is_by_pawn() && Bitboard::BACKRANKS.contains(to))
    }

    /// The pawns and the pieces after it, each piece with the place that it had. A promoted pawn is gone. A piece that
    /// stood still and takes a mover may then be anywhere, so it moves from then on.
    pub fn play(self, slice: &Slice) -> (ByColor<Bitboard>, ArrayVec<(Man, Origin), MOST_PIECES>) {
        let mut pawns = slice.pawns;
        pawns[!self.side] &= !Bitboard::from_iter(self.taken);
        if let Mover::Pawn(from) = self.mover {
            pawns[self.side] = pawns[self.side].without(from) | Bitboard::from_iter(self.to) & !Bitboard::BACKRANKS;
        }
        let mut pieces = ArrayVec::new();
        for (index, &man) in (0..).zip(&slice.pieces).filter(|&(index, _)| Some(index) != self.victim) {
            if self.mover != Mover::Piece(index) {
                pieces.push((man, Origin::Piece(index)));
            } else if man.moves() {
                pieces.push((man, Origin::Arrival));
            } else {
                pieces.push((Man { range: self.to.map_or(Range::Board, Range::Only), ..man }, Origin::Arrival));
            }
        }
        (pawns, pieces)
    }

    /// The square that it ends on, and those that must be free of kings, if the pieces allow it.
    #[inline(always)]
    fn way(self, slice: &Slice, squares: &Squares, occupied: Bitboard) -> Option<(Square, Bitboard)> {
        let victim = self.victim.map(|victim| squares[usize::from(victim)]);
        let to = self.to.or(victim)?;
        match self.mover {
            Mover::King => Some((to, Bitboard::EMPTY)),
            Mover::Piece(index) => {
                let (from, piece) = (squares[usize::from(index)], slice.pieces[usize::from(index)].piece);
                attacks::attacks(from, piece, occupied).contains(to).then(|| (to, attacks::between(from, to)))
            }
            Mover::Pawn(_) if victim.is_some() => (victim == Some(to)).then_some((to, Bitboard::EMPTY)),
            Mover::Pawn(_) if self.taken == Some(to) => Some((to, Bitboard::EMPTY)),
            Mover::Pawn(_) => {
                let path = Bitboard::from_iter(self.passed);
                (!occupied.intersects(path.with(to))).then_some((to, path))
            }
        }
    }
}

fn squares_of(man: Man) -> Bitboard {
    match man.range {
        Range::Board => Bitboard::FULL,
        Range::Light => Bitboard::LIGHT_SQUARES,
        Range::Dark => Bitboard::DARK_SQUARES,
        Range::Only(square) => square.into(),
    }
}

/// Whether a piece that stands still is on the square.
fn is_held(slice: &Slice, square: Square) -> bool {
    slice.pieces.iter().any(|man| man.range == Range::Only(square))
}

/// Where a piece of the next slice stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Where this piece did.
    Piece(u8),
    /// On the square that the move ends on.
    Arrival,
}

/// Where an exit succeeds for the side that takes it.
#[derive(Clone, Copy)]
pub enum Worth<'a> {
    /// Where it leads into this plane.
    Plane(&'a Plane),
    /// Wherever it is legal.
    Always,
    Never,
}

pub struct Exit<'a> {
    pub change: Change,
    pub next: Slice,
    /// For each piece of `next`.
    pub origins: ArrayVec<Origin, MOST_PIECES>,
    pub worth: Worth<'a>,
    /// Exits of `next` that `worth` may not allow for. It fails where one of them succeeds.
    pub replies: Vec<Self>,
}

/// One grid of a slice.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub slice: &'a Slice,
    pub squares: Squares,
    pub occupied: Bitboard,
}

impl<'a> Place<'a> {
    #[inline(always)]
    pub fn new(slice: &'a Slice, squares: Squares) -> Self {
        Self { slice, squares, occupied: slice.occupied(&squares) }
    }
}

impl Exit<'_> {
    #[inline(always)]
    fn squares_after(&self, place: &Place<'_>, to: Square) -> Squares {
        let mut after = [to; MOST_PIECES];
        for (square, &origin) in after.iter_mut().zip(&self.origins) {
            if let Origin::Piece(index) = origin {
                *square = place.squares[usize::from(index)];
            }
        }
        after
    }

    /// Adds the placements from which it succeeds, if it has this `worth` and no replies. What it adds for an illegal
    /// position means nothing. `room` is scratch.
    #[inline(always)]
    pub fn add_as(&self, worth: Worth<'_>, place: &Place<'_>, room: &mut Grid, sum: &mut Grid) {
        let Some((to, path)) = self.change.way(place.slice, &place.squares, place.occupied) else { return };
        let (side, squares) = (self.change.side, self.squares_after(place, to));
        let reached = match worth {
            Worth::Never => None,
            Worth::Plane(plane) => plane.grid(self.next.number(&squares), room),
            Worth::Always => {
                room.set(&self.next.legal(&squares, !side));
                Some(&*room)
            }
        };
        match (reached, self.change.mover, side) {
            (None, ..) => {}
            (Some(reached), Mover::King, Color::White) => sum.add_white_step(reached, to),
            (Some(reached), Mover::King, Color::Black) => sum.add_black_step(reached, to),
            (Some(reached), ..) => sum.add_past(reached, path),
        }
    }

    /// Adds the placements from which it succeeds. With `favours_white`, any doubt goes White's way, and else Black's.
    #[inline(always)]
    pub fn add(&self, place: &Place<'_>, favours_white: bool, room: &mut Grid, sum: &mut Grid) {
        if self.replies.is_empty() {
            return self.add_as(self.worth, place, room, sum);
        }
        let Some((to, path)) = self.change.way(place.slice, &place.squares, place.occupied) else { return };
        let after = Place::new(&self.next, self.squares_after(place, to));
        let (mut succeeds, mut answered) = (Grid::EMPTY, Grid::EMPTY);
        self.add_as(self.worth, place, room, &mut succeeds);
        if favours_white && self.change.side.is_white() && self.change.passed.is_some() {
            succeeds.add_past(&self.forced_en_passant(&after), path);
        }
        for reply in &self.replies {
            reply.add_as(reply.worth, &after, room, &mut answered);
        }
        succeeds.remove(&answered);
        sum.add(&succeeds);
    }

    /// The placements that may be stalemate but for a capture en passant.
    fn forced_en_passant(&self, after: &Place<'_>) -> Grid {
        let (mut forced, mut room) = (Grid::EMPTY, Grid::EMPTY);
        for reply in &self.replies {
            reply.add_as(Worth::Always, after, &mut room, &mut forced);
        }
        forced.keep(&self.next.legal(&after.squares, Color::Black));
        forced.keep(&Grid(black_king_stuck(&self.next.legal(&after.squares, Color::White).0)));
        forced
    }
}
