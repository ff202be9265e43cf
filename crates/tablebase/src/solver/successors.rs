//! The moves that leave a slice: captures and pawn moves.

use shakmaty::{Bitboard, Color, Rank, Role, Square, attacks};

use crate::index::{Placement, Slice};

const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// A pawn move that some positions of a slice have. Men are named by their places in the slice's order.
#[derive(Clone, Copy, Debug)]
pub struct PawnMove {
    pub mover: Color,
    pub pawn: usize,
    pub to: Square,
    pub becomes: Role,
    /// The man who must stand on `to`, and is taken.
    pub victim: Option<usize>,
    /// The square that a double step passes.
    pub passed: Option<Square>,
}

impl PawnMove {
    pub fn all(slice: Slice) -> Vec<Self> {
        let (men, mut moves) = (slice.men(), Vec::new());
        let pawns: Bitboard = slice.pawns().map(|pawn| pawn.square).collect();
        for (pawn, man) in men.iter().enumerate().filter(|(_, man)| man.is_pawn()) {
            let mover = man.piece.color;
            let mut add = |to: Square, victim, passed| {
                let roles = if Bitboard::BACKRANKS.contains(to) { &PROMOTIONS[..] } else { &[Role::Pawn] };
                moves.extend(roles.iter().map(|&becomes| Self { mover, pawn, to, becomes, victim, passed }));
            };
            let ahead = |square: Square| square.offset(mover.fold_wb(8, -8)).filter(|&to| !pawns.contains(to));
            if let Some(step) = ahead(man.square) {
                add(step, None, None);
                if let Some(leap) = ahead(step).filter(|_| man.square.rank() == mover.relative_rank(Rank::Second)) {
                    add(leap, None, Some(step));
                }
            }
            for to in attacks::pawn_attacks(mover, man.square) {
                for (victim, target) in men.iter().enumerate() {
                    let can_be_there = if target.is_pawn() { target.square == to } else { !pawns.contains(to) };
                    if target.piece.color != mover && target.piece.role != Role::King && can_be_there {
                        add(to, Some(victim), None);
                    }
                }
            }
        }
        moves
    }

    #[inline(always)]
    pub fn play(&self, placement: &Placement) -> Placement {
        let mut next = placement.clone();
        (next.men[self.pawn].square, next.men[self.pawn].piece.role) = (self.to, self.becomes);
        match self.victim {
            Some(victim) => next.without(victim),
            None => next,
        }
    }

    /// The captures en passant that answer this move, to be played on the placement after it.
    pub fn en_passant(&self, slice: Slice) -> Vec<Self> {
        let (taker, mut captures) = (!self.mover, Vec::new());
        for (pawn, man) in slice.men().iter().enumerate().filter(|(_, man)| man.piece == taker.pawn()) {
            if let Some(to) = self.passed.filter(|&passed| attacks::pawn_attacks(taker, man.square).contains(passed)) {
                captures.push(Self {
                    mover: taker,
                    pawn,
                    to,
                    becomes: Role::Pawn,
                    victim: Some(self.pawn),
                    passed: None,
                });
            }
        }
        captures
    }
}

/// The men who can be taken.
pub fn victims(slice: Slice) -> impl Iterator<Item = usize> {
    (0..slice.men().len()).filter(move |&man| man != slice.pieces())
}

/// The slices with a table that one move can lead to. A promotion's come first.
pub fn successors(slice: Slice) -> Vec<Slice> {
    let (placement, mut next) = (slice.placement(0), Vec::new());
    for pawn_move in PawnMove::all(slice) {
        let moved = pawn_move.play(&placement);
        next.push(moved.locate().slice);
        next.extend(pawn_move.en_passant(slice).iter().map(|capture| capture.play(&moved).locate().slice));
    }
    next.extend(victims(slice).map(|victim| placement.without(victim).locate().slice));
    next.retain(|next| next.has_wins());
    next.sort_by_key(|next| (next.men_count() < slice.men_count(), next.pieces() <= slice.pieces(), *next));
    next.dedup();
    next
}
