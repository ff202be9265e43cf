//! A file of the cache. It has the tables of one side's wins in one ending and metric, a table for each slice solved.
//!
//! A line that names the file comes first. Then there is a *slot* for each arrangement of the pawns, which holds the
//! offset at which that table ends, or zero. A table is appended whole before its slot is filled, so a reader never
//! meets half of one, and processes need no lock. If two should collide, a checksum fails.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use super::key::{Key, METRIC_NAMES};

/// Changes whenever the layout or meaning of a file does.
pub const VERSION: u32 = 3;
/// How a file of any version starts.
pub const MAGIC: &str = "torres table ";
const PAWN_SQUARES: u64 = 48;
const SLOT: u64 = size_of::<u64>() as u64;

/// Such as `KRPvKR.dtm.v3`.
pub fn name(key: Key) -> String {
    format!("{}.{}.v{VERSION}", key.slice.material(), METRIC_NAMES[key.metric as usize])
}

fn title(key: Key) -> String {
    format!("{MAGIC}{}\n", name(key))
}

/// Whether the file is for more than this one table.
pub fn is_shared(key: Key) -> bool {
    key.slice.pawns().next().is_some()
}

fn slot_offset(key: Key) -> u64 {
    let slot = key.slice.pawns().fold(0, |slot, pawn| slot * PAWN_SQUARES + pawn.square as u64 - 8);
    title(key).len() as u64 + SLOT * slot
}

fn slots_end(key: Key) -> u64 {
    title(key).len() as u64 + SLOT * PAWN_SQUARES.pow(key.slice.pawns().count() as u32)
}

pub fn damage(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

/// The offset at which the table ends, if the file has it.
pub fn read_slot(file: &mut File, key: Key) -> io::Result<Option<u64>> {
    let mut start = title(key).into_bytes();
    let is_whole = file.metadata()?.len() >= slots_end(key);
    if !is_whole || file.read_exact(&mut start).map(|()| start != title(key).as_bytes())? {
        return Err(damage("its title is wrong, or it is cut short"));
    }
    let mut end = [0; SLOT as usize];
    file.seek(SeekFrom::Start(slot_offset(key)))?;
    file.read_exact(&mut end)?;
    Ok(Some(u64::from_ne_bytes(end)).filter(|&end| end > 0))
}

fn write_slot(file: &mut File, key: Key, end: u64) -> io::Result<()> {
    file.seek(SeekFrom::Start(slot_offset(key)))?;
    file.write_all(&end.to_ne_bytes())
}

/// Makes a file with one table out of an empty one.
pub fn fill(file: &mut File, key: Key, table: &[u8]) -> io::Result<()> {
    file.write_all(title(key).as_bytes())?;
    write_slot(file, key, slots_end(key) + table.len() as u64)?;
    file.seek(SeekFrom::Start(slots_end(key)))?;
    file.write_all(table)
}

pub fn append(path: &Path, key: Key, table: &[u8]) -> io::Result<()> {
    let mut head = File::options().write(true).open(path)?;
    let mut tail = File::options().append(true).open(path)?;
    let length = head.metadata()?.len();
    // On a full disk, the space that half a table has taken is given back.
    tail.write_all(table).inspect_err(|_| drop(head.set_len(length)))?;
    write_slot(&mut head, key, tail.stream_position()?)
}
