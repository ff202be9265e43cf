//! Proof-number search, over single positions with any pieces. A line ends where the rules, a table or a slice that is
//! ready decides the claim. The slices settle most side lines, so it reaches forcing play that no slice could hold.
//!
//! A position's *proof number* estimates how many more lines must be settled to prove the claim there, and its *disproof
//! number* how many to give it up. The search goes depth first, where those are least.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Move, Position, Role};
use torres_rules::{after, key, material_lead, men};
use torres_tablebase::{MAX_MEN, Tablebase, Wdl};

use super::{
    claim::{Claim, Goal},
    effort::Effort,
    snags::{Snag, Snags},
    store::Store,
    tree::{Step, Tree},
};
use crate::patience::{QUICK_MEN, Wait};

/// The most that a unit of work adds to the memory.
pub const BYTES_PER_WORK: usize = 48;
const SETTLED: u32 = u32::MAX / 4;
const MOST_PLIES: u32 = 80;
/// Our own underpromotions are seldom what proves a claim.
const UNDERPROMOTION_DOUBT: u32 = 20;

/// For the side to move: how far it is from getting its way, and how far from failing.
#[derive(Clone, Copy)]
struct Numbers {
    success: u32,
    failure: u32,
}

impl Numbers {
    const SUCCESS: Self = Self { success: 0, failure: SETTLED };
    const FAILURE: Self = Self { success: SETTLED, failure: 0 };

    fn is_settled(self) -> bool {
        self.success == 0 || self.failure == 0
    }
}

struct Entry {
    numbers: Numbers,
    /// Its children's places among the edges, in the order of the legal moves. Empty until it has been expanded.
    edges: Range<u32>,
    /// The child to go on with, or the one that settled it.
    best: u16,
    /// Whether the claiming side is to move.
    is_ours: bool,
    is_on_path: bool,
    /// The last round in which the store was asked about it.
    round: u8,
}

impl Entry {
    fn is_proven(&self) -> bool {
        if self.is_ours { self.numbers.success == 0 } else { self.numbers.failure == 0 }
    }
}

fn settled(is_ours: bool, is_true: bool) -> Numbers {
    if is_ours == is_true { Numbers::SUCCESS } else { Numbers::FAILURE }
}

pub struct ProofSearch<'a> {
    pub claim: Claim,
    effort: &'a Effort,
    tables_at_hand: Tablebase,
    entries: Vec<Entry>,
    edges: Vec<u32>,
    indices: FxHashMap<u64, u32>,
    snags: Snags,
    round: u8,
    work: u64,
    most_work: u64,
}

impl<'a> ProofSearch<'a> {
    pub fn new(claim: Claim, effort: &'a Effort) -> Self {
        let (entries, edges, indices, snags) = Default::default();
        Self {
            claim,
            effort,
            tables_at_hand: effort.tables.solved_only(),
            entries,
            edges,
            indices,
            snags,
            round: 0,
            work: 0,
            most_work: 0,
        }
    }

    /// One round of so much more work, which goes on where the last stopped. Returns the steps that prove the claim,
    /// besides those that the store has.
    pub fn prove(&mut self, store: &Store, root: &Chess, work: u64) -> Option<Tree> {
        let before = self.work;
        (self.round, self.most_work) = (self.round + 1, before + work);
        let index = self.index_of(store, root, 0, 0);
        while !self.entries[index].numbers.is_settled() && !self.is_spent() {
            self.deepen(store, index, root, Numbers { success: SETTLED, failure: SETTLED }, 0);
            if self.claim.goal == Goal::Hold && self.entries[index].is_proven() {
                self.reopen();
            }
        }
        self.effort.count(self.work - before);
        if self.entries[index].is_proven() { self.gather(store, root) } else { None }
    }

    /// Whether another round could prove the claim.
    pub fn is_open(&self) -> bool {
        self.entries.first().is_none_or(|root| !root.numbers.is_settled())
    }

    /// Those that are due for a try with slices.
    pub fn snags(&mut self) -> Vec<Snag> {
        self.snags.take_due(|index| index > 0 && !self.entries[index].numbers.is_settled())
    }

