//! What the search knows of a node as it comes to it.

use super::{node::Node, request::is_decisive, transposition::Entry};

/// Past this many centipawns the game is decided, and nothing is pruned in these first plies.
const DECIDED: i32 = 600;
pub const UNPRUNED_PLIES: usize = 4;

/// Where in the tree a node is searched, and with what window.
#[derive(Clone, Copy)]
pub struct Visit {
    pub depth: i32,
    pub ply: usize,
    pub alpha: i32,
    pub beta: i32,
    /// Whether a cutoff is expected.
    pub is_cut: bool,
}

impl Visit {
    #[inline]
    pub fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    #[inline]
    pub fn is_decided(self) -> bool {
        self.alpha.abs() >= DECIDED
    }

    /// In a decided game the evaluation cannot tell a quick mate from any other move, so pruning would hide it.
    #[inline]
    pub fn may_prune(self, node: &Node) -> bool {
        !self.is_decided() || self.ply > UNPRUNED_PLIES && !self.is_hunt(node)
    }

    /// Whether a bare king is hunted, and no mate is known yet.
    #[inline]
    pub fn is_hunt(self, node: &Node) -> bool {
        node.is_king_hunt() && !is_decisive(self.alpha)
    }

    /// The visit to a child that only asks whether the move reaches `bar`.
    #[inline]
    pub fn scout(self, depth: i32, bar: i32, is_cut: bool) -> Self {
        Self { depth, ply: self.ply + 1, alpha: -bar, beta: 1 - bar, is_cut }
    }
}

/// What is known of a node before its moves are searched.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub entry: Option<Entry>,
    /// The corrected evaluation; `None` in check.
    pub standing: Option<i32>,
    /// Whether that is better than two plies ago.
    pub is_improving: bool,
    pub was_principal: bool,
    /// How far history has corrected the evaluation: a sign that it is hard to judge.
    pub doubt: i32,
}
