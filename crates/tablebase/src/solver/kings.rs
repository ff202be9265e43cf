//! The moves of White's king from lane to lane. Where it leaves the triangle, it lands in a mirror image.

use arrayvec::ArrayVec;
use shakmaty::Role;

use super::{moves::reach, sheet::Sheet};
use crate::index::{
    Slice, Symmetry, TRIANGLE,
    row::{self, EMPTY, bits},
    triangle_lane,
};

/// The lanes that the king reaches from one lane, by the symmetry that leads there.
#[derive(Default)]
pub struct Neighbours(ArrayVec<(Symmetry, ArrayVec<usize, 8>), 8>);

impl Neighbours {
    pub fn new(slice: Slice, lane: usize) -> Self {
        let mut neighbours = Self::default();
        if slice.lanes() == 1 {
            return neighbours;
        }
        for to in bits(reach(Role::King, if slice.is_folded() { TRIANGLE[lane].into() } else { lane })) {
            let symmetry = if slice.is_folded() { Symmetry::folding(to as u8) } else { Symmetry::IDENTITY };
            let lane = if slice.is_folded() { triangle_lane(symmetry.index(to) as u8) } else { to };
            match neighbours.0.iter_mut().find(|(known, _)| *known == symmetry) {
                Some((_, lanes)) => lanes.push(lane),
                None => neighbours.0.push((symmetry, [lane].into_iter().collect())),
            }
        }
        neighbours
    }

    /// Adds to `found` the positions of a block, in the `wanted` rows, from which the king can move into `target`.
    #[inline(always)]
    pub fn reaching(&self, target: &[Sheet<'_>], blocks: usize, block: usize, wanted: u64, found: &mut Sheet<'_>) {
        for (symmetry, lanes) in &self.0 {
            let image = if blocks > 1 { symmetry.index(block) } else { 0 };
            let filled = lanes.iter().fold(0, |filled, lane| filled | target[lane * blocks + image].filled);
            for row in bits(wanted & symmetry.undo(filled)) {
                found.prefetch((row + 2) % 64);
                for lane in lanes {
                    target[lane * blocks + image].prefetch(symmetry.index((row + 2) % 64));
                }
                let mut sum = EMPTY;
                for lane in lanes {
                    let sheet = &target[lane * blocks + image];
                    if sheet.has(symmetry.index(row)) {
                        row::or(&mut sum, sheet.get(symmetry.index(row)));
                    }
                }
                symmetry.undo_row(&mut sum);
                found.add(row, &sum);
            }
        }
    }
}
