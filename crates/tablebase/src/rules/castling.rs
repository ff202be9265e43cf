//! Distances for positions with castling rights, which the tables leave out.
//!
//! While a right lasts, its king and rook stand still, so few positions are reachable. They form a
//! small graph whose exits are table positions, and negamax is repeated over it until nothing changes.

use std::collections::{HashMap, hash_map::Entry};

use shakmaty::{Chess, Position};

use super::game::{Game, after, repetition_key as key};
use crate::{Metric, value::Distance};

struct Node {
    /// The best of the moves that leave the graph, or the result if there is no move.
    exit: Option<Distance>,
    children: Vec<usize>,
}

/// The distance of each position, by key, that the game can reach with a castling right left.
///
/// `beyond` gives the distance in a metric of a position outside the graph. For [`Metric::Dtz`]
/// that includes the distance to mate after any capture or pawn move. `None` if `give_up` says so.
pub fn solve(
    game: &Game,
    metric: Metric,
    beyond: &dyn Fn(&Chess, Metric) -> Distance,
    give_up: &dyn Fn() -> bool,
) -> Option<HashMap<u64, Distance>> {
    let mut positions = vec![game.position().clone()];
    let mut numbers = HashMap::from([(key(game.position()), 0)]);
    let mut nodes: Vec<Node> = Vec::new();
    while let Some(position) = positions.get(nodes.len()).cloned() {
        if give_up() {
            return None;
        }
        let moves = position.legal_moves();
        let ended = if position.is_check() { Distance::Loss(0) } else { Distance::Draw };
        let mut node = Node { exit: moves.is_empty().then_some(ended), children: Vec::new() };
        for legal in moves {
            let child = after(&position, legal);
            let resets = metric == Metric::Dtz && legal.is_zeroing();
            if resets || !child.castles().any() {
                let distance = beyond(&child, if resets { Metric::Dtm } else { metric });
                node.exit = node.exit.max(Some(distance.before(resets)));
                continue;
            }
            node.children.push(match numbers.entry(key(&child)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    positions.push(child);
                    *new.insert(positions.len() - 1)
                }
            });
        }
        nodes.push(node);
    }
    for repeated in game.seen_twice().filter_map(|position| numbers.get(&key(position))) {
        nodes[*repeated] = Node { exit: Some(Distance::Draw), children: Vec::new() };
    }
    let distances = settle(&nodes, give_up)?;
    Some(numbers.into_iter().map(|(key, number)| (key, distances[number])).collect())
}

/// Starts from draws. A proof, once found, only ever gets shorter, so the passes end.
fn settle(nodes: &[Node], give_up: &dyn Fn() -> bool) -> Option<Vec<Distance>> {
    let mut distances = vec![Distance::Draw; nodes.len()];
    while !give_up() {
        let mut settled = true;
        for (number, node) in nodes.iter().enumerate().rev() {
            let inside = node.children.iter().map(|&child| distances[child].before(false));
            let best = inside.chain(node.exit).max().unwrap_or(Distance::Draw);
            settled &= std::mem::replace(&mut distances[number], best) == best;
        }
        if settled {
            return Some(distances);
        }
    }
    None
}
