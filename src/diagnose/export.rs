//! Writes the training arrays as NumPy files. `docs/models.md` lists them.

use std::{fs, io, path::Path};

use shakmaty::{Move, Position};
use torres_rules::after;
use torres_tablebase::Tablebase;

use super::dataset::{Sample, samples};
use crate::network::{Encoding, MOVE_SLOTS};

/// The distance to mate recorded for a move that draws.
const NO_MATE: u8 = u8::MAX;

pub fn export(tables: &Tablebase, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let samples = samples(tables).map_err(io::Error::other)?;
    let write = |name: &str, item_bytes: usize, row: &dyn Fn(&Sample) -> Vec<u8>| {
        write_array(folder, name, samples.len(), item_bytes, &samples.iter().flat_map(row).collect::<Vec<_>>())
    };
    for encoding in Encoding::ALL {
        write(&format!("features-{}", encoding.name()), 1, &|sample| encoding.encode(sample.krk))?;
    }
    write("labels", 1, &|sample| sample.category().labels().map(u8::from).to_vec())?;
    write("moves", 1, &|sample| {
        let position = sample.position();
        let plies = |legal: Move| tables.probe_dtm(&after(&position, legal)).ok()?.plies();
        let mut mates = vec![0; MOVE_SLOTS];
        for (legal, slot) in position.legal_moves().into_iter().filter_map(|m| Some((m, sample.krk.slot(m)?))) {
            mates[slot] = plies(legal).map_or(NO_MATE, |plies| (plies / 2 + 1) as u8);
        }
        mates
    })?;
    write("mate", 1, &|sample| vec![sample.mate as u8])?;
    write("part", 1, &|sample| vec![sample.part as u8])?;
    write("class", 4, &|sample| sample.class.to_le_bytes().to_vec())?;
    let permutation =
        |length: usize, image: fn(usize) -> usize| (0..length).map(|i| image(i) as u8).collect::<Vec<_>>();
    write_array(folder, "transposed-features", 1, 1, &permutation(Encoding::FEATURES, Encoding::transposed_feature))?;
    write_array(folder, "transposed-slots", 1, 1, &permutation(MOVE_SLOTS, Encoding::transposed_slot))?;
    fs::write(folder.join("encoding.txt"), Encoding::VERSION)
}

/// A two-dimensional array of unsigned numbers, in format 1.0 with a header of 128 bytes.
fn write_array(folder: &Path, name: &str, rows: usize, item_bytes: usize, data: &[u8]) -> io::Result<()> {
    let shape = format!("({rows}, {})", data.len() / item_bytes / rows);
    let description = format!("{{'descr': '<u{item_bytes}', 'fortran_order': False, 'shape': {shape}}}");
    let header = format!("{description:117}\n");
    fs::write(folder.join(format!("{name}.npy")), [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), data].concat())
}
