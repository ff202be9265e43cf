//! Remembers the searches of skirmishes, for one claim.

use rustc_hash::FxHashMap;
use shakmaty::Chess;

const MOST_REMEMBERED: usize = 100_000;

/// A position, and the most men of the tables that its search read.
pub type Key = (Chess, u8);

/// The greatest depth at which a position's search has failed, and the least at which it has succeeded.
#[derive(Clone, Copy, Default)]
pub struct Searched {
    pub failed: Option<u8>,
    pub proven: Option<u8>,
}

#[derive(Default)]
pub struct Skirmishes(FxHashMap<Key, Searched>);

impl Skirmishes {
    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(Key, Searched)>()
    }

    pub fn get(&self, key: &Key) -> Searched {
        self.0.get(key).copied().unwrap_or_default()
    }

    /// Starts afresh when it is full, or when the system refuses it room to grow.
    pub fn insert(&mut self, key: Key, searched: Searched) {
        if self.0.len() == MOST_REMEMBERED || self.0.try_reserve(1).is_err() {
            self.0.clear();
        }
        self.0.insert(key, searched);
    }
}
