//! Reading and replacing text files.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The bytes by which niffler tells the formats apart.
const MAGIC_BYTES: usize = 5;
/// pzstd, which packs lichess's games, starts a file with a skippable frame. niffler knows only an ordinary one.
const SKIPPABLE_ZSTD_FRAME: &[u8] = b"\x50\x2a\x4d\x18";
const EMPTY_ZSTD_FRAME: &[u8] = b"\x28\xb5\x2f\xfd\x20\x00\x01\x00\x00";

type Stream = Box<dyn Read + Send>;

/// Opens a text file, or standard input for `-`. One packed by zstd, gzip or bzip2 is unpacked as it is read. A byte
/// order mark is obeyed and dropped; without one, the bytes pass unchanged.
pub fn open(path: &Path) -> io::Result<impl BufRead + Send + use<>> {
    decoded(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn decoded(raw: Stream) -> io::Result<impl BufRead + Send + use<>> {
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked(raw)?)))
}

fn unpacked(mut raw: Stream) -> io::Result<Stream> {
    let mut head = Vec::new();
    if raw.by_ref().take(MAGIC_BYTES as u64).read_to_end(&mut head)? < MAGIC_BYTES {
        return Ok(Box::new(io::Cursor::new(head)));
    } else if head.starts_with(SKIPPABLE_ZSTD_FRAME) {
        head = [EMPTY_ZSTD_FRAME, &head].concat();
    }
    match niffler::send::get_reader(Box::new(io::Cursor::new(head).chain(raw))) {
        Ok((stream, _)) => Ok(stream),
        Err(niffler::Error::FeatureDisabled) => {
            Err(io::Error::other("the file is compressed with xz; unpack it first"))
        }
        Err(error) => Err(io::Error::other(error)),
    }
}

/// A whole UTF-8 file of at most `mib` MiB.
pub fn read_text(path: &Path, mib: u64) -> io::Result<String> {
    String::from_utf8(read_bytes(path, mib)?).map_err(io::Error::other)
}

/// A whole text file of at most `mib` MiB, in any charset.
pub fn read_bytes(path: &Path, mib: u64) -> io::Result<Vec<u8>> {
    read_at_most(open(path)?, mib)
}

/// The same for a file that is in memory already.
pub fn read_upload(file: impl AsRef<[u8]> + Send + 'static, mib: u64) -> io::Result<Vec<u8>> {
    read_at_most(decoded(Box::new(io::Cursor::new(file)))?, mib)
}

fn read_at_most(text: impl Read, mib: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if text.take((mib << 20) + 1).read_to_end(&mut bytes)? as u64 > mib << 20 {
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

#[cfg(test)]
mod tests {
    use std::io::Write;

    use niffler::{Format, Level};

    use super::*;

    fn packed(format: Format, text: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        niffler::get_writer(Box::new(&mut bytes), format, Level::One).unwrap().write_all(text).unwrap();
        bytes
    }

    fn read(bytes: &[u8]) -> io::Result<Vec<u8>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read_bytes(file.path(), 1)
    }

    #[test]
    fn a_packed_file_is_read_to_the_end_of_its_last_part_and_within_the_limit() {
        for format in [Format::Zstd, Format::Gzip, Format::Bzip] {
            let parts = [packed(format, "\u{feff}1. e4".as_bytes()), packed(format, b" e5")].concat();
            assert_eq!(read(&parts).unwrap(), b"1. e4 e5");
            assert!(read(&parts[..parts.len() - 2]).is_err());
            assert!(read(&packed(format, &vec![b' '; 2 << 20])).unwrap_err().to_string().contains("limit of 1 MiB"));
        }
        let by_pzstd = [SKIPPABLE_ZSTD_FRAME, &[4, 0, 0, 0, 9, 9, 9, 9], &packed(Format::Zstd, b"1. e4")].concat();
        assert_eq!(read(&by_pzstd).unwrap(), b"1. e4");
    }

    #[test]
    fn a_plain_file_of_any_length_is_read_as_it_is() {
        for length in 0..8 {
            assert_eq!(read(&b"1. e4 e5"[..length]).unwrap(), &b"1. e4 e5"[..length]);
        }
    }
}
