//! Where both sides are about to queen, only a table can tell the result.

use shakmaty::{Chess, Position, Rank, Square};
use torres_tablebase::{Error, Tablebase, Wdl};

use super::{
    pawn_slice::{NO_POSITIONS, Positions},
    structure::{Goal, Side, Structure},
};

/// Whether each side has one pawn, of which one is a move from queening and the other at most two.
pub fn is_race(structure: Structure) -> bool {
    let Some((ours, theirs)) = structure.ours.single_square().zip(structure.theirs.single_square()) else {
        return false;
    };
    (Rank::Eighth - ours.rank()) + (theirs.rank() - Rank::First) <= 3
}

/// Whether White reaches the goal, by the tables. A win that the fifty-move rule spoils serves neither side, so the
/// answer holds with the rule and without it.
pub fn reaches(position: &Chess, goal: Goal, tables: &Tablebase) -> Result<bool, Error> {
    let wdl = tables.probe_wdl_after_zeroing(position)?;
    Ok(position.turn().fold_wb(wdl, -wdl) >= if goal == Goal::Win { Wdl::Win } else { Wdl::Draw })
}

/// The positions of a structure that reach the goal.
pub fn look_up(structure: Structure, goal: Goal, tables: &Tablebase) -> Result<Positions, Error> {
    let mut reached = NO_POSITIONS;
    for side in Side::BOTH {
        let legal = structure.legal(side);
        for ours in Square::ALL {
            for theirs in legal.row(ours) {
                let Some(position) = structure.position([ours, theirs], None, side) else { continue };
                if reaches(&position, goal, tables)? {
                    reached[side as usize].add(ours, theirs);
                }
            }
        }
    }
    Ok(reached)
}
