//! The moves that leave a pawn structure, and how their worth follows from what they lead to.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Rank, Square};

use super::{
    grid::{Grid, around},
    structure::{Goal, Side, Structure, en_passant},
};

/// A set of positions that differ only in where the kings stand.
#[derive(Clone, Copy)]
pub enum Target {
    /// With this side to move.
    Pawns(Structure, Side),
    Promoted(Promotion),
}

impl Target {
    pub fn structure(self) -> Structure {
        match self {
            Self::Pawns(structure, _) => structure,
            Self::Promoted(promotion) => promotion.rest,
        }
    }

    /// As the opponent sees it.
    pub fn mirrored(self) -> Self {
        let rest =
            Structure { ours: self.structure().theirs.flip_vertical(), theirs: self.structure().ours.flip_vertical() };
        match self {
            Self::Pawns(_, side) => Self::Pawns(rest, !side),
            Self::Promoted(promotion) => Self::Promoted(Promotion { rest, square: promotion.square.flip_vertical() }),
        }
    }
}

/// A pawn that has just promoted, to a piece that is not yet chosen.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Promotion {
    /// Without the pawn.
    pub rest: Structure,
    pub square: Square,
}

impl Promotion {
    pub fn mover(self) -> Side {
        if self.square.rank() == Rank::Eighth { Side::Us } else { Side::Them }
    }

    /// The other king's capture of the piece, whatever it is, and where that leads.
    pub fn capture(self) -> (Capture, Target) {
        (Capture { taker: !self.mover(), square: self.square }, Target::Pawns(self.rest, self.mover()))
    }

    /// Whether a skirmish is worth a try after the opponent's promotion: we must be near to queening or to stalemate.
    pub fn can_be_met(self, goal: Goal) -> bool {
        let reaches = |rank: Rank| self.rest.ours.last().is_some_and(|pawn| pawn.rank() >= rank);
        match goal {
            Goal::Win => reaches(Rank::Seventh),
            Goal::Hold => reaches(Rank::Sixth) || self.rest.moves(Side::Us).len() <= 1,
        }
    }
}

/// A capture by a king.
#[derive(Clone, Copy)]
pub struct Capture {
    pub taker: Side,
    pub square: Square,
}

impl Capture {
    /// The placements from which it leads to one of these.
    pub fn before(self, placements: Grid) -> Grid {
        let takers = around(self.square.into());
        match self.taker {
            Side::Us => Grid::product(takers, placements.row(self.square)),
            Side::Them => {
                Grid::from_fn(|ours| if placements.contains(ours, self.square) { takers } else { Bitboard::EMPTY })
            }
        }
    }

    /// The placements that it leads to from these.
    pub fn after(self, placements: Grid) -> Grid {
        let (takers, square) = (around(self.square.into()), Bitboard::from(self.square));
        match self.taker {
            Side::Us => {
                Grid::product(square, takers.into_iter().fold(Bitboard::EMPTY, |all, ours| all | placements.row(ours)))
            }
            Side::Them => {
                Grid::from_fn(|ours| if placements.row(ours).intersects(takers) { square } else { Bitboard::EMPTY })
            }
        }
    }
}

pub struct Exit {
    pub mover: Side,
    /// Whether it is one of our pawn moves that are rationed.
    pub is_spare: bool,
    /// The placements from which it can be played.
    pub legal: Grid,
    capture: Option<Capture>,
    /// Where it leads and, after a double step, where each capture en passant does. The opponent chooses.
    pub targets: ArrayVec<Target, 3>,
}

impl Exit {
    /// Our moves come in the order in which a plan should prefer them.
    pub fn all(structure: Structure, mover: Side) -> Vec<Self> {
        let mut exits = Vec::new();
        for square in structure.pawns(!mover) {
            let (next, capture) = (structure.without(square), Capture { taker: mover, square });
            let (legal, targets) =
                (capture.before(next.legal(!mover)), ArrayVec::from_iter([Target::Pawns(next, !mover)]));
            exits.push(Self { mover, is_spare: false, legal, capture: Some(capture), targets });
        }
        let runners = structure.runners();
        for push in structure.moves(mover).iter().rev() {
            let promoted = Target::Promoted(Promotion { rest: push.next, square: push.to });
            let mut targets =
                ArrayVec::from_iter([if push.is_promotion() { promoted } else { Target::Pawns(push.next, !mover) }]);
            targets.extend(en_passant(mover, push).into_iter().map(|next| Target::Pawns(next, mover)));
            let is_spare = mover == Side::Us && !runners.contains(push.from) && push.from.file() == push.to.file();
            let legal = push.next.legal(!mover) & Grid::product(!push.path, !push.path);
            exits.push(Self { mover, is_spare, legal, capture: None, targets });
        }
        exits.sort_by_key(|exit| exit.is_spare);
        exits
    }

    /// The placements that it leads to from these.
    pub fn after(&self, placements: Grid) -> Grid {
        self.capture.map_or(placements, |capture| capture.after(placements))
    }

    /// The placements from which it reaches our goal, given those of each target that do.
    pub fn good(&self, mut good: impl FnMut(Target) -> Grid) -> Grid {
        let mut reached = good(self.targets[0]);
        for &target in &self.targets[1..] {
            let (Target::Pawns(declined, chooser), Target::Pawns(taken, turn)) = (self.targets[0], target) else {
                continue;
            };
            reached = match chooser {
                Side::Them => reached - (taken.legal(turn) - good(target)),
                // A position with no other move is not stalemate, since we can take en passant.
                Side::Us => {
                    reached - (taken.legal(turn) - can_move(declined, Side::Us, &Self::all(declined, Side::Us)))
                }
            };
        }
        if self.mover == Side::Them {
            for &target in &self.targets[1..] {
                reached = reached | good(target);
            }
        }
        self.capture.map_or(reached, |capture| capture.before(reached)) & self.legal
    }
}

/// The placements in which `side` has a legal move, given its exits.
pub fn can_move(structure: Structure, side: Side, exits: &[Exit]) -> Grid {
    let next = structure.legal(!side);
    let mut movable = if side == Side::Us { next.our_steps() } else { next.their_steps() };
    for exit in exits {
        movable = movable | exit.legal;
    }
    movable
}
