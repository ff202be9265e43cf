//! A set of positions of one slice, with one side to move.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;
use torres_tablebase::internals::row::bits;

use super::{grid::Grid, men::Point};
use crate::prover::effort::Shortfall;

/// From this size on, memory comes straight from the system, which takes it back whole.
const MAPPED_BYTES: usize = 512 << 10;

/// Grids that start empty.
pub enum Grids {
    Allocated(Vec<Grid>),
    Mapped(MmapMut),
}

impl Grids {
    pub fn new(count: usize) -> Result<Self, Shortfall> {
        let bytes = count * size_of::<Grid>();
        if bytes < MAPPED_BYTES {
            return Ok(Self::Allocated(vec![Grid::EMPTY; count]));
        }
        let memory = MmapMut::map_anon(bytes).map_err(|_| Shortfall::Memory)?;
        // Only advice: small pages work too.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped(memory))
    }
}

impl Deref for Grids {
    type Target = [Grid];

    #[inline(always)]
    fn deref(&self) -> &[Grid] {
        match self {
            Self::Allocated(grids) => grids,
            Self::Mapped(memory) => bytemuck::cast_slice(memory),
        }
    }
}

impl DerefMut for Grids {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Grid] {
        match self {
            Self::Allocated(grids) => grids,
            Self::Mapped(memory) => bytemuck::cast_slice_mut(memory),
        }
    }
}

/// The legal positions in which the side that has just moved gets its way: those that White wins, if Black is to move,
/// and otherwise those that White does not win. So a move succeeds if it leads into the plane.
pub enum Plane {
    Dense(Grids),
    /// For each grid, which of its words are not zero, and where those start in `words`.
    Sparse {
        index: Box<[(u64, usize)]>,
        words: Box<[u64]>,
    },
}

impl Plane {
    /// Leaves out the words that are zero, if at least half are.
    #[inline(always)]
    pub fn new(grids: Grids) -> Self {
        if grids.len() == 1 {
            return Self::Dense(grids);
        }
        let (mut index, mut count) = (Vec::with_capacity(grids.len()), 0);
        for grid in grids.iter() {
            let mut filled = 0;
            for (place, &word) in grid.0.iter().enumerate() {
                filled |= u64::from(word != 0) << place;
            }
            index.push((filled, count));
            count += filled.count_ones() as usize;
        }
        let mut words = Vec::new();
        if count > 32 * grids.len() || words.try_reserve_exact(count).is_err() {
            return Self::Dense(grids);
        }
        for (grid, &(filled, _)) in grids.iter().zip(&index) {
            words.extend(bits(filled).map(|place| grid.0[place]));
        }
        Self::Sparse { index: index.into(), words: words.into() }
    }

    /// Of a plane with this many grids.
    pub fn most_bytes(grids: usize) -> usize {
        grids * size_of::<Grid>()
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Dense(grids) => size_of_val(&**grids),
            Self::Sparse { index, words } => size_of_val(&**index) + size_of_val(&**words),
        }
    }

    /// One grid, which may be made in `room`. `None` is an empty one.
    #[inline(always)]
    pub fn grid<'a>(&'a self, number: usize, room: &'a mut Grid) -> Option<&'a Grid> {
        match self {
            Self::Dense(grids) => Some(&grids[number]),
            Self::Sparse { index, words } => {
                let (filled, start) = index[number];
                if filled == 0 {
                    return None;
                }
                room.set(&Grid::EMPTY);
                for (place, &word) in bits(filled).zip(&words[start..]) {
                    room.0[place] = word;
                }
                Some(room)
            }
        }
    }

    pub fn contains(&self, point: Point) -> bool {
        let [white, black] = point.kings;
        match self {
            Self::Dense(grids) => grids[point.grid].contains(point.kings),
            Self::Sparse { index, words } => {
                let (filled, start) = index[point.grid];
                let before = (filled & ((1 << white as u32) - 1)).count_ones() as usize;
                filled >> white as u32 & 1 == 1 && words[start + before] >> black as u32 & 1 == 1
            }
        }
    }

    /// All its grids, one after another.
    pub fn write(&self, grids: usize, output: &mut impl std::io::Write) -> std::io::Result<()> {
        let mut room = Grid::EMPTY;
        for number in 0..grids {
            output.write_all(bytemuck::bytes_of(self.grid(number, &mut room).unwrap_or(&Grid::EMPTY)))?;
        }
        Ok(())
    }

    /// The inverse of [`Plane::write`].
    pub fn read(grids: usize, input: &mut impl std::io::Read) -> Option<Self> {
        let mut grids = Grids::new(grids).ok()?;
        input.read_exact(bytemuck::cast_slice_mut(&mut grids)).ok()?;
        Some(Self::new(grids))
    }
}
