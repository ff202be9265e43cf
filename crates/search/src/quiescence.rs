//! Quiescence search: plays out the captures, so that only quiet positions are evaluated.

use shakmaty::Position;

use super::{
    exchange::{gain, wins_at_least},
    node::{Node, is_noisy},
    picker::Picker,
    request::{MATE, MAX_PLY, is_decisive},
    searcher::{Searcher, Stopped},
    tables::Known,
    transposition::{Bound, Entry, code},
};

/// A capture must come within this of alpha to be tried.
const DELTA_MARGIN: i32 = 150;

impl Searcher<'_> {
    pub fn quiesce(&mut self, node: &Node, ply: usize, mut alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let position = &node.position;
        self.enter(node, ply)?;
        let circumstantial = self.circumstantial;
        if self.is_drawn(node, ply) {
            return Ok(0);
        }
        match self.tables.distance(position, ply) {
            Some(Known::Exactly(value)) => return Ok(value),
            Some(Known::Likely(value)) => {
                self.circumstantial += 1;
                return Ok(value);
            }
            None => {}
        }
        let entry = self.recall(node, ply);
        if let Some(entry) = entry.filter(|entry| beta - alpha == 1 && entry.settles(beta)) {
            return Ok(entry.value);
        }
        let in_check = position.is_check();
        let evaluation = if in_check { 0 } else { self.evaluation(node, entry) };
        let standing = self.corrected(position, evaluation);
        // Even the first iteration must end soon in a position with endless captures.
        if ply + 1 >= MAX_PLY || !self.may_stop && ply > 4 {
            return Ok(standing);
        }
        if !in_check && !node.has_piece() && position.is_stalemate() {
            return Ok(0);
        }
        let was_principal = entry.is_some_and(|entry| entry.was_principal);
        let value = match entry {
            _ if in_check => ply as i32 - MATE,
            Some(entry) if !is_decisive(entry.value) && entry.settles(standing) => entry.value,
            _ => standing,
        };
        let mut found = Entry { best: 0, value, evaluation, depth: 0, bound: Bound::Upper, was_principal };
        if value >= beta {
            if entry.is_none() {
                self.remember(node, ply, circumstantial, Entry { bound: Bound::None, ..found });
            }
            return Ok(value);
        }
        alpha = alpha.max(value);

        let mut moves = if in_check { position.legal_moves() } else { node.noisy_moves() };
        let mut picker = Picker::new(&mut moves, entry.map_or(0, |entry| entry.best), 0, self.previous(ply));
        while let Some(legal) = picker.next(position, self.history) {
            if found.value > 0 || !is_decisive(found.value) {
                if !is_noisy(legal) {
                    break;
                }
                let hope = standing + gain(legal) + DELTA_MARGIN;
                if !in_check && hope <= alpha && node.has_piece() {
                    found.value = found.value.max(hope);
                    continue;
                }
                if !wins_at_least(position, legal, 0) {
                    continue;
                }
            }
            let child = self.play(node, legal, ply);
            let value = -self.quiesce(&child, ply + 1, -beta, -alpha)?;
            found.value = found.value.max(value);
            if value > alpha {
                (alpha, found.best) = (value, code(legal));
                self.extend_line(ply, legal);
            }
            if value >= beta {
                found.bound = Bound::Lower;
                break;
            }
        }
        self.remember(node, ply, circumstantial, found);
        Ok(found.value)
    }
}
