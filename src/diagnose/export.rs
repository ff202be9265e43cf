//! Writes the training arrays as NumPy files, one row for each position.

use std::{fs, io, path::Path};

use shakmaty::{Move, Position};

use super::dataset::Sample;
use crate::network::{Encoding, MOVE_SLOTS};

pub fn export(samples: &[Sample], folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let write = |name: &str, item_bytes: usize, row: &dyn Fn(&Sample) -> Vec<u8>| {
        let data: Vec<u8> = samples.iter().flat_map(row).collect();
        let shape = format!("({}, {})", samples.len(), data.len() / item_bytes / samples.len());
        let description = format!("{{'descr': '<u{item_bytes}', 'fortran_order': False, 'shape': {shape}}}");
        // Format 1.0, padded to a header of 128 bytes.
        let header = format!("{description:117}\n");
        fs::write(folder.join(format!("{name}.npy")), [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &data].concat())
    };
    for encoding in Encoding::ALL {
        write(&format!("features-{}", encoding.name()), 1, &|sample| encoding.encode(sample.krk))?;
    }
    write("labels", 1, &|sample| sample.category().labels().map(u8::from).to_vec())?;
    write("legal", 1, &|sample| slots(sample, &sample.position().legal_moves()))?;
    write("optimal", 1, &|sample| slots(sample, &sample.optimal))?;
    write("mate", 1, &|sample| vec![sample.mate as u8])?;
    write("part", 1, &|sample| vec![sample.part as u8])?;
    write("class", 4, &|sample| sample.class.to_le_bytes().to_vec())?;
    fs::write(folder.join("encoding.txt"), Encoding::VERSION)
}

fn slots(sample: &Sample, moves: &[Move]) -> Vec<u8> {
    let mut marked = vec![0; MOVE_SLOTS];
    moves.iter().filter_map(|&legal| sample.krk.slot(legal)).for_each(|slot| marked[slot] = 1);
    marked
}
