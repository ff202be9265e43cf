//! Quiescence search: plays out the captures, so that only quiet positions are evaluated.

use super::{
    history::Context,
    node::{Move16, Node},
    picker::Picker,
    request::{MATE, MAX_PLY, is_decisive, towards},
    searcher::{Searcher, Stopped},
    tables::Known,
    transposition::{Bound, Entry},
};

/// A capture must come within this of alpha to be tried.
const DELTA_MARGIN: i32 = 320;
/// The same for one that only trades.
const TRADE_MARGIN: i32 = 100;
const MOST_CAPTURES: u32 = 3;

/// The most that a capture is likely to bring, if that is no more than alpha.
#[inline(always)]
fn vain_hope(node: &Node, legal: Move16, standing: i32, alpha: i32) -> Option<i32> {
    if node.is_check() || !node.has_piece() {
        return None;
    }
    let (at_most, by_trade) = (standing + node.gain(legal) + DELTA_MARGIN, standing + TRADE_MARGIN);
    if at_most <= alpha {
        Some(at_most)
    } else {
        (by_trade <= alpha && !node.wins_at_least(legal, 1)).then_some(by_trade)
    }
}

impl Searcher<'_> {
    pub fn quiesce(&mut self, node: &Node, ply: usize, mut alpha: i32, beta: i32) -> Result<i32, Stopped> {
        self.enter(node, ply)?;
        let circumstantial = self.circumstantial;
        if self.is_drawn(node, ply) {
            return Ok(0);
        }
        match self.tables.distance(node, ply) {
            Some(Known::Exactly(value)) => return Ok(value),
            Some(Known::Likely(value)) => {
                self.circumstantial += 1;
                return Ok(value);
            }
            None => {}
        }
        // The hash entry is on its way from memory meanwhile.
        let evaluation = self.evaluation(node, ply);
        let entry = self.recall(node, ply);
        if let Some(entry) = entry.filter(|entry| beta - alpha == 1 && entry.settles(beta)) {
            return Ok(entry.value);
        }
        let (in_check, standing) = (node.is_check(), self.corrected(node, ply, evaluation));
        // Even the first iteration must end soon in a position with endless captures.
        if ply + 1 >= MAX_PLY || !self.may_stop && ply > 4 {
            return Ok(standing);
        }
        if !in_check && !node.has_piece() && !node.has_legal_move() {
            return Ok(0);
        }
        let was_principal = entry.is_some_and(|entry| entry.was_principal);
        let value = match entry {
            _ if in_check => ply as i32 - MATE,
            Some(entry) if !is_decisive(entry.value) && entry.settles(standing) => entry.value,
            _ => standing,
        };
        if value >= beta {
            return Ok(towards(beta, value));
        }
        let mut found = Entry { best: Move16::NONE, value, depth: 0, bound: Bound::Upper, was_principal };
        alpha = alpha.max(value);

        let hashed = entry.map(|entry| entry.best).filter(|&best| in_check || node.is_noisy(best));
        let mut picker = Picker::new(hashed.unwrap_or(Move16::NONE), Move16::NONE);
        let (context, mut tried) = (if in_check { self.context(node, ply) } else { Context::NONE }, 0);
        loop {
            // In check, every move is tried until one escapes the mate.
            let is_safe = found.value > 0 || !is_decisive(found.value);
            if is_safe {
                picker.skip_quiets();
            }
            let Some(legal) = picker.next(node, self.history, &context) else { break };
            if is_safe {
                if picker.is_at_losing_captures() || tried >= MOST_CAPTURES {
                    break;
                }
                if let Some(hope) = vain_hope(node, legal, standing, alpha) {
                    found.value = found.value.max(hope);
                    continue;
                }
            }
            tried += 1;
            let child = self.play(node, legal, ply);
            let value = -self.quiesce(&child, ply + 1, -beta, -alpha)?;
            found.value = found.value.max(value);
            if value > alpha {
                (alpha, found.best) = (value, legal);
                self.extend_line(ply, legal);
            }
            if value >= beta {
                (found.value, found.bound) = (towards(beta, value), Bound::Lower);
                break;
            }
        }
        self.remember(node, ply, circumstantial, found);
        Ok(found.value)
    }
}
