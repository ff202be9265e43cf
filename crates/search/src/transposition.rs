//! The transposition table, which threads share without a lock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::{MmapMut, MmapRaw};

use super::{node::Move16, request::MATE_BOUND};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The entry holds no value.
    None,
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best: Move16,
    pub value: i32,
    pub depth: i32,
    pub bound: Bound,
    /// Whether the position has been on a principal variation.
    pub was_principal: bool,
}

impl Entry {
    /// Whether the true value is surely on the same side of `beta` as the entry's.
    pub fn settles(&self, beta: i32) -> bool {
        self.bound == Bound::Exact || self.bound == if self.value >= beta { Bound::Lower } else { Bound::Upper }
    }
}

const AGE_SHIFT: u32 = 59;

/// A packed entry, after its exclusive or with the key: a slot that two threads have torn matches no position.
type Slot = [AtomicU64; 2];

pub struct TranspositionTable {
    /// Zeroed by the system, which maps its pages only as they are used.
    memory: MmapRaw,
    /// Counts searches, modulo 32.
    age: u64,
}

impl TranspositionTable {
    /// As large as asked or, if the system refuses, as large as it allows. See [`Self::mebibytes`].
    pub fn new(mebibytes: usize) -> Self {
        let sizes = std::iter::successors(Some(mebibytes.saturating_mul(1 << 20).max(size_of::<Slot>())), |bytes| {
            Some(bytes / 2)
        });
        let mut sizes = sizes.take_while(|&bytes| bytes >= size_of::<Slot>());
        let memory = sizes.find_map(|bytes| MmapMut::map_anon(bytes).ok()).expect("the system has a page to spare");
        // With small pages, nearly every probe would also miss the processor's cache of addresses.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Self { memory: memory.into(), age: 0 }
    }

    pub fn mebibytes(&self) -> usize {
        self.memory.len() >> 20
    }

    pub fn begin_search(&mut self) {
        self.age = (self.age + 1) % 32;
    }

    #[inline]
    fn slot(&self, key: u64) -> &Slot {
        let index = (u128::from(key) * (self.memory.len() / size_of::<Slot>()) as u128) >> 64;
        // SAFETY: the index is below the number of slots, which is at least one. The memory starts on a page, lives as
        // long as `self`, and is reached only through these atomics, for which any bits are a value.
        unsafe { &*self.memory.as_mut_ptr().cast::<Slot>().add(index as usize) }
    }

    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    #[inline]
    pub fn prefetch(&self, key: u64) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes no memory.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(self.slot(key).as_ptr().cast());
        }
    }

    #[inline]
    pub fn get(&self, key: u64, ply: usize) -> Option<Entry> {
        let [check, packed] = self.slot(key).each_ref().map(|word| word.load(Relaxed));
        (check ^ packed == key).then(|| Entry {
            best: Move16(packed as u16),
            value: shift_mate(((packed >> 16) as i16).into(), -(ply as i32)),
            depth: ((packed >> 48) as u8).into(),
            bound: [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][(packed >> 56) as usize % 4],
            was_principal: packed >> 58 & 1 == 1,
        })
    }

    /// Keeps the entry, unless this search has put a much deeper one in its slot.
    #[inline]
    pub fn put(&self, key: u64, ply: usize, entry: Entry) {
        let slot = self.slot(key);
        let [check, old] = slot.each_ref().map(|word| word.load(Relaxed));
        let is_deeper = i32::from((old >> 48) as u8) > entry.depth + 3 + 2 * i32::from(entry.was_principal);
        if is_deeper && old >> AGE_SHIFT == self.age && entry.bound != Bound::Exact {
            return;
        }
        let best = if entry.best == Move16::NONE && check ^ old == key { old as u16 } else { entry.best.0 };
        let packed = u64::from(best)
            | u64::from(shift_mate(entry.value, ply as i32) as u16) << 16
            | u64::from(entry.depth as u8) << 48
            | (entry.bound as u64) << 56
            | u64::from(entry.was_principal) << 58
            | self.age << AGE_SHIFT;
        slot[0].store(key ^ packed, Relaxed);
        slot[1].store(packed, Relaxed);
    }
}

/// The search counts mates from the root, and the table from the position itself.
fn shift_mate(value: i32, plies: i32) -> i32 {
    if value.abs() > MATE_BOUND { value + value.signum() * plies } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_comes_back_whole_and_a_mate_keeps_its_distance() {
        let table = TranspositionTable::new(1);
        let entry = Entry { best: Move16(0x5abc), value: -31_990, depth: 99, bound: Bound::Lower, was_principal: true };
        table.put(77, 4, entry);
        assert_eq!(table.get(77, 6), Some(Entry { value: -31_988, ..entry }));
        assert_eq!(table.get(78, 6), None);
    }
}
