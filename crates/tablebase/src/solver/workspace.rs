//! The solver's working memory, which one slice after another can use.

use memmap2::MmapMut;

use super::sheet::Sheet;
use crate::{
    Error, Metric,
    index::{Slice, row::Row},
    storage::{Key, planes_of},
};

/// From this size on, huge pages save more in faults than they waste.
#[cfg(target_os = "linux")]
const HUGE_FROM: usize = 4 << 20;

/// Memory that the system maps only as it is touched, and takes back whole.
#[derive(Default)]
pub struct Workspace(Option<MmapMut>);

/// A *layer* is a sheet for each block of a slice.
fn layers(Key { slice, metric }: Key) -> usize {
    // The open positions of both sides, three frontiers and the values; with pawns, each side's exits too.
    let exits = if slice.pawns().next().is_some() { 2 * (2 + exit_planes(metric)) } else { 0 };
    2 + 3 + 2 * planes_of(metric) + exits
}

pub fn exit_planes(metric: Metric) -> usize {
    planes_of(if metric == Metric::Dtm { metric } else { Metric::Wdl })
}

/// A spare row after each block keeps the same row of different blocks out of one set of the processor's caches.
fn rows_of_sheet(slice: Slice) -> usize {
    slice.rows_in_block() + usize::from(slice.blocks_in_lane() > 1)
}

fn blocks(slice: Slice) -> usize {
    slice.lanes() * slice.blocks_in_lane()
}

fn layer_bytes(slice: Slice) -> usize {
    blocks(slice) * rows_of_sheet(slice) * size_of::<Row>()
}

impl Workspace {
    /// The most that solving a table takes. The captures are listed apart, in about three layers at worst.
    pub fn bytes_for(key: Key) -> usize {
        (layers(key) + 3) * layer_bytes(key.slice)
    }

    pub(super) fn sheets(&mut self, key: Key) -> Result<Sheets<'_>, Error> {
        let bytes = layers(key) * layer_bytes(key.slice);
        let memory = match self.0.take().filter(|memory| memory.len() >= bytes) {
            Some(memory) => memory,
            None => {
                let refused =
                    |_| Error::OutOfMemory { needed_mib: Self::bytes_for(key).div_ceil(1 << 20), budget_mib: None };
                let memory = MmapMut::map_anon(bytes).map_err(refused)?;
                #[cfg(target_os = "linux")]
                if bytes >= HUGE_FROM {
                    // Only advice: small pages work too.
                    let _ = memory.advise(memmap2::Advice::HugePage);
                }
                memory
            }
        };
        Ok(Sheets { rest: bytemuck::cast_slice_mut(&mut self.0.insert(memory)[..bytes]), slice: key.slice })
    }
}

/// Hands out the workspace. What is taken together lies together, so that a plane never used is never mapped.
pub struct Sheets<'a> {
    rest: &'a mut [Row],
    slice: Slice,
}

impl<'a> Sheets<'a> {
    pub fn take(&mut self) -> Sheet<'a> {
        Sheet::new(self.rest.split_off_mut(..rows_of_sheet(self.slice)).expect("every layer is counted"))
    }

    /// A sheet for the real rows of one of a lane's blocks.
    pub fn take_real(&mut self, block: usize) -> Sheet<'a> {
        if !self.slice.has_twins() {
            return self.take();
        }
        Sheet::new(self.rest.split_off_mut(..block % 64).expect("every layer is counted"))
    }

    pub fn take_layer(&mut self) -> Vec<Sheet<'a>> {
        (0..blocks(self.slice)).map(|_| self.take()).collect()
    }
}
