//! Where a proof-number search is stuck. One slice may settle there what would take the search countless lines.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Position};

use super::slice::{MOST_MOVERS, Slice};

/// A visit that takes less work is not counted, which keeps the snags few.
const LEAST_VISIT: u64 = 100;
/// Hardly any slice is solved with less.
const LEAST_WORK: u64 = 4_000;

/// A position that comes by a capture or a pawn move.
pub struct Snag {
    pub position: Chess,
    /// What the search has spent on the lines from it.
    pub work: u64,
}

#[derive(Default)]
pub struct Snags {
    /// By their entries in the search.
    found: FxHashMap<usize, Snag>,
    /// The work at which each slice is due again.
    due_at: FxHashMap<Slice, u64>,
}

impl Snags {
    /// Counts the work of one visit to a position.
    pub fn count(&mut self, entry: usize, position: &Chess, work: u64) {
        if position.halfmoves() == 0 && work >= LEAST_VISIT {
            self.found.entry(entry).or_insert_with(|| Snag { position: position.clone(), work: 0 }).work += work;
        }
    }

    /// For each slice whose open snags have doubled their work: the costliest of them, with the work of all. The least
    /// work comes first, as that is deepest in the lines.
    pub fn take_due(&mut self, is_open: impl Fn(usize) -> bool) -> Vec<Snag> {
        self.found.retain(|&entry, _| is_open(entry));
        let (mut found, mut by_slice) = (Vec::from_iter(self.found.values()), FxHashMap::default());
        found.sort_by_key(|snag| Reverse(snag.work));
        for Snag { position, work } in found {
            let located = Slice::locate(position.board(), position.turn(), None);
            if let Some((slice, _)) = located.filter(|(slice, _)| slice.movers() < MOST_MOVERS) {
                by_slice.entry(slice).or_insert_with(|| Snag { position: position.clone(), work: 0 }).work += work;
            }
        }
        let mut due = Vec::new();
        for (slice, snag) in by_slice {
            if snag.work >= self.due_at.get(&slice).copied().unwrap_or(LEAST_WORK) {
                self.due_at.insert(slice, 2 * snag.work);
                due.push(snag);
            }
        }
        due.sort_by_key(|snag| snag.work);
        due
    }
}
