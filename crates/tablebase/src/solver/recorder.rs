//! Notes the value of each position as it is decided, with as little writing as can be.
//!
//! Writing a value would touch every plane in which it has a one. Instead, all the undecided positions of a row carry
//! the latest value in a Gray code, so that the next value flips one plane for all of them. A position that is decided
//! stops counting, and keeps what it has.

use super::sheet::Sheet;
use crate::{
    Metric,
    index::row::{self, EMPTY, Row},
    storage::PLANES,
};

/// One side's values in one block.
pub struct Recorder<'a> {
    pub planes: [Sheet<'a>; PLANES],
    /// The code that the undecided positions of each row carry.
    codes: [u8; 64],
}

impl Default for Recorder<'_> {
    fn default() -> Self {
        Self { planes: Default::default(), codes: [0; 64] }
    }
}

/// The lowest planes that stay out of the Gray code. A side's distance to zeroing nearly always grows by two.
fn plain_planes(metric: Metric) -> usize {
    usize::from(metric != Metric::Dtm)
}

impl Recorder<'_> {
    /// Moves a row on to `value`, and returns the planes in which its undecided positions must flip.
    #[inline(always)]
    pub fn count_to(&mut self, metric: Metric, row: usize, value: u8) -> u8 {
        let code = value ^ (value >> 1 & u8::MAX << plain_planes(metric));
        std::mem::replace(&mut self.codes[row], code) ^ code
    }

    /// Turns the codes of a row into values, and those of the positions never decided into zeros.
    #[inline(always)]
    pub fn finish(&mut self, metric: Metric, row: usize, undecided: &Row) {
        let mut above = EMPTY;
        let depth = self.planes.iter().rposition(|plane| plane.has(row)).map_or(0, |top| top + 1);
        for (k, plane) in self.planes[..depth].iter_mut().enumerate().rev() {
            if k >= plain_planes(metric) {
                row::xor(&mut above, plane.get(row));
                plane.set(row, &above);
            }
            plane.remove(row, undecided);
        }
    }

    /// The rows in which something was decided.
    pub fn rows(&self) -> u64 {
        self.planes.iter().fold(0, |rows, plane| rows | plane.filled)
    }
}
