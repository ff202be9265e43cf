//! The oracle's values inside the tree.

use shakmaty::{Chess, Position};
use torres_oracle::Outcome;
use torres_rules::FIFTY_MOVE_PLIES;
use torres_tablebase::Dtm;

use super::request::{LIKELY_WIN, MATE, MAX_PLY, Request};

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
    pub hits: u64,
}

impl<'a> Tables<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        let has_repetitions = request.game.seen_twice().next().is_some();
        Self { request, has_repetitions, hits: 0 }
    }

    /// From the distances to mate that are open.
    pub fn distance(&mut self, position: &Chess, ply: usize) -> Option<Known> {
        let distance = self.request.oracle?.peek_dtm(position)?;
        self.hits += 1;
        let Some(plies) = distance.plies() else { return Some(Known::Exactly(0)) };
        let sign = if distance > Dtm::Draw { 1 } else { -1 };
        let clock = position.halfmoves();
        let outruns_clock = self.request.fifty_move_rule && clock.saturating_add(plies) > FIFTY_MOVE_PLIES;
        if plies > 0 && (outruns_clock || self.has_repetitions && clock > 0) {
            return Some(Known::Likely(sign * (LIKELY_WIN - plies as i32)));
        }
        Some(Known::Exactly(sign * (MATE - ply as i32 - plies as i32)))
    }

    /// From the results and the proofs at hand, just after a capture or a pawn move.
    pub fn result(&mut self, position: &Chess, depth: i32, ply: usize) -> Option<i32> {
        if position.halfmoves() > 0 || !self.request.uses_results {
            return None;
        }
        let oracle = self.request.oracle?;
        let wdl = if depth >= CACHE_DEPTH { oracle.wdl_at_hand(position) } else { oracle.peek_wdl(position) };
        let outcome = wdl.map(|wdl| Outcome::of(wdl, self.request.fifty_move_rule));
        let outcome = outcome.or_else(|| self.request.uses_proofs.then(|| oracle.peek_proof(position)).flatten())?;
        if position.is_checkmate() {
            return None;
        }
        self.hits += 1;
        Some(outcome.sign() * (LIKELY_WIN - (MAX_PLY + ply) as i32))
    }
}
