//! One solved table. Its pages are decompressed when they are first read.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
};

use rayon::prelude::*;
use shakmaty::{Color, Square};

use super::{
    file::{Format, Index, Key, Summary},
    values::{Values, plies_of},
};
use crate::{
    Metric,
    index::{Location, Placement, Slice, row::Row},
};

/// A probe decompresses one page, so they are small.
const ROWS_IN_PAGE: usize = 8;
/// Pages are compressed in runs of this many, and this many runs are held at once.
const RUN: usize = 32;

/// A page could not be read. The table must be dropped, and solved again.
#[derive(Debug)]
pub struct Damaged(pub Key);

/// The values of a slice that has just been solved.
pub trait Pages: Sync {
    /// Adds the planes of each of these rows to `page`, and returns how many planes each has.
    fn copy(&self, turn: Color, first_row: usize, rows: usize, page: &mut Vec<Row>) -> usize;
}

enum Source {
    Bytes(Vec<u8>),
    File(PathBuf),
}

pub struct Table {
    pub key: Key,
    format: Format,
    index: Index,
    source: Source,
    /// White's, then Black's. Each is its rows in order, with all the planes of a row together.
    pages: Box<[OnceLock<Box<[Row]>>]>,
    bytes: AtomicUsize,
    /// The memory that all tables hold.
    all_bytes: Arc<AtomicUsize>,
    pub(super) last_used: AtomicU64,
}

fn rows_in_page(slice: Slice) -> usize {
    slice.rows_in_block().min(ROWS_IN_PAGE)
}

fn page_count(slice: Slice) -> usize {
    2 * slice.rows() / rows_in_page(slice)
}

fn copy_page(slice: Slice, pages: &dyn Pages, number: usize, page: &mut Vec<Row>) -> usize {
    let (row, rows) = (number * rows_in_page(slice), slice.rows());
    pages.copy(Color::from_white(row < rows), row % rows, rows_in_page(slice), page)
}

/// Writes a whole file. It uses the current thread pool if the slice has several lanes.
pub(super) fn encode(key: Key, summary: Summary, pages: &dyn Pages, output: &mut dyn Write) -> io::Result<Index> {
    let (format, count) = (Format::new(key), page_count(key.slice));
    let encode_run = |&first: &usize| {
        let (mut bytes, mut ends, mut page) = (Vec::new(), Vec::new(), Vec::new());
        for number in first..count.min(first + RUN) {
            page.clear();
            let depth = copy_page(key.slice, pages, number, &mut page);
            format.encode_page(number, &page, depth, &mut bytes);
            ends.push(bytes.len() as u64);
        }
        (bytes, ends)
    };
    output.write_all(format.title())?;
    let mut index = Index { ends: vec![format.title().len() as u64], summary };
    for firsts in Vec::from_iter((0..count).step_by(RUN)).chunks(RUN) {
        let runs: Vec<_> = match firsts {
            [only] => vec![encode_run(only)],
            _ => firsts.par_iter().map(encode_run).collect(),
        };
        for (bytes, ends) in runs {
            let start = index.ends[index.ends.len() - 1];
            index.ends.extend(ends.iter().map(|end| start + end));
            output.write_all(&bytes)?;
        }
    }
    format.write_index(&index, output)?;
    Ok(index)
}

impl Table {
    fn new(key: Key, index: Index, source: Source, all_bytes: &Arc<AtomicUsize>) -> Self {
        let pages = (0..page_count(key.slice)).map(|_| OnceLock::new()).collect();
        let (bytes, all_bytes, last_used) = (AtomicUsize::new(0), Arc::clone(all_bytes), AtomicU64::new(0));
        let table = Self { key, format: Format::new(key), index, source, pages, bytes, all_bytes, last_used };
        // The title, the path and the store's entry take about as much again as the fields.
        table.grow(2 * size_of::<Self>() + size_of_val(&*table.pages) + size_of_val(&table.index.ends[..]));
        table
    }

    pub(super) fn in_memory(key: Key, summary: Summary, pages: &dyn Pages, all_bytes: &Arc<AtomicUsize>) -> Self {
        let mut bytes = Vec::new();
        let index = encode(key, summary, pages, &mut bytes).expect("writing to memory cannot fail");
        bytes.shrink_to_fit();
        let size = bytes.len();
        let table = Self::new(key, index, Source::Bytes(bytes), all_bytes);
        table.grow(size);
        table
    }

    pub(super) fn in_file(key: Key, index: Index, path: PathBuf, all_bytes: &Arc<AtomicUsize>) -> Self {
        Self::new(key, index, Source::File(path), all_bytes)
    }

    pub(super) fn read_index(key: Key, file: &mut File) -> io::Result<Index> {
        Format::new(key).read_index(page_count(key.slice), file)
    }

