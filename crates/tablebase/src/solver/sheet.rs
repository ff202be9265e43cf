//! A set of positions in one block.

use crate::index::row::{self, EMPTY, Row};

/// The rows of one block. A row that is not marked as filled is empty whatever its memory holds, so a sheet is
/// cleared in one step, and loops pass over empty rows without touching them.
#[derive(Default)]
pub struct Sheet<'a> {
    rows: &'a mut [Row],
    pub filled: u64,
}

impl<'a> Sheet<'a> {
    pub fn new(rows: &'a mut [Row]) -> Self {
        Self { rows, filled: 0 }
    }

    #[inline(always)]
    pub fn has(&self, row: usize) -> bool {
        self.filled >> row & 1 == 1
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> &Row {
        if self.has(row) { &self.rows[row] } else { &EMPTY }
    }

    /// Asks the processor to fetch a row that will soon be read.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        #[cfg(target_arch = "x86_64")]
        if self.has(row) {
            use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
            for line in self.rows[row].chunks(8) {
                // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
                unsafe { _mm_prefetch::<_MM_HINT_T1>(line.as_ptr().cast()) };
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = row;
    }

    /// The row, which is marked as filled.
    #[inline(always)]
    pub fn get_mut(&mut self, row: usize) -> &mut Row {
        if !self.has(row) {
            self.set(row, &EMPTY);
        }
        &mut self.rows[row]
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, positions: &Row) {
        row::copy(&mut self.rows[row], positions);
        self.filled |= 1 << row;
    }

    #[inline(always)]
    pub fn add(&mut self, row: usize, positions: &Row) {
        if self.has(row) { row::or(&mut self.rows[row], positions) } else { self.set(row, positions) }
    }

    #[inline(always)]
    pub fn flip(&mut self, row: usize, positions: &Row) {
        if self.has(row) { row::xor(&mut self.rows[row], positions) } else { self.set(row, positions) }
    }

    #[inline(always)]
    pub fn remove(&mut self, row: usize, positions: &Row) {
        if self.has(row) && !row::and_not(&mut self.rows[row], positions) {
            self.filled ^= 1 << row;
        }
    }

    #[inline(always)]
    pub fn keep(&mut self, row: usize, positions: &Row) {
        if self.has(row) && !row::and(&mut self.rows[row], positions) {
            self.filled ^= 1 << row;
        }
    }
}
