//! Tests a claim on one real position, with its side to move, its right to take en passant, and its case's terms.

use shakmaty::{Chess, Color, EnPassantMode, Position, Square};
use torres_rules::{after, from_setup, is_pawn_ending};

use super::{
    claim::{Claim, Test},
    effort::Shortfall,
    exit::Target,
    knowledge::Knowledge,
    pawn_slice::NO_POSITIONS,
    scope::Scope,
    structure::{Side, Structure, kings},
};
use crate::rules::Case;

/// The pawns with `us` as White, who is to move, and our king and theirs.
fn view(position: &Chess, us: Color) -> (Structure, Side, [Square; 2]) {
    let board = if us.is_white() { position.board().clone() } else { position.board().clone().into_mirrored() };
    (Structure::of(&board), if position.turn() == us { Side::Us } else { Side::Them }, kings(&board))
}

/// Asks `test` of the slice in which the position lies or, with a right to take en passant, of those after each move.
pub fn holds(claim: &mut Claim<'_>, position: &Chess, scope: Scope, test: Test) -> Result<bool, Shortfall> {
    let us = claim.aim.side;
    let (structure, side, kings) = view(position, us);
    if !is_pawn_ending(position) {
        let setup = position.to_setup(EnPassantMode::Legal);
        let ours = from_setup(if us.is_white() { setup } else { setup.into_mirrored() });
        claim.admit(structure)?;
        return ours.map_or(Ok(false), |position| claim.skirmish(&position, scope));
    } else if position.legal_ep_square().is_none() {
        return claim.passes(test, Target::Pawns(structure, side), kings, scope);
    }
    for legal in position.legal_moves() {
        if holds(claim, &after(position, legal), scope, test)? == (side == Side::Us) {
            return Ok(side == Side::Us);
        }
    }
    Ok(side == Side::Them)
}

/// For a position that is proven won with a fresh clock: at most how many plies it takes to the next zeroing move or
/// mate, if the win fits the case's clock and avoids its drawn positions.
pub fn plies_to_win(knowledge: &Knowledge, case: &Case, us: Color) -> Option<u32> {
    let position = &case.position;
    if position.halfmoves() == 0 {
        return Some(0);
    }
    let (structure, side, kings) = view(position, us);
    let mut barred = NO_POSITIONS;
    for repeated in &case.drawn {
        let (_, side, [ours, theirs]) = view(repeated, us);
        barred[side as usize].add(ours, theirs);
    }
    let plies = knowledge.plies_to_win(structure, side, kings, &barred)?;
    (plies <= case.plies_left).then_some(plies)
}
