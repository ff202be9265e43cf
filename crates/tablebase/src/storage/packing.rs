//! How the rows of one page become bytes.

use std::cell::RefCell;

use zstd::{
    bulk::{Compressor, Decompressor},
    zstd_safe::CParameter,
};

use super::{key::Key, planes, values::PLANES};
use crate::{
    MAX_MEN, Metric,
    index::{
        Slice,
        row::{self, EMPTY, Row},
    },
};

/// Level 3 packs no tighter, and level 6 a tenth tighter in five times as long.
const ZSTD_LEVEL: i32 = 1;
/// In bytes. Shorter repeats cost more than they save; for mates, a fifth of the time.
const SHORTEST_REPEAT_OF_RESULTS: u32 = 5;
const SHORTEST_REPEAT_OF_MATES: u32 = 7;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> =
        RefCell::new(Compressor::new(ZSTD_LEVEL).expect("the level is valid"));
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// The solver's bit planes, lightly compressed. It is for tables that stay in memory, and for those that take about
    /// as long to solve as zstd would to pack them.
    Planes,
    /// A bit for each position, by zstd. An illegal position counts with the page's commoner result.
    Results,
    /// A byte for each position, by zstd.
    Mates,
}

/// Gives the legal positions that are held in one of a page's rows.
pub type Legal<'a> = &'a dyn Fn(usize) -> Row;

impl Packing {
    pub fn on_disk(key: Key) -> Self {
        match key.metric {
            Metric::Wdl => Self::Results,
            Metric::Dtm if key.slice.men_count() == MAX_MEN => Self::Mates,
            _ => Self::Planes,
        }
    }

    /// A probe unpacks one page, so they are small.
    pub fn rows_in_page(self, slice: Slice) -> usize {
        slice.rows_in_block().min(match self {
            Self::Planes => 8,
            Self::Results => 64,
            Self::Mates => 2,
        })
    }

    /// Adds a page to `bytes`. Each of its rows has `depth` planes.
    pub fn pack(self, page: &[Row], depth: usize, legal: Legal<'_>, bytes: &mut Vec<u8>) {
        match self {
            Self::Planes => planes::compress(page, bytes),
            Self::Results => pack_results(page, depth, legal, bytes),
            Self::Mates => {
                let mut rows = vec![[EMPTY; PLANES]; page.len() / depth];
                for (row, planes) in rows.iter_mut().zip(page.chunks(depth)) {
                    row[..depth].copy_from_slice(planes);
                    transpose_bits(row);
                    transpose_bytes(row);
                }
                compress(&rows, SHORTEST_REPEAT_OF_MATES, bytes);
            }
        }
    }

    /// `None` if the bytes are not such a page.
    pub fn unpack(self, bytes: &[u8], depth: usize, legal: Legal<'_>, page: &mut [Row]) -> Option<()> {
        match self {
            Self::Planes => planes::decompress(bytes, page),
            Self::Results => unpack_results(bytes, depth, legal, page),
            Self::Mates => {
                let mut rows = vec![[EMPTY; PLANES]; page.len() / depth];
                decompress(bytes, &mut rows)?;
                for (row, planes) in rows.iter_mut().zip(page.chunks_mut(depth)) {
                    transpose_bytes(row);
                    transpose_bits(row);
                    planes.copy_from_slice(&row[..depth]);
                }
                Some(())
            }
        }
    }
}

fn compress<T: bytemuck::Pod>(rows: &[T], shortest_repeat: u32, bytes: &mut Vec<u8>) {
    let packed = COMPRESSOR.with_borrow_mut(|zstd| {
        zstd.set_parameter(CParameter::MinMatch(shortest_repeat))?;
        zstd.compress(bytemuck::cast_slice(rows))
    });
    bytes.extend(packed.expect("any bytes can be compressed"));
}

fn decompress<T: bytemuck::Pod>(bytes: &[u8], rows: &mut [T]) -> Option<()> {
    let raw: &mut [u8] = bytemuck::cast_slice_mut(rows);
    let length = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress_to_buffer(bytes, raw)).ok()?;
    (length == raw.len()).then_some(())
}