    fn is_spent(&self) -> bool {
        self.work >= self.most_work
    }

    /// Whether the claim is true, if that takes no search.
    fn verdict(&mut self, store: &Store, position: &Chess, has_moves: bool) -> Option<bool> {
        let (claim, is_ours) = (self.claim, position.turn() == self.claim.side);
        if !has_moves && position.is_check() {
            return Some(!is_ours);
        } else if !has_moves || position.is_insufficient_material() {
            return Some(claim.goal == Goal::Hold);
        }
        if position.halfmoves() == 0 && men(position) <= MAX_MEN {
            self.work += 8;
            let may_solve = men(position) <= QUICK_MEN && self.effort.wait != Wait::Never;
            let tables = if may_solve { &self.effort.tables } else { &self.tables_at_hand };
            if let Ok(wdl) = tables.probe_wdl_after_zeroing(position) {
                // A win that takes over fifty moves bears out neither claim.
                let least = if claim.goal == Goal::Win { Wdl::Win } else { Wdl::Draw };
                return Some(if is_ours { wdl } else { -wdl } >= least);
            }
        }
        if store.proves(claim, position) { Some(true) } else { store.proves(claim.denial(), position).then_some(false) }
    }

    /// The `doubt` is added to the proof number of a new entry.
    fn index_of(&mut self, store: &Store, position: &Chess, ply: u32, doubt: u32) -> usize {
        let (next, key) = (self.entries.len(), key(position));
        let index = *self.indices.entry(key).or_insert(next as u32) as usize;
        if index == next {
            self.work += 1;
            let (moves, is_ours) = (position.legal_moves().len() as u32, position.turn() == self.claim.side);
            let numbers = match self.verdict(store, position, moves > 0) {
                Some(is_true) => settled(is_ours, is_true),
                None => {
                    // A long line, or one that has cost material, is the less likely to prove the claim.
                    let behind = (-material_lead(position.board(), self.claim.side)).max(0) as u32;
                    let more = ply / 4 + behind / 2 + doubt;
                    if is_ours {
                        Numbers { success: 1 + more, failure: moves }
                    } else {
                        Numbers { success: 1, failure: moves + more }
                    }
                }
            };
            self.entries.push(Entry { numbers, edges: 0..0, best: 0, is_ours, is_on_path: false, round: self.round });
        }
        index
    }

    fn children(&self, index: usize) -> impl Iterator<Item = &Entry> {
        let Range { start, end } = self.entries[index].edges;
        self.edges[start as usize..end as usize].iter().map(|&child| &self.entries[child as usize])
    }

    fn expand(&mut self, store: &Store, index: usize, position: &Chess, moves: &[Move], ply: u32) {
        let start = self.edges.len() as u32;
        for &legal in moves {
            let is_doubted = self.entries[index].is_ours && legal.promotion().is_some_and(|role| role != Role::Queen);
            let doubt = if is_doubted { UNDERPROMOTION_DOUBT } else { 0 };
            let child = self.index_of(store, &after(position, legal), ply + 1, doubt);
            self.edges.push(child as u32);
        }
        self.entries[index].edges = start..self.edges.len() as u32;
        if self.effort.is_stopped() {
            self.most_work = 0;
        }
    }

    /// Works out an entry's numbers and its best child. Returns what the second best would make of its success.
    fn back_up(&mut self, index: usize, ply: u32) -> u32 {
        let (mut least, mut second, mut best, mut most, mut sum) = (SETTLED, SETTLED, 0, 0, 0);
        for (number, child) in (0..).zip(self.children(index)) {
            // Going in a circle holds, and wins nothing. The same is assumed of a line that is too long.
            let is_endless = child.is_on_path || ply >= MOST_PLIES && !child.numbers.is_settled();
            let numbers =
                if is_endless { settled(child.is_ours, self.claim.goal == Goal::Hold) } else { child.numbers };
            if numbers.failure < least {
                (second, least, best) = (least, numbers.failure, number);
            } else {
                second = second.min(numbers.failure);
            }
            (most, sum) = (numbers.success.max(most), (sum + numbers.success).min(SETTLED - 1));
        }
        // The whole sum would count the many transpositions of an ending again and again.
        let failure = if most == SETTLED { SETTLED } else { most + (sum - most).div_ceil(4) };
        (self.entries[index].numbers, self.entries[index].best) = (Numbers { success: least, failure }, best);
        second
    }

