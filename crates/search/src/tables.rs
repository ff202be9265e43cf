//! The oracle's values inside the tree.

use torres_oracle::{MOST_PROVEN_PIECES, Oracle, Outcome};
use torres_rules::FIFTY_MOVE_PLIES;
use torres_tablebase::{Dtm, MAX_MEN};

use super::{
    node::Node,
    request::{LIKELY_WIN, MATE, MAX_PLY, Request},
};

/// From this depth on, a node is worth a look in the cache folder.
const CACHE_DEPTH: i32 = 5;

pub enum Known {
    /// It holds whatever the game's history.
    Exactly(i32),
    /// A win or a loss that the clock or a repetition could spoil.
    Likely(i32),
}

pub struct Tables<'a> {
    request: &'a Request<'a>,
    has_repetitions: bool,
    /// The most that a table or a file has.
    most_men: usize,
    has_proofs: bool,
    pub hits: u64,
}

impl<'a> Tables<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        let has_repetitions = request.game.seen_twice().next().is_some();
        let has_proofs = request.uses_proofs && request.oracle.is_some_and(Oracle::has_proofs);
        Self { request, has_repetitions, most_men: request.oracle.map_or(0, Oracle::most_men), has_proofs, hits: 0 }
    }

    /// From the distances to mate that are open.
    #[inline]
    pub fn distance(&mut self, node: &Node, ply: usize) -> Option<Known> {
        if usize::from(node.men) > MAX_MEN { None } else { self.look_up_distance(node, ply) }
    }

    fn look_up_distance(&mut self, node: &Node, ply: usize) -> Option<Known> {
        let distance = self.request.oracle?.peek_dtm(&node.position()?)?;
        self.hits += 1;
        let Some(plies) = distance.plies() else { return Some(Known::Exactly(0)) };
        let sign = if distance > Dtm::Draw { 1 } else { -1 };
        let clock = node.halfmoves;
        let outruns_clock = self.request.fifty_move_rule && clock.saturating_add(plies) > FIFTY_MOVE_PLIES;
        if plies > 0 && (outruns_clock || self.has_repetitions && clock > 0) {
            return Some(Known::Likely(sign * (LIKELY_WIN - plies as i32)));
        }
        Some(Known::Exactly(sign * (MATE - ply as i32 - plies as i32)))
    }

    /// From the results and the proofs at hand, just after a capture or a pawn move.
    #[inline]
    pub fn result(&mut self, node: &Node, depth: i32, ply: usize) -> Option<i32> {
        let pieces = || (node.pieces(node.turn) | node.pieces(!node.turn)).count();
        let may_be_known = usize::from(node.men) <= self.most_men || self.has_proofs && pieces() <= MOST_PROVEN_PIECES;
        if may_be_known && node.halfmoves == 0 && self.request.uses_results {
            self.look_up_result(node, depth, ply)
        } else {
            None
        }
    }

    fn look_up_result(&mut self, node: &Node, depth: i32, ply: usize) -> Option<i32> {
        let (oracle, position) = (self.request.oracle?, &node.position()?);
        let wdl = if depth >= CACHE_DEPTH { oracle.wdl_at_hand(position) } else { oracle.peek_wdl(position) };
        let outcome = wdl.map(|wdl| Outcome::of(wdl, self.request.fifty_move_rule));
        let outcome = outcome.or_else(|| self.has_proofs.then(|| oracle.peek_proof(position)).flatten())?;
        if node.is_check() && !node.has_legal_move() {
            return None;
        }
        self.hits += 1;
        Some(outcome.sign() * (LIKELY_WIN - (MAX_PLY + ply) as i32))
    }
}
