//! Whatever a cached file holds, a probe gives the true distance or says that the table is not solved.
#![no_main]

use std::{fs, path::PathBuf};

use libfuzzer_sys::fuzz_target;
use once_cell::sync::Lazy;
use shakmaty::{CastlingMode, Chess, fen::Fen};
use torres_tablebase::{Dtm, Error, Options, Tablebase};

struct Sound {
    folder: tempfile::TempDir,
    position: Chess,
    dtm: Dtm,
    path: PathBuf,
    bytes: Vec<u8>,
}

fn open(folder: &tempfile::TempDir) -> Tablebase {
    let mut options = Options::default();
    options.cache = Some(folder.path().into());
    Tablebase::with_options(options)
}

static SOUND: Lazy<Sound> = Lazy::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let fen: Fen = "8/8/3K4/1p6/1P6/8/8/7k w - - 0 1".parse().unwrap();
    let position: Chess = fen.into_position(CastlingMode::Standard).unwrap();
    let dtm = open(&folder).probe_dtm(&position).unwrap();
    let path = folder.path().join("KPvKP.dtm.v3");
    Sound { bytes: fs::read(&path).unwrap(), folder, position, dtm, path }
});

// The numbers say which bytes of the sound file to replace.
fuzz_target!(|edit: (u16, u16, &[u8])| {
    let (mut bytes, (start, length, replacement)) = (SOUND.bytes.clone(), edit);
    let start = usize::from(start) % (bytes.len() + 1);
    bytes.splice(start..bytes.len().min(start + usize::from(length)), replacement.iter().copied());
    fs::write(&SOUND.path, &bytes).unwrap();
    match open(&SOUND.folder).solved_only().probe_dtm(&SOUND.position) {
        Ok(dtm) => assert_eq!(dtm, SOUND.dtm),
        Err(error) => assert!(error == Error::NotSolved && bytes != SOUND.bytes),
    }
});
