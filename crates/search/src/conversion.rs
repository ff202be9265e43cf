//! Guides the winning side where the network, which learned expected points, sees every move as equally won.

use shakmaty::{Chess, Position, Square};
use torres_rules::material_lead;

/// In centipawns: the guidance starts at the first evaluation, and is whole at the second.
const CLEAR: i32 = 450;
const WON: i32 = 850;
const PER_POINT: i32 = 40;
const PER_STEP: i32 = 12;

/// From 0 in the centre to 6 in a corner.
fn steps_from_centre(square: Square) -> i32 {
    let steps = |line: i32| (2 * line - 7).abs() / 2;
    steps(square.file().into()) + steps(square.rank().into())
}

/// Adds a reward for the winner's extra material, and for a bare king that is hunted to the edge.
pub fn guided(position: &Chess, evaluation: i32) -> i32 {
    if evaluation.abs() <= CLEAR {
        return evaluation;
    }
    let (board, winner) = (position.board(), position.turn() ^ (evaluation < 0));
    let mut reward = PER_POINT * material_lead(board, winner).max(0);
    if let Some((hunted, hunter)) = board.by_color(!winner).single_square().zip(board.king_of(winner)) {
        reward += PER_STEP * (2 * steps_from_centre(hunted) + 7 - hunter.distance(hunted) as i32);
    }
    evaluation + evaluation.signum() * reward * (evaluation.abs().min(WON) - CLEAR) / (WON - CLEAR)
}
