//! The bytes of a table: its pages, packed one by one, and then an index.
//!
//! A page is a checksum, its number of planes and its packed rows; one without a win takes no bytes. The index is where
//! each page ends, then the [`Summary`], then a checksum. Numbers are in the machine's byte order, and checksums are
//! seeded by the table's name, so bytes that are damaged, misplaced or from another kind of machine fail them.

use std::{
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
};

use rayon::prelude::*;
use shakmaty::Color;
use twox_hash::XxHash3_64;

use super::{
    file::{VERSION, damage},
    key::{Key, SUMMARY_NUMBERS, Summary},
    packing::Packing,
    pages::Pages,
    sides::Sides,
    values::PLANES,
};
use crate::{
    Cancel, Error,
    index::row::{Row, bits},
};

const CHECKSUM: usize = size_of::<u32>();
/// One thread packs a run of this many rows, and this many runs are held at once.
const ROWS_IN_RUN: usize = 256;
const RUNS_AT_ONCE: usize = 32;

pub struct Format {
    key: Key,
    packing: Packing,
    pub rows_in_page: usize,
    pub sides: Sides,
    pub summary: Summary,
    /// Zero, and then where each page ends. White's pages come first.
    ends: Vec<u32>,
    seed: u64,
}

fn seed(key: Key) -> u64 {
    XxHash3_64::oneshot(format!("{VERSION} {key}").as_bytes())
}

fn checksum(seed: u64, part: usize, bytes: &[u8]) -> [u8; CHECKSUM] {
    (XxHash3_64::oneshot_with_seed(seed.wrapping_add(part as u64), bytes) as u32).to_ne_bytes()
}

fn page_count(key: Key, packing: Packing) -> usize {
    2 * key.slice.rows() / packing.rows_in_page(key.slice)
}

impl Format {
    fn new(key: Key, packing: Packing, summary: Summary, ends: Vec<u32>) -> Self {
        let rows_in_page = packing.rows_in_page(key.slice);
        Self { key, packing, rows_in_page, sides: Sides::new(key, &summary, packing), summary, ends, seed: seed(key) }
    }

    pub fn page_count(&self) -> usize {
        page_count(self.key, self.packing)
    }

    /// From the start of the table's bytes.
    pub fn page(&self, number: usize) -> Range<usize> {
        self.ends[number] as usize..self.ends[number + 1] as usize
    }

    /// The side to move, and the first row.
    fn place(&self, page: usize) -> (Color, usize) {
        let row = page * self.rows_in_page;
        (Color::from_white(row < self.key.slice.rows()), row % self.key.slice.rows())
    }

    fn clear_absent(&self, turn: Color, row: usize, planes: &mut [Row]) {
        for word in bits(!self.sides.words(turn, row)) {
            planes.iter_mut().for_each(|plane| plane[word] = 0);
        }
    }

    fn legal(&self, turn: Color, row: usize) -> Row {
        let mut legal = [self.key.slice.legal_row(row, turn)];
        self.clear_absent(turn, row, &mut legal);
        legal[0]
    }

    /// It uses the current thread pool, unless the slice is small.
    pub fn encode(
        key: Key,
        packing: Packing,
        summary: Summary,
        pages: &dyn Pages,
        cancel: &Cancel,
    ) -> Result<(Self, Vec<u8>), Error> {
        let mut format = Self::new(key, packing, summary, vec![0]);
        let mut bytes = Vec::new();
        let count = format.page_count();
        let run = ROWS_IN_RUN / format.rows_in_page;
        for firsts in Vec::from_iter((0..count).step_by(run)).chunks(RUNS_AT_ONCE) {
            let encode_run = |&first: &usize| format.encode_run(first..count.min(first + run), pages);
            let runs: Vec<_> = match firsts {
                [only] => vec![encode_run(only)],
                _ => cancel.check().map(|()| firsts.par_iter().map(encode_run).collect())?,
            };
            for (packed, ends) in runs {
                let start = bytes.len() as u32;
                let needed_mib = 2 * bytes.len().div_ceil(1 << 20);
                bytes.try_reserve(packed.len()).map_err(|_| Error::OutOfMemory { needed_mib, budget_mib: None })?;
                format.ends.extend(ends.iter().map(|end| start + end));
                bytes.extend(packed);
            }
        }
        let index = [bytemuck::cast_slice(&format.ends), bytemuck::cast_slice(&summary.numbers())].concat();
        bytes.extend(&index);
        bytes.extend(checksum(format.seed, usize::MAX, &index));
        bytes.shrink_to_fit();
        Ok((format, bytes))
    }

