//! Values from Torres's tables and from Syzygy files, inside the tree.

use shakmaty::{Chess, Position};
use torres_tablebase::{Dtm, MAX_MEN, Tablebase, Wdl};

use super::request::{LIKELY_WIN, MATE, MAX_PLY, Request};
use crate::{endings::men, rules::FIFTY_MOVE_PLIES};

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
    /// Set where the root is beyond the tables. Within them, a bare result would hide the way to mate.
    solved: Option<Tablebase>,
    has_repetitions: bool,
    pub hits: u64,
}

impl<'a> Tables<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        let beyond = request.tablebase.filter(|tablebase| !tablebase.covers(request.game.position()));
        let has_repetitions = request.game.seen_twice().next().is_some();
        Self { request, solved: beyond.map(Tablebase::solved_only), has_repetitions, hits: 0 }
    }

    /// From the distances to mate that are open.
    pub fn distance(&mut self, position: &Chess, ply: usize) -> Option<Known> {
        let distance = self.request.tablebase.filter(|_| men(position) <= MAX_MEN)?.peek_dtm(position)?;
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

    /// From the results in the cache or in Syzygy files, just after a capture or a pawn move.
    pub fn result(&mut self, position: &Chess, depth: i32, ply: usize) -> Option<i32> {
        if position.halfmoves() > 0 {
            return None;
        }
        let rule = self.request.fifty_move_rule;
        let from_files = || self.request.syzygy?.result(position, rule);
        let result = self.own_result(position, depth).or_else(from_files).filter(|_| !position.is_checkmate())?;
        self.hits += 1;
        Some(result * (LIKELY_WIN - (MAX_PLY + ply) as i32))
    }

    fn own_result(&self, position: &Chess, depth: i32) -> Option<i32> {
        let solved = self.solved.as_ref().filter(|_| depth >= CACHE_DEPTH && men(position) <= MAX_MEN)?;
        match solved.probe_wdl_after_zeroing(position).ok()? {
            Wdl::CursedWin | Wdl::BlessedLoss if self.request.fifty_move_rule => Some(0),
            wdl => Some((wdl as i32).signum()),
        }
    }
}
