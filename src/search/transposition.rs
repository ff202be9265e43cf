//! The transposition table.

use shakmaty::Move;

use super::request::MATE_BOUND;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy)]
pub struct Entry {
    /// See [`code`]; 0 for none.
    pub best: u16,
    pub value: i32,
    pub depth: i32,
    pub bound: Bound,
}

/// Tells a move from the others of its position.
pub fn code(legal: Move) -> u16 {
    let from = legal.from().map_or(0, u16::from);
    from | u16::from(legal.to()) << 6 | legal.promotion().map_or(0, u16::from) << 12
}

pub struct TranspositionTable {
    /// A key and a packed entry. Plain zeroed words, so that the system maps pages only as they are used.
    slots: Vec<[u64; 2]>,
}

impl TranspositionTable {
    /// As large as asked or, if the system refuses, as large as it allows. See [`Self::mebibytes`].
    pub fn new(mebibytes: usize) -> Self {
        let mut slots = mebibytes.max(1) << 16;
        while slots > 1 {
            if let Ok(slots) = bytemuck::allocation::try_zeroed_vec(slots) {
                return Self { slots };
            }
            slots /= 2;
        }
        Self { slots: vec![[0; 2]] }
    }

    pub fn mebibytes(&self) -> usize {
        self.slots.len() >> 16
    }

    /// Empties it. The old slots go first, so that the two never need memory at once.
    pub fn resize(&mut self, mebibytes: usize) {
        self.slots = Vec::new();
        *self = Self::new(mebibytes);
    }

    pub fn clear(&mut self) {
        self.resize(self.mebibytes());
    }

    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.slots.len() as u128) >> 64) as usize
    }

    pub(super) fn get(&self, key: u64, ply: usize) -> Option<Entry> {
        let [stored, packed] = self.slots[self.index(key)];
        (stored == key).then(|| Entry {
            best: packed as u16,
            value: shift_mate(((packed >> 16) as i16).into(), -(ply as i32)),
            depth: ((packed >> 32) as u8).into(),
            bound: [Bound::Upper, Bound::Lower, Bound::Exact][(packed >> 40) as usize % 3],
        })
    }

    pub(super) fn put(&mut self, key: u64, ply: usize, entry: Entry) {
        let value = shift_mate(entry.value, ply as i32) as u16;
        let packed =
            u64::from(entry.best) | u64::from(value) << 16 | (entry.depth as u64) << 32 | (entry.bound as u64) << 40;
        let index = self.index(key);
        self.slots[index] = [key, packed];
    }
}

/// The search counts mates from the root, and the table from the position itself.
fn shift_mate(value: i32, plies: i32) -> i32 {
    if value.abs() > MATE_BOUND { value + value.signum() * plies } else { value }
}
