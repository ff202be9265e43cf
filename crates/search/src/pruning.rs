//! Leaves out the nodes and the moves that are unlikely to matter.

use super::{
    history::{Arrival, Context},
    node::{Move16, Node},
    picker::Picker,
    request::is_decisive,
    searcher::{Searcher, Stopped},
    visit::{Outlook, Visit},
};

const PROBCUT_MARGIN: i32 = 220;

impl Searcher<'_> {
    /// A value for a node that is so far outside the window that its moves need no search.
    pub fn prune_node(&mut self, node: &Node, visit: Visit, outlook: Outlook) -> Result<Option<i32>, Stopped> {
        let Visit { depth, ply, alpha, beta, .. } = visit;
        let Some(standing) = outlook.standing.filter(|_| !visit.is_principal() && !is_decisive(beta)) else {
            return Ok(None);
        };
        let hashed = outlook.entry.filter(|entry| !is_decisive(entry.value) && entry.settles(standing));
        let estimate = hashed.map_or(standing, |entry| entry.value);
        // Reverse futility pruning.
        let threats = self.frames[ply].context.threats;
        let is_threatened = || node.is_threatened(&threats);
        let margin = 70 * (depth - i32::from(outlook.is_improving && !is_threatened())) + outlook.doubt / 2 + 5;
        if depth <= 8 && estimate - margin >= beta {
            return Ok(Some((estimate + beta) / 2));
        }
        // Razoring.
        if depth <= 3 && estimate + 300 * (depth + 1) <= alpha && alpha.abs() < 1_000 {
            let value = self.quiesce(node, ply, alpha, beta)?;
            if value <= alpha {
                return Ok(Some(value));
            }
        }
        if let Some(value) = self.pass(node, visit, estimate)? {
            return Ok(Some(value));
        }
        self.probcut(node, visit, outlook)
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search will beat it in a deep one.
    fn probcut(&mut self, node: &Node, visit: Visit, outlook: Outlook) -> Result<Option<i32>, Stopped> {
        let (Visit { depth, ply, beta, .. }, standing) = (visit, outlook.standing.unwrap_or(0));
        let bar = beta + PROBCUT_MARGIN - 50 * i32::from(outlook.is_improving);
        if depth < 5 || is_decisive(bar) || outlook.entry.is_some_and(|entry| entry.value < bar) {
            return Ok(None);
        }
        let mut picker = Picker::new(Move16::NONE, Move16::NONE);
        picker.skip_quiets();
        while let Some(legal) = picker.next(node, self.history, &Context::NONE) {
            if picker.is_at_losing_captures() || !node.wins_at_least(legal, bar - standing) {
                continue;
            }
            let child = self.play(node, legal, ply);
            let mut value = -self.quiesce(&child, ply + 1, -bar, 1 - bar)?;
            if value >= bar {
                value = -self.search(&child, visit.scout(depth - 4, bar, !visit.is_cut))?;
            }
            if value >= bar {
                return Ok(Some(if is_decisive(value) { value } else { value - (bar - beta) }));
            }
        }
        Ok(None)
    }

    /// Null move pruning.
    fn pass(&mut self, node: &Node, visit: Visit, estimate: i32) -> Result<Option<i32>, Stopped> {
        let Visit { depth, ply, beta, is_cut, .. } = visit;
        // With only pawns, or next to no men, passing would often be the best move.
        let may_pass = ply >= self.null_move_from && self.frames[ply - 1].played != Arrival::NONE;
        let has_moves_to_spare = node.has_piece() && node.men > 5;
        if depth < 4 || estimate < beta || !is_cut || !may_pass || !has_moves_to_spare {
            return Ok(None);
        }
        let passed = node.after_null_move();
        self.shared.hash.prefetch(passed.key);
        let reduced = depth - 4 - depth / 3 - ((estimate - beta) / 200).min(3);
        (self.frames[ply].played, self.frames[ply].played_quiet) = (Arrival::NONE, Move16::NONE);
        let value = -self.search(&passed, visit.scout(reduced, beta, !is_cut))?;
        if value < beta {
            return Ok(None);
        }
        // Zugzwang is common once few pieces are left, so there a search with real moves must agree.
        let pieces = node.pieces(node.turn).count();
        if self.null_move_from == 0 && depth >= if pieces <= 2 { 8 } else { 14 } {
            self.null_move_from = ply + 1 + 3 * reduced.max(0) as usize / 4;
            let verified = self.search(node, Visit { depth: reduced.max(1), is_cut: false, ..visit });
            self.null_move_from = 0;
            if verified? < beta {
                return Ok(None);
            }
        }
        Ok(Some(if is_decisive(value) { beta } else { value }))
    }
}

/// Futility, history and exchange pruning of one move, which would be searched to the `reduced` depth.
#[inline]
pub fn is_futile(node: &Node, legal: Move16, visit: Visit, outlook: Outlook, reduced: i32, record: i32) -> bool {
    if node.is_noisy(legal) {
        return visit.depth <= 8 && !node.wins_at_least(legal, -80 * visit.depth - record / 128);
    }
    let falls_short = outlook.standing.is_some_and(|standing| standing + 110 + 65 * reduced <= visit.alpha);
    if reduced <= 7 && (falls_short || record < -6_500 * visit.depth) && !node.gives_check(legal) {
        return true;
    }
    reduced <= 8 && !node.wins_at_least(legal, -25 * reduced * reduced - 10 * visit.depth)
}
