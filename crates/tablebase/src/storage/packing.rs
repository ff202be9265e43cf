//! How the rows of one page become bytes.

use std::cell::RefCell;

use zstd::bulk::{Compressor, Decompressor};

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
            Self::Mates => compress(&Vec::from_iter(page.chunks(depth).map(to_bytes)), bytes),
        }
    }

    /// `None` if the bytes are not such a page.
    pub fn unpack(self, bytes: &[u8], depth: usize, legal: Legal<'_>, page: &mut [Row]) -> Option<()> {
        match self {
            Self::Planes => planes::decompress(bytes, page),
            Self::Results => unpack_results(bytes, depth, legal, page),
            Self::Mates => {
                let mut rows = vec![[[0; PLANES]; 64]; page.len() / depth];
                decompress(bytes, &mut rows)?;
                page.chunks_mut(depth).zip(&rows).for_each(|(planes, row)| from_bytes(row, planes));
                Some(())
            }
        }
    }
}

fn compress<T: bytemuck::Pod>(rows: &[T], bytes: &mut Vec<u8>) {
    let raw = bytemuck::cast_slice(rows);
    bytes.extend(COMPRESSOR.with_borrow_mut(|zstd| zstd.compress(raw)).expect("any bytes can be compressed"));
}

fn decompress<T: bytemuck::Pod>(bytes: &[u8], rows: &mut [T]) -> Option<()> {
    let raw: &mut [u8] = bytemuck::cast_slice_mut(rows);
    let length = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress_to_buffer(bytes, raw)).ok()?;
    (length == raw.len()).then_some(())
}

/// A byte says whether the first rows have the wins, or the legal positions that are not wins. The cursed wins follow.
fn pack_results(page: &[Row], depth: usize, legal: Legal<'_>, bytes: &mut Vec<u8>) {
    let mut wins = Vec::from_iter(page.iter().step_by(depth).copied());
    let cursed = Vec::from_iter(page.chunks(depth).filter_map(|planes| planes.get(1)).copied());
    wins.iter_mut().zip(&cursed).for_each(|(wins, cursed)| row::or(wins, cursed));
    // A sample of the rows is enough to choose by. The step is prime, so it meets every file and rank.
    let sample = || (0..wins.len()).step_by(5);
    let won: u64 = sample().map(|row| row::count(&wins[row])).sum();
    let is_inverted = won > 0 && 2 * won > sample().map(|row| row::count(&legal(row))).sum();
    if is_inverted {
        wins.iter_mut().enumerate().for_each(|(row, wins)| row::xor(wins, &legal(row)));
    }
    bytes.push(is_inverted.into());
    wins.extend(cursed);
    compress(&wins, bytes);
}

fn unpack_results(bytes: &[u8], depth: usize, legal: Legal<'_>, page: &mut [Row]) -> Option<()> {
    let (&is_inverted, bytes) = bytes.split_first()?;
    decompress(bytes, page)?;
    let (wins, cursed) = page.split_at_mut(page.len() / depth);
    if is_inverted == 1 {
        wins.iter_mut().enumerate().for_each(|(row, wins)| row::xor(wins, &legal(row)));
    }
    if !cursed.is_empty() {
        wins.iter_mut().zip(&*cursed).for_each(|(wins, cursed)| row::xor(wins, cursed));
        let by_row = Vec::from_iter(wins.iter().zip(&*cursed).flat_map(|(wins, cursed)| [*wins, *cursed]));
        page.get_mut(..by_row.len())?.copy_from_slice(&by_row);
    }
    Some(())
}

/// Transposes eight planes as 8 by 8 bit matrices, so that each byte holds one position's value. It is its own inverse.
fn transpose(planes: &mut [Row; PLANES]) {
    for (shift, mask) in [(1, 0x5555_5555_5555_5555_u64), (2, 0x3333_3333_3333_3333), (4, 0x0f0f_0f0f_0f0f_0f0f)] {
        for low in (0..PLANES).filter(|plane| plane & shift == 0) {
            let [low, high] = planes.get_disjoint_mut([low, low + shift]).expect("the planes differ");
            for word in 0..64 {
                let swapped = (low[word] >> shift ^ high[word]) & mask;
                high[word] ^= swapped;
                low[word] ^= swapped << shift;
            }
        }
    }
}

/// For each word, the values on the 64 squares of Black's king.
type Bytes = [[u64; PLANES]; 64];

fn to_bytes(planes: &[Row]) -> Bytes {
    let mut files = [EMPTY; PLANES];
    files[..planes.len()].copy_from_slice(planes);
    transpose(&mut files);
    std::array::from_fn(|word| std::array::from_fn(|file| files[file][word]))
}

fn from_bytes(bytes: &Bytes, planes: &mut [Row]) {
    let mut files = std::array::from_fn(|file| std::array::from_fn(|word| bytes[word][file]));
    transpose(&mut files);
    planes.copy_from_slice(&files[..planes.len()]);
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
