//! Pawn moves. Each leaves the slice, for a more advanced one or for another ending.

use shakmaty::{Bitboard, Color, Rank, Square, attacks};

use super::Known;
use crate::storage::{material::PROMOTIONS, placement::Placement, plies::Plies};

/// The best of a side's options so far, for each square of Black's king.
struct Choice {
    mover: Color,
    can_move: u64,
    best: Plies,
}

impl Choice {
    fn new(mover: Color) -> Self {
        Self { mover, can_move: 0, best: mover.fold_wb(Plies::NEVER, Plies::ZERO) }
    }

    fn consider(&mut self, legal: u64, plies: Plies) {
        let better = if self.mover.is_white() { self.best.min(plies) } else { self.best.max(plies) };
        self.best = better.or_outside(legal, self.best);
        self.can_move |= legal;
    }
}

/// The squares of Black's king on which `mover` has a pawn move, and the distance after the best one.
pub fn best_move(placement: &Placement, mover: Color, known: &Known<'_>) -> (u64, Plies) {
    let mut choice = Choice::new(mover);
    let occupied = placement.occupied();
    let ahead = |square: Square| square.offset(mover.fold_wb(8, -8)).filter(|&to| !occupied.contains(to));
    for (pawn, man) in placement.men.iter().enumerate().filter(|(_, man)| man.piece == mover.pawn()) {
        let mut arrive = |to: Square, victim: Option<usize>| {
            let promotes = Bitboard::BACKRANKS.contains(to);
            for &role in if promotes { &PROMOTIONS[..] } else { std::slice::from_ref(&man.piece.role) } {
                let mut next = moved(placement, pawn, to);
                next.men[pawn].piece.role = role;
                let next = victim.map_or_else(|| next.clone(), |victim| next.without(victim)).sorted();
                choice.consider(next.legal(!mover), known.word(&next, !mover));
            }
        };
        for (victim, target) in placement.men.iter().enumerate() {
            if target.piece.color != mover && attacks::pawn_attacks(mover, man.square).contains(target.square) {
                arrive(target.square, Some(victim));
            }
        }
        let Some(step) = ahead(man.square) else { continue };
        arrive(step, None);
        if let Some(leap) = ahead(step).filter(|_| man.square.rank() == mover.relative_rank(Rank::Second)) {
            let next = moved(placement, pawn, leap);
            let legal = next.legal(!mover) & !Bitboard::from(step).0;
            choice.consider(legal, after_double_step(&next, pawn, step, known));
        }
    }
    (choice.can_move, choice.best)
}

fn moved(placement: &Placement, man: usize, to: Square) -> Placement {
    let mut next = placement.clone();
    next.men[man].square = to;
    next
}

/// The distance where the side to move may also take `pawn` en passant on `passed`.
///
/// This reads the stored distance as that of some other legal move. With four men one always exists,
/// unless the position is mate; with more, a stalemate broken only by en passant would need care.
fn after_double_step(placement: &Placement, pawn: usize, passed: Square, known: &Known<'_>) -> Plies {
    let taker = !placement.men[pawn].piece.color;
    let mut choice = Choice::new(taker);
    choice.consider(!0, known.word(placement, taker));
    for (i, man) in placement.men.iter().enumerate() {
        if man.piece == taker.pawn() && attacks::pawn_attacks(taker, man.square).contains(passed) {
            let next = moved(placement, i, passed).without(pawn);
            choice.consider(next.legal(!taker), known.word(&next, !taker).later());
        }
    }
    choice.best
}