    /// The bytes of these pages, and where each ends.
    fn encode_run(&self, numbers: Range<usize>, pages: &dyn Pages) -> (Vec<u8>, Vec<u32>) {
        let mut bytes = Vec::new();
        let mut ends = Vec::new();
        let mut page = Vec::new();
        for number in numbers {
            page.clear();
            self.encode_page(number, pages, &mut page, &mut bytes);
            ends.push(bytes.len() as u32);
        }
        (bytes, ends)
    }

    fn encode_page(&self, number: usize, pages: &dyn Pages, page: &mut Vec<Row>, bytes: &mut Vec<u8>) {
        let (turn, first) = self.place(number);
        let is_held = (first..first + self.rows_in_page).any(|row| self.sides.words(turn, row) != 0);
        let depth = if is_held { pages.copy(turn, first, self.rows_in_page, page) } else { 0 };
        if depth == 0 {
            return;
        }
        for (planes, row) in page.chunks_mut(depth).zip(first..) {
            self.clear_absent(turn, row, planes);
        }
        let start = bytes.len();
        bytes.extend([0; CHECKSUM]);
        bytes.push(depth as u8);
        self.packing.pack(page, depth, &|row| self.legal(turn, first + row), bytes);
        let (sum, body) = bytes[start..].split_at_mut(CHECKSUM);
        sum.copy_from_slice(&checksum(self.seed, number, body));
    }

    /// The rows of a page, each with all its planes.
    pub fn decode_page(&self, number: usize, bytes: &[u8]) -> io::Result<Box<[Row]>> {
        let (sum, body) = bytes.split_first_chunk::<CHECKSUM>().ok_or_else(|| damage("a page is cut short"))?;
        let (&depth, packed) = body.split_first().ok_or_else(|| damage("a page is cut short"))?;
        let depth = usize::from(depth);
        if *sum != checksum(self.seed, number, body) || !(1..=PLANES).contains(&depth) {
            return Err(damage("a page fails its checksum"));
        }
        let mut page: Box<[Row]> = bytemuck::allocation::try_zeroed_slice_box(self.rows_in_page * depth)
            .map_err(|()| io::Error::from(io::ErrorKind::OutOfMemory))?;
        let (turn, first) = self.place(number);
        let unpacked = self.packing.unpack(packed, depth, &|row| self.legal(turn, first + row), &mut page);
        unpacked.ok_or_else(|| damage("a page does not decompress"))?;
        Ok(page)
    }

    /// Reads the index of a table that ends at this offset of a file, and returns where the table starts.
    pub fn read(key: Key, file: &mut (impl Read + Seek), end: u64) -> io::Result<(Self, u64)> {
        let packing = Packing::on_disk(key);
        let ends_bytes = size_of::<u32>() * (1 + page_count(key, packing));
        let mut index = vec![0; ends_bytes + size_of::<[u64; SUMMARY_NUMBERS]>() + CHECKSUM];
        let pages_end = end.checked_sub(index.len() as u64).ok_or_else(|| damage("its place is wrong"))?;
        file.seek(SeekFrom::Start(pages_end))?;
        file.read_exact(&mut index)?;
        let sum = index.split_off(index.len() - CHECKSUM);
        if sum != checksum(seed(key), usize::MAX, &index) {
            return Err(damage("its index fails its checksum"));
        }
        let ends: Vec<u32> = bytemuck::pod_collect_to_vec(&index[..ends_bytes]);
        let summary = Summary::of(&bytemuck::pod_collect_to_vec(&index[ends_bytes..]));
        match pages_end.checked_sub(ends[ends.len() - 1].into()) {
            Some(start) if ends.is_sorted() => Ok((Self::new(key, packing, summary, ends), start)),
            _ => Err(damage("its length is wrong")),
        }
    }
}
