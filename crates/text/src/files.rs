//! Reading and replacing text files.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Opens a text file, or standard input for `-`. A byte order mark is obeyed and dropped; without
/// one, the bytes pass unchanged.
pub fn open(path: &Path) -> io::Result<impl BufRead + Send + use<>> {
    let raw: Box<dyn Read + Send> = if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(raw)))
}

/// A whole UTF-8 file of at most `mib` MiB.
pub fn read_text(path: &Path, mib: u64) -> io::Result<String> {
    String::from_utf8(read_bytes(path, mib)?).map_err(io::Error::other)
}

/// A whole text file of at most `mib` MiB, in any charset.
pub fn read_bytes(path: &Path, mib: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if open(path)?.take((mib << 20) + 1).read_to_end(&mut bytes)? as u64 > mib << 20 {
        return Err(io::Error::other(format!("the file is larger than the limit of {mib} MiB")));
    }
    Ok(bytes)
}

/// Replaces the file in one step, so that a kill leaves either the old text or the new.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    io::Write::write_all(&mut draft.as_file(), text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
