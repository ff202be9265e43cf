//! What the history learns from the outcome of a node.

use super::{
    history::Arrival,
    node::{Move16, Node},
    searcher::Searcher,
    visit::Visit,
};

pub fn bonus(depth: i32) -> i32 {
    (375 * depth - 180).min(3_300)
}

impl Searcher<'_> {
    /// Notes that a move refuted the last one, after the `failed` ones had not.
    pub fn reward(&mut self, node: &Node, refutation: Move16, failed: &[Move16], Visit { depth, ply, .. }: Visit) {
        let (context, bonus, is_quiet) = (self.frames[ply].context, bonus(depth), !node.is_noisy(refutation));
        if is_quiet {
            self.frames[ply].killer = refutation;
            self.history.reward_quiet(Arrival::of(node, refutation), refutation, &context, bonus);
        } else {
            self.history.reward_noisy(node, refutation, bonus);
        }
        for &legal in failed {
            if node.is_noisy(legal) {
                self.history.reward_noisy(node, legal, -bonus);
            } else if is_quiet {
                self.history.reward_quiet(Arrival::of(node, legal), legal, &context, -bonus * 8 / 5);
            }
        }
    }

    /// Rewards the move that led to this ply, if it was quiet.
    pub fn reward_last(&mut self, ply: usize, bonus: i32) {
        let last = &self.frames[ply - 1];
        if last.played_quiet != Move16::NONE {
            self.history.reward_quiet(last.played, last.played_quiet, &last.context, bonus);
        }
    }

    /// Rewards a quiet move that led to this ply by what it did to the evaluation.
    pub fn reward_gain(&mut self, ply: usize, gain: i32) {
        let last = &self.frames[ply - 1];
        if last.played_quiet != Move16::NONE {
            self.history.reward_butterfly(last.played, last.played_quiet, &last.context, (5 * gain).clamp(-500, 500));
        }
    }
}
