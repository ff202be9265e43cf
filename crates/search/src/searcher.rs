//! One thread's state, and what every node needs: counting, draws, the hash table and the evaluation.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use torres_rules::FIFTY_MOVE_PLIES;

use super::{
    conversion::guided,
    history::{Arrival, Context, History},
    node::{Move16, Node},
    request::{MATE, MATE_BOUND, MAX_EVALUATION, MAX_PLY, Request},
    tables::Tables,
    transposition::{Bound, Entry, TranspositionTable},
};
use crate::nnue::Evaluator;

const NODES_BETWEEN_CHECKS: u64 = 256;

/// The search was told to stop, and the value in hand means nothing.
pub struct Stopped;

/// What the threads of one search share.
pub struct Shared<'a> {
    pub request: &'a Request<'a>,
    pub hash: &'a TranspositionTable,
    /// Each thread adds its own now and then.
    pub nodes: AtomicU64,
}

/// What is known at one ply of the current line.
#[derive(Clone)]
pub struct Frame {
    pub key: u64,
    /// `None` in check.
    pub standing: Option<i32>,
    pub context: Context,
    /// The move that is being searched, and the same if it is quiet.
    pub played: Arrival,
    pub played_quiet: Move16,
    /// The plies by which its search is cut short.
    pub reduction: i32,
    /// The cutoffs at this ply, since the node two plies up began.
    pub cutoffs: u32,
    pub killer: Move16,
    /// The move that a singular search leaves out.
    pub excluded: Move16,
    pub double_extensions: u32,
    /// The best line from here.
    pub line: Vec<Move16>,
}