    /// Searches below a position until one of its numbers reaches its `limit`.
    fn deepen(&mut self, store: &Store, index: usize, position: &Chess, limit: Numbers, ply: u32) {
        let (moves, work_before) = (position.legal_moves(), self.work);
        let is_stale = std::mem::replace(&mut self.entries[index].round, self.round) < self.round;
        if is_stale && let Some(is_true) = self.verdict(store, position, true) {
            let entry = &mut self.entries[index];
            (entry.numbers, entry.edges) = (settled(entry.is_ours, is_true), 0..0);
            return;
        } else if self.entries[index].edges.is_empty() {
            self.expand(store, index, position, &moves, ply);
        }
        self.entries[index].is_on_path = true;
        loop {
            self.work += 1;
            let second = self.back_up(index, ply);
            let Entry { numbers, best, ref edges, .. } = self.entries[index];
            let is_past_limit = numbers.success >= limit.success || numbers.failure >= limit.failure;
            let Some(&legal) = moves.get(usize::from(best)).filter(|_| !is_past_limit && !self.is_spent()) else {
                break;
            };
            let child = self.edges[edges.start as usize + usize::from(best)] as usize;
            let limit = Numbers {
                success: (limit.failure - numbers.failure + self.entries[child].numbers.success).min(SETTLED),
                // A quarter more than it takes to be overtaken saves much going to and fro.
                failure: limit.success.min(second + second / 4 + 1),
            };
            self.deepen(store, child, &after(position, legal), limit, ply + 1);
        }
        self.entries[index].is_on_path = false;
        self.snags.count(index, position, self.work - work_before);
    }

    /// Opens again each hold that was assumed on some path, and that its children do not bear out.
    fn reopen(&mut self) {
        let mut proven = Vec::from_iter(0..self.entries.len());
        proven.retain(|&index| self.entries[index].is_proven() && !self.entries[index].edges.is_empty());
        self.work += self.entries.len() as u64 / 128;
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            self.work += proven.len() as u64 / 16;
            proven.retain(|&index| {
                let is_ours = self.entries[index].is_ours;
                let telling = self.children(index).position(|child| child.is_proven() == is_ours);
                let entry = &mut self.entries[index];
                entry.best = telling.unwrap_or(0) as u16;
                if telling.is_some() != is_ours {
                    (entry.numbers, has_changed) = (Numbers { success: 1, failure: 1 }, true);
                }
                entry.is_proven()
            });
        }
    }

    /// The proof of a position. Each step is checked anew, so it trusts neither the numbers nor the keys.
    fn gather(&mut self, store: &Store, root: &Chess) -> Option<Tree> {
        let (mut tree, mut pending) = (Tree::default(), vec![root.clone()]);
        while let Some(position) = pending.pop() {
            if tree.contains_key(&position) || store.trees[self.claim.index()].contains_key(&position) {
                continue;
            }
            let moves = position.legal_moves();
            let step = if self.verdict(store, &position, !moves.is_empty()) == Some(true) {
                let proof = store.proofs(self.claim, &position).into_iter().next();
                proof.map_or(Step::End, |(node, still)| Step::Slice(Box::new(node), still))
            } else {
                let entry = &self.entries[*self.indices.get(&key(&position))? as usize];
                let best = moves.get(usize::from(entry.best)).filter(|_| entry.is_proven())?;
                if position.turn() == self.claim.side { Step::Play(*best) } else { Step::AnyMove }
            };
            pending.extend(step.moves(&position).into_iter().map(|legal| after(&position, legal)));
            tree.insert(position, step);
        }
        Some(tree)
    }
}