/// A byte says whether the first plane has the wins, or the legal positions that are not wins. The cursed wins follow.
/// Each plane runs across the rows first, which packs a fourteenth tighter.
fn pack_results(page: &[Row], depth: usize, legal: Legal<'_>, bytes: &mut Vec<u8>) {
    let rows = page.len() / depth;
    let wins = |row: usize| {
        let mut wins = page[row * depth];
        row::or(&mut wins, &page[row * depth + depth - 1]);
        wins
    };
    // A sample of the rows is enough to choose by. Its step meets every file and rank.
    let sample = || (0..rows).step_by(5);
    let won: u64 = sample().map(|row| row::count(&wins(row))).sum();
    let is_inverted = won > 0 && 2 * won > sample().map(|row| row::count(&legal(row))).sum();
    let mut words = vec![0; 64 * page.len()];
    for row in 0..rows {
        let mut first = wins(row);
        if is_inverted {
            row::xor(&mut first, &legal(row));
        }
        for (plane, set) in [&first, &page[row * depth + depth - 1]].into_iter().take(depth).enumerate() {
            for word in 0..64 {
                words[(64 * plane + word) * rows + row] = set[word];
            }
        }
    }
    bytes.push(is_inverted.into());
    compress(&words, SHORTEST_REPEAT_OF_RESULTS, bytes);
}

fn unpack_results(bytes: &[u8], depth: usize, legal: Legal<'_>, page: &mut [Row]) -> Option<()> {
    let (&is_inverted, bytes) = bytes.split_first()?;
    let rows = page.len() / depth;
    let mut words = vec![0; 64 * page.len()];
    decompress(bytes, &mut words)?;
    for (row, planes) in page.chunks_mut(depth).enumerate() {
        for (plane, set) in planes.iter_mut().enumerate() {
            for word in 0..64 {
                set[word] = words[(64 * plane + word) * rows + row];
            }
        }
        if is_inverted == 1 {
            row::xor(&mut planes[0], &legal(row));
        }
        if let [wins, cursed] = planes {
            row::xor(wins, cursed);
        }
    }
    Some(())
}

/// Trades the bits of `high` that are in the `mask` for those of `low` that are `shift` places further up.
#[inline(always)]
fn trade(low: &mut [u64], high: &mut [u64], shift: usize, mask: u64) {
    for (low, high) in low.iter_mut().zip(high) {
        let differences = (*low >> shift ^ *high) & mask;
        *high ^= differences;
        *low ^= differences << shift;
    }
}

/// Transposes eight planes as 8 by 8 bit matrices, so that each byte holds one position's value. It is its own inverse.
fn transpose_bits(planes: &mut [Row; PLANES]) {
    for (step, mask) in [(1, 0x5555_5555_5555_5555), (2, 0x3333_3333_3333_3333), (4, 0x0f0f_0f0f_0f0f_0f0f)] {
        for pair in planes.as_flattened_mut().chunks_exact_mut(2 * 64 * step) {
            let (low, high) = pair.split_at_mut(64 * step);
            trade(low, high, step, mask);
        }
    }
}

/// Reorders the bytes so that neighbours differ in the square of the first piece, and not in that of Black's king,
/// which packs a fourteenth tighter. It is its own inverse.
fn transpose_bytes(planes: &mut [Row; PLANES]) {
    for (step, mask) in [(8, 0x00ff_00ff_00ff_00ff), (16, 0x0000_ffff_0000_ffff), (32, 0x0000_0000_ffff_ffff)] {
        for pair in planes.as_flattened_mut().chunks_exact_mut(2 * step) {
            let (low, high) = pair.split_at_mut(step);
            trade(low, high, step, mask);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_comes_back_in_every_packing_and_other_bytes_never_panic() {
        let mut rng = fastrand::Rng::with_seed(22);
        for round in 0..300 {
            let packing = [Packing::Planes, Packing::Results, Packing::Mates][round % 3];
            let depth = rng.usize(1..=if packing == Packing::Results { 2 } else { PLANES });
            let legal = Vec::from_iter((0..rng.usize(1..9)).map(|_| EMPTY.map(|_| rng.u64(..) | rng.u64(..))));
            let mut page = Vec::new();
            for row in &legal {
                let first = row.map(|legal| legal & (rng.u64(..) ^ if round % 2 == 0 { 0 } else { rng.u64(..) << 9 }));
                page.push(if round % 4 == 0 { *row } else { first });
                let mut rest = *row;
                row::and_not(&mut rest, &page[page.len() - 1]);
                page.extend((1..depth).map(|_| rest.map(|rest| rest & rng.u64(..))));
            }
            let mut bytes = Vec::new();
            let mut back = vec![EMPTY; page.len()];
            packing.pack(&page, depth, &|row| legal[row], &mut bytes);
            assert!(
                packing.unpack(&bytes, depth, &|row| legal[row], &mut back).is_some() && back == page,
                "{packing:?}"
            );
            bytes.truncate(rng.usize(..bytes.len()));
            assert!(packing.unpack(&bytes, depth, &|row| legal[row], &mut back).is_none());
        }
    }
}
