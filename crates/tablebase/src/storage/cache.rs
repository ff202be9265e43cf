//! Solved halves on disk. Any trouble with the cache costs only the time to solve again.
//!
//! A file is one line of text that names its version and contents, then an LZ4 frame with block and
//! content checksums that holds each slice's words, little-endian.

use std::{
    fs::{self, File},
    io::{self, BufReader, BufWriter, Read, Write},
    path::PathBuf,
    time::Duration,
};

use lz4_flex::frame::{BlockSize, FrameDecoder, FrameEncoder, FrameInfo};
use shakmaty::Color;

use super::{
    half::{Half, Metric},
    material::{MAX_MEN, Material},
    slice::Slice,
};

/// Changes whenever the layout or meaning of the stored words does.
const VERSION: u32 = 1;
const UNFINISHED: &str = "torres-unfinished-";
/// An unfinished file this old belongs to a process that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
const WORDS_PER_COPY: usize = 4096;

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// Smaller halves are solved about as fast as they are read.
    pub(super) fn is_worthwhile(material: &Material) -> bool {
        material.men() + material.pawns().len() > MAX_MEN
    }

    fn path(&self, material: &Material, metric: Metric) -> PathBuf {
        self.folder.join(format!("{material}.{}.v{VERSION}", metric.name()))
    }

    pub(super) fn load(&self, material: &Material, metric: Metric) -> Option<Half> {
        let path = self.path(material, metric);
        let mut half = Half::unsolved(material, metric);
        let outcome = File::open(&path).and_then(|file| read(file, &mut half));
        outcome.inspect_err(|error| log::info!("cannot read {}: {error}", path.display())).ok().map(|()| half)
    }

    pub(super) fn save(&self, half: &Half) {
        let path = self.path(&half.material, half.metric);
        let attempt = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            self.remove_abandoned()?;
            let mut file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(&self.folder)?;
            write(&mut file, half)?;
            file.persist(&path)?;
            Ok(())
        };
        if let Err(error) = attempt() {
            log::warn!("cannot write {}: {error}", path.display());
        }
    }

    fn remove_abandoned(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.folder)?.flatten() {
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            if entry.file_name().to_string_lossy().starts_with(UNFINISHED) && age() > Some(ABANDONED_AFTER) {
                // Another process may have removed it first.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }
}

fn header(half: &Half) -> String {
    format!("torres table {VERSION} {} {}\n", half.material, half.metric.name())
}

fn write(file: impl Write, half: &Half) -> io::Result<()> {
    let mut file = BufWriter::new(file);
    file.write_all(header(half).as_bytes())?;
    let checked = FrameInfo::new().block_size(BlockSize::Max256KB).block_checksums(true).content_checksum(true);
    let mut frame = FrameEncoder::with_frame_info(checked, file);
    for slice in half.slices.iter().flatten() {
        for words in Color::ALL.iter().flat_map(|&turn| slice.stored[turn].chunks(WORDS_PER_COPY)) {
            frame.write_all(words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().as_flattened())?;
        }
    }
    frame.finish()?.flush()
}

fn read(file: File, half: &mut Half) -> io::Result<()> {
    let mut file = BufReader::new(file);
    let expected = header(half);
    let mut found = vec![0; expected.len()];
    file.read_exact(&mut found)?;
    if found != expected.as_bytes() {
        return Err(io::Error::other("it holds something else"));
    }
    let mut frame = FrameDecoder::new(file);
    let mut bytes = vec![[0; 8]; WORDS_PER_COPY];
    for number in half.slice_numbers() {
        let mut slice = Slice::blank(half.layout(number));
        for turn in Color::ALL {
            for words in slice.stored[turn].chunks_mut(WORDS_PER_COPY) {
                frame.read_exact(bytes[..words.len()].as_flattened_mut())?;
                words.iter_mut().zip(&bytes).for_each(|(word, bytes)| *word = u64::from_le_bytes(*bytes));
            }
        }
        half.slices[number] = Some(slice);
    }
    // Reading past the end is what verifies the content checksum.
    if frame.read(&mut [0])? == 0 { Ok(()) } else { Err(io::Error::other("it is too long")) }
}