    fn grow(&self, bytes: usize) {
        self.bytes.fetch_add(bytes, Relaxed);
        self.all_bytes.fetch_add(bytes, Relaxed);
    }

    pub fn summary(&self) -> &Summary {
        &self.index.summary
    }

    pub(super) fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::File(path) => Some(path),
            Source::Bytes(_) => None,
        }
    }

    /// Whether it tells which wins the fifty-move rule spoils. Distances to mate do if none is that long.
    pub fn has_results(&self) -> bool {
        self.key.metric != Metric::Dtm || self.summary().slow == Default::default()
    }

    #[cold]
    fn load(&self, number: usize) -> io::Result<Box<[Row]>> {
        let (range, rows) = (self.index.page(number), rows_in_page(self.key.slice));
        match &self.source {
            Source::Bytes(bytes) if !range.is_empty() => self.format.decode_page(number, rows, &bytes[range]),
            // Thousands of tables may be open, so none keeps its file open.
            Source::File(path) if !range.is_empty() => {
                let (mut file, mut bytes) = (File::open(path)?, vec![0; range.len()]);
                file.seek(SeekFrom::Start(range.start as u64))?;
                file.read_exact(&mut bytes)?;
                self.format.decode_page(number, rows, &bytes)
            }
            _ => Ok(Box::default()),
        }
    }

    /// The planes of one row.
    #[inline(always)]
    fn row(&self, turn: Color, row: usize) -> Result<&[Row], Damaged> {
        let row = row + turn.fold_wb(0, self.key.slice.rows());
        let shift = rows_in_page(self.key.slice).ilog2();
        let (number, within) = (row >> shift, row & ((1 << shift) - 1));
        let page = match self.pages[number].get() {
            Some(page) => page,
            None => {
                let loaded = self.load(number).map_err(|error| {
                    log::warn!("cannot read {}: {error}", self.key);
                    Damaged(self.key)
                })?;
                self.pages[number].get_or_init(|| {
                    self.grow(size_of_val(&*loaded));
                    loaded
                })
            }
        };
        let depth = page.len() >> shift;
        Ok(&page[within * depth..][..depth])
    }

    /// The plies to White's win in one position, in the table's own metric.
    pub fn probe(&self, location: Location, black_king: Square, turn: Color) -> Result<Option<u32>, Damaged> {
        debug_assert_eq!(location.slice, self.key.slice);
        let (square, mut value) = (location.symmetry.square(black_king) as u32, 0);
        for (k, plane) in self.row(turn, location.word / 64)?.iter().enumerate() {
            value |= ((plane[location.word % 64] >> square & 1) as u8) << k;
        }
        Ok(plies_of(self.key.metric, turn, value))
    }

    /// Reads one placement into one word of `values`, and zeros into the others.
    #[inline(always)]
    pub fn read_word(
        &self,
        placement: &Placement,
        turn: Color,
        word: usize,
        values: &mut Values,
    ) -> Result<(), Damaged> {
        let location = placement.locate();
        debug_assert_eq!(location.slice, self.key.slice);
        let planes = self.row(turn, location.word / 64)?;
        values.clear();
        values.deepen(planes.len());
        for (value, plane) in values.planes_mut().iter_mut().zip(planes) {
            value[word] = location.symmetry.undo(plane[location.word % 64]);
        }
        Ok(())
    }

    /// Reads the row of a placement in `metric`: the table's own, or results.
    #[inline(always)]
    pub fn read_row(
        &self,
        placement: &Placement,
        runner: usize,
        turn: Color,
        metric: Metric,
        values: &mut Values,
    ) -> Result<(), Damaged> {
        let Location { slice, symmetry, word } = placement.locate();
        debug_assert_eq!(slice, self.key.slice);
        debug_assert!(placement.rank_of(runner) <= 1, "a promotion puts at most one piece before the runner");
        values.clear();
        if placement.rank_of(runner) == 0 {
            for plane in self.row(turn, word / 64)? {
                values.push(plane);
            }
        } else {
            // Here the runner moves from row to row of a block.
            let (lane, second, third) = (word >> 18, word >> 6 & 63, word >> 12 & 63);
            let twin = second ^ third ^ symmetry.square(placement.men[runner].square) as usize;
            for square in 0..64 {
                let row = match slice.has_twins() {
                    true => (lane * 64 + square.max(twin)) * 64 + square.min(twin),
                    false => word / 4096 * 64 + square,
                };
                let planes = self.row(turn, row)?;
                values.deepen(planes.len());
                for (value, plane) in values.planes_mut().iter_mut().zip(planes) {
                    value[square] = plane[word % 64];
                }
            }
        }
        if metric == Metric::Wdl {
            values.keep_results(self.key.metric);
        }
        for plane in values.planes_mut() {
            symmetry.undo_row(plane);
        }
        Ok(())
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.all_bytes.fetch_sub(*self.bytes.get_mut(), Relaxed);
    }
}
