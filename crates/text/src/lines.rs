//! Numbered lines of bounded length, whatever ends them.

use std::io::{self, BufRead};

const LONGEST_LINE_MIB: usize = 4;

/// Yields each line's number and its bytes, without the LF, CRLF or CR that ends it.
pub struct Lines<R> {
    bytes: io::Bytes<R>,
    longest_mib: usize,
    number: usize,
    follows_return: bool,
    failed: bool,
}

impl<R: BufRead> Lines<R> {
    /// With the usual limit on a line's length.
    pub fn new(input: R) -> Self {
        Self::with_limit(input, LONGEST_LINE_MIB)
    }

    /// A longer line is an error, and ends the reading.
    pub fn with_limit(input: R, longest_mib: usize) -> Self {
        Self { bytes: input.bytes(), longest_mib, number: 0, follows_return: false, failed: false }
    }

    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        for byte in &mut self.bytes {
            let byte = byte?;
            match (byte, std::mem::replace(&mut self.follows_return, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => return Ok(Some(line)),
                _ if line.len() < self.longest_mib << 20 => line.push(byte),
                _ => {
                    let (number, mib) = (self.number, self.longest_mib);
                    return Err(io::Error::other(format!("line {number} is over the limit of {mib} MiB")));
                }
            }
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<(usize, Vec<u8>)>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.number += 1;
        let line = self.read().transpose()?;
        self.failed = line.is_err();
        Some(line.map(|line| (self.number, line)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_gives_the_same_lines() {
        for text in ["a\n\nb\n", "a\r\n\r\nb\r\n", "a\r\rb"] {
            let lines: Vec<_> = Lines::new(text.as_bytes()).map(Result::unwrap).collect();
            assert_eq!(lines, [(1, b"a".to_vec()), (2, vec![]), (3, b"b".to_vec())]);
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let mut lines = Lines::new(io::BufReader::new(io::repeat(b'x')));
        assert_eq!(lines.next().unwrap().unwrap_err().to_string(), "line 1 is over the limit of 4 MiB");
        assert!(lines.next().is_none());
    }
}