pub struct Searcher<'a> {
    pub shared: &'a Shared<'a>,
    pub history: &'a mut History,
    pub tables: Tables<'a>,
    evaluator: Evaluator,
    pub frames: Box<[Frame; MAX_PLY + 2]>,
    must_stop: &'a dyn Fn() -> bool,
    pub nodes: u64,
    pub deepest: usize,
    pub root_depth: i32,
    /// False until there is a move to play.
    pub may_stop: bool,
    /// Set while a null move's result is verified: no null move is tried before this ply.
    pub null_move_from: usize,
    /// The keys of the positions that this game has seen twice, and one key for them all.
    seen_twice: Vec<u64>,
    repetitions_key: u64,
    /// How many values so far depended on the clock or on this game's repetitions.
    pub circumstantial: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(shared: &'a Shared<'a>, history: &'a mut History, must_stop: &'a dyn Fn() -> bool) -> Self {
        let game = shared.request.game;
        let seen_twice: Vec<u64> = game.seen_twice().map(|position| Node::root(position).key).collect();
        let frame = Frame {
            key: Node::root(game.position()).key,
            standing: None,
            context: Context::NONE,
            played: Arrival::NONE,
            played_quiet: Move16::NONE,
            reduction: 0,
            cutoffs: 0,
            killer: Move16::NONE,
            excluded: Move16::NONE,
            double_extensions: 0,
            line: Vec::new(),
        };
        Self {
            shared,
            history,
            tables: Tables::new(shared.request),
            evaluator: Evaluator::widest(),
            frames: Box::new(std::array::from_fn(|_| frame.clone())),
            must_stop,
            nodes: 0,
            deepest: 0,
            root_depth: 0,
            may_stop: false,
            null_move_from: 0,
            repetitions_key: seen_twice.iter().fold(0, |all, key| all ^ key.rotate_left(1)),
            seen_twice,
            circumstantial: 0,
        }
    }

    /// Of all threads; exact with one.
    pub fn total_nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed) + self.nodes % NODES_BETWEEN_CHECKS
    }

    #[inline]
    pub fn enter(&mut self, node: &Node, ply: usize) -> Result<(), Stopped> {
        self.nodes += 1;
        self.deepest = self.deepest.max(ply);
        self.frames[ply].key = node.key;
        self.frames[ply].line.clear();
        let mut is_over = self.nodes >= self.shared.request.nodes;
        if self.nodes.is_multiple_of(NODES_BETWEEN_CHECKS) {
            let before = self.shared.nodes.fetch_add(NODES_BETWEEN_CHECKS, Relaxed);
            is_over |= self.may_stop && (before >= self.shared.request.nodes || (self.must_stop)());
        }
        if self.may_stop && is_over { Err(Stopped) } else { Ok(()) }
    }

    /// The node after a move, which the frames then know of.
    #[inline(always)]
    pub fn play(&mut self, node: &Node, legal: Move16, ply: usize) -> Node {
        self.shared.hash.prefetch(node.likely_key_after(legal));
        self.frames[ply].played = Arrival::of(node, legal);
        self.frames[ply].played_quiet = if node.is_noisy(legal) { Move16::NONE } else { legal };
        node.after(legal)
    }

    #[inline(always)]
    pub fn previous<const N: usize>(&self, ply: usize, plies_back: [usize; N]) -> [Arrival; N] {
        plies_back.map(|back| ply.checked_sub(back).map_or(Arrival::NONE, |ply| self.frames[ply].played))
    }

    #[inline]
    pub fn context(&self, node: &Node, ply: usize) -> Context {
        Context { previous: self.previous(ply, [1, 2, 4]), threats: node.threats() }
    }

    pub fn extend_line(&mut self, ply: usize, first: Move16) {
        let (here, below) = self.frames.split_at_mut(ply + 1);
        here[ply].line.clear();
        here[ply].line.push(first);
        here[ply].line.extend(&below[0].line);
    }

    #[inline]
    pub fn is_drawn(&mut self, node: &Node, ply: usize) -> bool {
        let mut back = 4;
        while back <= usize::from(node.reversible) {
            if self.frames[ply - back].key == node.key {
                return true;
            }
            back += 2;
        }
        if node.is_insufficient_material() {
            return true;
        }
        let has_expired = node.halfmoves >= FIFTY_MOVE_PLIES && self.shared.request.fifty_move_rule;
        let by_rule = has_expired && (!node.is_check() || node.has_legal_move()) || self.seen_twice.contains(&node.key);
        self.circumstantial += u64::from(by_rule);
        by_rule
    }

    /// The key for a value that holds only at this clock and with this game's repetitions.
    fn circumstantial_key(&self, node: &Node) -> u64 {
        node.key ^ self.repetitions_key ^ (u64::from(node.halfmoves) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// The position's entry. If the clock could now run out within the entry's depth, only its move counts.
    #[inline(always)]
    pub fn recall(&mut self, node: &Node, ply: usize) -> Option<Entry> {
        if self.circumstantial > 0
            && let Some(entry) = self.shared.hash.get(self.circumstantial_key(node), ply)
        {
            self.circumstantial += 1;
            return Some(entry);
        }
        let entry = self.shared.hash.get(node.key, ply)?;
        let is_mate = entry.value.abs() > MATE_BOUND;
        let reach = if is_mate { MATE - entry.value.abs() - ply as i32 } else { entry.depth };
        let outruns_clock = node.halfmoves.saturating_add(reach.unsigned_abs()) > FIFTY_MOVE_PLIES;
        let is_doubtful = self.shared.request.fifty_move_rule && outruns_clock;
        Some(if is_doubtful { Entry { bound: Bound::None, ..entry } } else { entry })
    }

    /// `circumstantial` is that count from before the node was searched.
    #[inline]
    pub fn remember(&self, node: &Node, ply: usize, circumstantial: u64, entry: Entry) {
        let key = if self.circumstantial == circumstantial { node.key } else { self.circumstantial_key(node) };
        self.shared.hash.put(key, ply, entry);
    }

    /// The static evaluation. A node must have had it before any of its children does.
    #[inline]
    pub fn evaluation(&mut self, node: &Node, ply: usize) -> i32 {
        guided(node, self.evaluator.evaluate_at(node, ply)).clamp(-MAX_EVALUATION, MAX_EVALUATION)
            + self.shared.request.noise.at(node.key)
    }

    /// The evaluation plus the correction history, scaled down as men come off and as the fifty-move rule comes near.
    #[inline]
    pub fn corrected(&self, node: &Node, ply: usize, evaluation: i32) -> i32 {
        let clock = if self.shared.request.fifty_move_rule { node.halfmoves.min(FIFTY_MOVE_PLIES) } else { 0 };
        let faded = evaluation * (256 - clock as i32) / 256 * (108 + i32::from(node.men)) / 128;
        (faded + self.history.correction(node, self.previous(ply, [1, 2]))).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}
