//! One side's best pawn move in each position of a block, and the ply at which it counts.
//!
//! White wins at the ply of its fastest winning pawn move, unless it has won sooner. Black cannot lose before the ply
//! of its slowest losing one, and cannot lose at all if it has one that holds.

use shakmaty::Color;

use super::sheet::Sheet;
use crate::{
    Metric,
    index::row::{self, EMPTY, Row, bits},
    storage::{PLANES, Values, plies_of},
};

pub const NEVER: u32 = u32::MAX;

/// The distance by way of a capture or pawn move by `mover`, after which the table of mates or of results has `value`.
#[inline(always)]
pub fn exit_ply(metric: Metric, mover: Color, value: u8) -> u32 {
    match metric {
        Metric::Dtm => plies_of(metric, !mover, value).map_or(NEVER, |plies| plies + 1),
        _ => plies_of(Metric::Wdl, !mover, value).unwrap_or(NEVER),
    }
}

pub struct Exits<'a> {
    /// The value after the best pawn move.
    pub planes: [Sheet<'a>; PLANES],
    /// The positions whose pawn move has yet to count.
    pub waiting: Sheet<'a>,
    /// Those of each row that are next.
    pub due: Sheet<'a>,
    due_at: [u32; 64],
    /// The least of `due_at`.
    pub next_ply: u32,
}

impl<'a> Exits<'a> {
    pub fn new(waiting: Sheet<'a>, due: Sheet<'a>) -> Self {
        Self { planes: Default::default(), waiting, due, due_at: [NEVER; 64], next_ply: NEVER }
    }

    /// Considers a pawn move that leads to `values`, in the positions `moving`: those that White wins by it.
    #[inline(always)]
    pub fn consider(&mut self, mover: Color, row: usize, moving: &Row, values: &mut Values, best: &mut Values) {
        let mut better = *moving;
        let depth = self.planes.iter().rposition(|plane| plane.has(row)).map_or(0, |top| top + 1);
        if depth > 0 {
            best.clear();
            self.planes[..depth].iter().for_each(|plane| best.push(plane.get(row)));
            best.deepen(values.planes().len());
            values.deepen(depth);
            let mut is_no_better = if mover.is_white() { best.below(values) } else { values.below(best) };
            row::and(&mut is_no_better, self.waiting.get(row));
            row::and_not(&mut better, &is_no_better);
        }
        for (plane, value) in self.planes.iter_mut().zip(values.planes()) {
            let (old, mut new) = (plane.get(row), EMPTY);
            for i in 0..64 {
                new[i] = value[i] & better[i] | old[i] & !better[i];
            }
            plane.set(row, &new);
        }
        self.waiting.add(row, moving);
    }

    /// Finds the waiting positions of a row that count first.
    #[inline(always)]
    pub fn schedule(&mut self, metric: Metric, mover: Color, row: usize) {
        self.due_at[row] = NEVER;
        if !self.waiting.has(row) {
            return;
        }
        let (mut least, mut value) = (*self.waiting.get(row), 0);
        for (k, plane) in self.planes.iter().enumerate().rev().filter(|(_, plane)| plane.has(row)) {
            let mut lower = least;
            if row::and_not(&mut lower, plane.get(row)) {
                least = lower;
            } else {
                value |= 1 << k;
            }
        }
        debug_assert_ne!(value, 0, "only a pawn move that White wins after can wait");
        self.due.set(row, &least);
        self.due_at[row] = exit_ply(metric, mover, value);
        self.next_ply = self.next_ply.min(self.due_at[row]);
    }

    /// Adds the positions that count at `ply` to `into`, and returns their rows. White's `open` positions are the
    /// only ones of its own that are still worth waiting for.
    #[inline(always)]
    pub fn release(&mut self, metric: Metric, ply: u32, open: Option<&Sheet<'_>>, into: &mut Sheet<'_>) -> u64 {
        debug_assert!(self.next_ply >= ply, "no ply with an exit is skipped");
        let mut released = 0;
        if self.next_ply != ply {
            return released;
        }
        self.next_ply = NEVER;
        for row in bits(self.waiting.filled) {
            if self.due_at[row] == ply {
                released |= 1 << row;
                into.add(row, self.due.get(row));
                self.waiting.remove(row, self.due.get(row));
                if let Some(open) = open {
                    self.waiting.keep(row, open.get(row));
                }
                self.schedule(metric, Color::from_white(open.is_some()), row);
            }
            self.next_ply = self.next_ply.min(self.due_at[row]);
        }
        released
    }
}
