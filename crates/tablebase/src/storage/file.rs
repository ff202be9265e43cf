//! The bytes of a table: a line that names it, its pages compressed one by one, and an index.
//!
//! A page is a checksum, its number of planes and its compressed rows; one without a win takes no bytes. The index is where
//! each page ends, then the [`Summary`], then a checksum. Numbers are in the machine's byte order, and checksums are
//! seeded by the table's name, so a file that is damaged, renamed or from another kind of machine fails them.

use std::{
    fmt,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use shakmaty::ByColor;
use twox_hash::XxHash3_64;

use super::{codec, values::PLANES};
use crate::{
    Metric,
    index::{Slice, row::Row},
};

/// Changes whenever the layout or meaning of a file does.
pub const VERSION: u32 = 2;
/// How a file of any version starts.
pub const MAGIC: &str = "torres table ";
const CHECKSUM: usize = size_of::<u64>();
const SUMMARY: usize = 9;

/// Names a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub slice: Slice,
    pub metric: Metric,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.slice, ["wdl", "dtz", "dtm"][self.metric as usize])
    }
}

/// What the solver counted, by side to move. Mirror images count one by one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub legal: ByColor<u64>,
    /// The positions that White wins.
    pub won: ByColor<u64>,
    /// Those of them whose distance is more than fifty moves.
    pub slow: ByColor<u64>,
    /// The longest distance with White to move.
    pub longest: u64,
    /// Its word's number, and Black's king there.
    pub longest_at: (u64, u64),
}

impl Summary {
    fn numbers(&self) -> [u64; SUMMARY] {
        let Self { legal, won, slow, longest, longest_at: (word, king) } = *self;
        [legal.white, legal.black, won.white, won.black, slow.white, slow.black, longest, word, king]
    }

    fn of(n: &[u64]) -> Self {
        let pair = |i: usize| ByColor { white: n[i], black: n[i + 1] };
        Self { legal: pair(0), won: pair(2), slow: pair(4), longest: n[6], longest_at: (n[7], n[8]) }
    }
}

/// Reads and writes the bytes of one table.
pub struct Format {
    title: String,
    seed: u64,
}

impl Format {
    pub fn new(key: Key) -> Self {
        let title = format!("{MAGIC}{VERSION} {key}\n");
        Self { seed: XxHash3_64::oneshot(title.as_bytes()), title }
    }

    fn checksum(&self, part: usize, bytes: &[u8]) -> u64 {
        XxHash3_64::oneshot_with_seed(self.seed.wrapping_add(part as u64), bytes)
    }

    pub fn title(&self) -> &[u8] {
        self.title.as_bytes()
    }

    /// Adds a page of `depth` planes to `bytes`.
    pub fn encode_page(&self, number: usize, rows: &[Row], depth: usize, bytes: &mut Vec<u8>) {
        if depth > 0 {
            let start = bytes.len();
            bytes.extend([0; CHECKSUM]);
            bytes.push(depth as u8);
            codec::compress(rows, bytes);
            let (checksum, body) = bytes[start..].split_at_mut(CHECKSUM);
            checksum.copy_from_slice(&self.checksum(number, body).to_ne_bytes());
        }
    }

    /// A page of `rows` rows, each with all its planes.
    pub fn decode_page(&self, number: usize, rows: usize, bytes: &[u8]) -> io::Result<Box<[Row]>> {
        let (checksum, body) = bytes.split_first_chunk::<CHECKSUM>().ok_or_else(|| damage("a page is cut short"))?;
        let (&depth, block) = body.split_first().ok_or_else(|| damage("a page is cut short"))?;
        if u64::from_ne_bytes(*checksum) != self.checksum(number, body) || usize::from(depth) > PLANES {
            return Err(damage("a page fails its checksum"));
        }
        let mut page: Box<[Row]> = bytemuck::allocation::try_zeroed_slice_box(rows * usize::from(depth))
            .map_err(|()| io::Error::from(io::ErrorKind::OutOfMemory))?;
        codec::decompress(block, &mut page).ok_or_else(|| damage("a page does not decompress"))?;
        Ok(page)
    }

    pub fn write_index(&self, index: &Index, output: &mut dyn Write) -> io::Result<()> {
        let numbers = [&index.ends[..], &index.summary.numbers()].concat();
        let bytes = bytemuck::cast_slice(&numbers);
        output.write_all(&[bytes, &self.checksum(usize::MAX, bytes).to_ne_bytes()].concat())
    }

    pub fn read_index(&self, pages: usize, input: &mut (impl Read + Seek)) -> io::Result<Index> {
        let mut title = vec![0; self.title.len()];
        input.read_exact(&mut title)?;
        let mut numbers = vec![0u64; 1 + pages + SUMMARY + 1];
        let start = input.seek(SeekFrom::End(-(size_of_val(&numbers[..]) as i64)))?;
        input.read_exact(bytemuck::cast_slice_mut(&mut numbers))?;
        let checksum = numbers.pop();
        if title != self.title() || checksum != Some(self.checksum(usize::MAX, bytemuck::cast_slice(&numbers))) {
            return Err(damage("its title or index is wrong"));
        }
        let summary = Summary::of(&numbers.split_off(1 + pages));
        if !numbers.is_sorted() || numbers[pages] != start {
            return Err(damage("its length is wrong"));
        }
        Ok(Index { ends: numbers, summary })
    }
}

pub struct Index {
    /// Where the title ends, and then each page.
    pub ends: Vec<u64>,
    pub summary: Summary,
}

impl Index {
    pub fn page(&self, number: usize) -> Range<usize> {
        self.ends[number] as usize..self.ends[number + 1] as usize
    }
}

fn damage(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}
