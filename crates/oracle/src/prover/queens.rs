//! Keeps the solved queen slices, as far as memory allows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    queen_slice::QueenSlice,
    structure::{Goal, Structure},
};

#[derive(Default)]
pub struct Queens {
    /// Each with the time of its last use.
    slices: FxHashMap<(Goal, Structure), (Arc<QueenSlice>, u64)>,
    time: u64,
}

impl Queens {
    pub fn get(&mut self, goal: Goal, structure: Structure) -> Option<Arc<QueenSlice>> {
        let (slice, used) = self.slices.get_mut(&(goal, structure))?;
        self.time += 1;
        *used = self.time;
        Some(Arc::clone(slice))
    }

    pub fn insert(&mut self, goal: Goal, structure: Structure, slice: QueenSlice) -> Arc<QueenSlice> {
        let slice = Arc::new(slice);
        self.time += 1;
        self.slices.insert((goal, structure), (Arc::clone(&slice), self.time));
        slice
    }

    pub fn bytes(&self) -> usize {
        self.slices.len() * QueenSlice::BYTES
    }

    /// If the slices take more than this, the least recently used quarter goes.
    pub fn shrink_to(&mut self, bytes: usize) {
        while self.bytes() > bytes {
            let mut times = Vec::from_iter(self.slices.values().map(|&(_, used)| used));
            let oldest = *times.select_nth_unstable(self.slices.len() / 4).1;
            self.slices.retain(|_, (_, used)| *used > oldest);
        }
    }
}
