//! One ply for one side over one row of cells: the solver's inner loop, in each vector width.

use shakmaty::Color;

use super::moves::{Cell, Moves};
use crate::storage::plies::PLANES;

/// The instruction set that the inner loop runs on. A value exists only if this processor has it.
#[derive(Clone, Copy, Debug)]
pub struct Vectors {
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    avx2: bool,
}

impl Vectors {
    /// What every processor of the architecture has: SSE2 on x86-64, NEON on Arm.
    pub const BASELINE: Self = Self { avx2: false };

    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") {
            return Self { avx2: true };
        }
        Self::BASELINE
    }
}

/// What one ply reads.
pub struct Sweep<'a, const L: usize> {
    pub moves: &'a Moves<L>,
    /// For White, the positions lost on the ply before. For Black, those that White has not won.
    pub target: &'a [Cell<L>],
    /// One bit for each cell of `target` that the ply before changed.
    pub changed: &'a [u64],
    pub ply: u8,
    pub vectors: Vectors,
}

/// What one ply writes, for one row.
pub struct Row<'a, const L: usize> {
    pub number: usize,
    pub open: &'a mut [Cell<L>],
    /// By plane, then cell.
    pub stored: &'a mut [Cell<L>],
    /// Receives the positions decided now; empty if nobody needs them.
    pub fresh: &'a mut [Cell<L>],
}

impl<const L: usize> Sweep<'_, L> {
    /// Decides what this ply can, and returns the cells that changed.
    pub fn run<const WHITE: bool>(&self, row: Row<'_, L>) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.vectors.avx2 {
            // SAFETY: only `Vectors::widest` sets the flag, after detecting both features.
            return unsafe { self.run_avx2::<WHITE>(row) };
        }
        self.decide::<WHITE>(row)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1")]
    fn run_avx2<const WHITE: bool>(&self, row: Row<'_, L>) -> u64 {
        self.decide::<WHITE>(row)
    }

    #[inline(always)]
    fn decide<const WHITE: bool>(&self, row: Row<'_, L>) -> u64 {
        let mover = Color::from_white(WHITE);
        let cells = row.open.len();
        let mut changed = 0;
        for square in self.moves.worth_visiting(mover, row.number, self.changed) {
            let i = square as usize;
            let open = &mut row.open[i];
            if is_empty(open) {
                continue;
            }
            // White wins if some move reaches a loss. Black loses if no move reaches safety.
            let mut decided = self.moves.reaching(mover, row.number * 64 + i, self.target, open);
            for lane in 0..L {
                decided[lane] = open[lane] & if WHITE { decided[lane] } else { !decided[lane] };
            }
            if is_empty(&decided) {
                continue;
            }
            for lane in 0..L {
                open[lane] ^= decided[lane];
            }
            for plane in planes_of(self.ply) {
                for (word, bits) in row.stored[plane * cells + i].iter_mut().zip(&decided) {
                    *word |= bits;
                }
            }
            if let Some(fresh) = row.fresh.get_mut(i) {
                *fresh = decided;
            }
            changed |= 1 << i;
        }
        changed
    }
}

#[inline(always)]
fn is_empty<const L: usize>(cell: &Cell<L>) -> bool {
    cell.iter().fold(0, |any, word| any | word) == 0
}

/// The planes that are set where this distance is stored.
#[inline(always)]
pub fn planes_of(ply: u8) -> impl Iterator<Item = usize> {
    shakmaty::Bitboard(u64::from(ply) + 1).into_iter().map(|bit| bit as usize % PLANES)
}
