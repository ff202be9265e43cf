//! Guides the winning side where the network, which learned expected points, sees every move as equally won.

use shakmaty::Square;

use super::node::Node;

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
#[inline]
pub fn guided(node: &Node, evaluation: i32) -> i32 {
    if evaluation.abs() <= CLEAR {
        return evaluation;
    }
    let winner = node.turn ^ (evaluation < 0);
    let mut reward = PER_POINT * node.lead(winner).max(0);
    if let Some(hunted) = node.side(!winner).single_square() {
        reward += PER_STEP * (2 * steps_from_centre(hunted) + 7 - node.king(winner).distance(hunted) as i32);
    }
    evaluation + evaluation.signum() * reward * (evaluation.abs().min(WON) - CLEAR) / (WON - CLEAR)
}
