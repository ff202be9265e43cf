//! One solved table. Its pages are decompressed when they are first read.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
};

use shakmaty::{Color, Square};

use super::{
    format::Format,
    key::{Key, Summary},
    values::{Values, plies_of},
};
use crate::{
    Metric,
    index::{Location, Placement, row::Row},
};

/// A page could not be read. The table must be dropped, and solved again.
#[derive(Debug)]
pub struct Damaged(pub Key);

pub(super) enum Source {
    /// A table that this process has solved stays in memory while there is room, whatever becomes of its file.
    Bytes { bytes: Vec<u8>, saved: Option<PathBuf> },
    /// With the offsets at which the table starts and ends.
    File { path: PathBuf, start: u64, end: u64 },
}

pub struct Table {
    pub key: Key,
    format: Format,
    pub(super) source: Source,
    /// White's, then Black's. Each is its rows in order, with all the planes of a row together.
    pages: Box<[OnceLock<Box<[Row]>>]>,
    bytes: AtomicUsize,
    /// The memory that all tables hold.
    all_bytes: Arc<AtomicUsize>,
    pub(super) last_used: AtomicU64,
}

impl Table {
    pub(super) fn new(key: Key, format: Format, source: Source, all_bytes: &Arc<AtomicUsize>) -> Self {
        let pages: Box<[_]> = (0..format.page_count()).map(|_| OnceLock::new()).collect();
        let packed = if let Source::Bytes { bytes, .. } = &source { bytes.len() } else { 0 };
        // The path and the store's entry take about as much again as the fields.
        let size = 2 * size_of::<Self>() + size_of_val(&*pages) + size_of::<u32>() * pages.len() + packed;
        let all_bytes = Arc::clone(all_bytes);
        let table = Self { key, format, source, pages, bytes: 0.into(), all_bytes, last_used: 0.into() };
        table.grow(size);
        table
    }

    fn grow(&self, bytes: usize) {
        self.bytes.fetch_add(bytes, Relaxed);
        self.all_bytes.fetch_add(bytes, Relaxed);
    }

    pub fn summary(&self) -> &Summary {
        &self.format.summary
    }

    pub(super) fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::File { path, .. } => Some(path),
            Source::Bytes { saved, .. } => saved.as_deref(),
        }
    }

    pub fn has_results(&self) -> bool {
        self.summary().gives_results(self.key.metric)
    }

    /// Whether it has the position. If not, it has those that the position's moves lead to.
    pub fn holds(&self, location: Location, turn: Color) -> bool {
        self.format.sides.words(turn, location.word / 64) >> (location.word % 64) & 1 == 1
    }

    #[cold]
    fn load(&self, number: usize) -> io::Result<Box<[Row]>> {
        let range = self.format.page(number);
        match &self.source {
            _ if range.is_empty() => Ok(Box::default()),
            Source::Bytes { bytes, .. } => self.format.decode_page(number, &bytes[range]),
            // Thousands of tables may be open, so none keeps its file open.
            Source::File { path, start, .. } => {
                let mut file = File::open(path)?;
                let mut bytes = vec![0; range.len()];
                file.seek(SeekFrom::Start(start + range.start as u64))?;
                file.read_exact(&mut bytes)?;
                self.format.decode_page(number, &bytes)
            }
        }
    }

    /// The planes of one row.
    #[inline(always)]
    fn row(&self, turn: Color, row: usize) -> Result<&[Row], Damaged> {
        let row = row + turn.fold_wb(0, self.key.slice.rows());
        let shift = self.format.rows_in_page.ilog2();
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
        debug_assert!(location.slice == self.key.slice && self.holds(location, turn));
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
