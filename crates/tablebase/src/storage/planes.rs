//! Compresses the rows of bit planes lightly, at nearly the speed of a copy.
//!
//! Moving one man a square changes few bits, so each word is stored as its difference from the word before, less the
//! bytes of that which are zero. A row is a word that marks the differences that are not zero, then for each of those
//! a byte that marks its bytes that are not, then those bytes.

use crate::index::row::{EMPTY, Row, bits};

/// The most that a row takes, and room to write its last bytes as a whole word.
const LONGEST_ROW: usize = 8 + 64 + 512 + 8;

/// Drops the zero bytes of a word, and puts them back.
trait Packer: Copy {
    /// Which bytes are not zero, and those bytes first.
    fn pack(self, word: u64) -> (u8, u64);
    /// Ignores any bytes beyond those that `mask` counts.
    fn unpack(self, mask: u8, packed: u64) -> u64;
}

#[derive(Clone, Copy)]
struct Portable;

impl Packer for Portable {
    fn pack(self, word: u64) -> (u8, u64) {
        let (mut mask, mut packed) = (0, 0);
        for byte in word.to_be_bytes() {
            mask = mask << 1 | u8::from(byte != 0);
            packed = if byte == 0 { packed } else { packed << 8 | u64::from(byte) };
        }
        (mask, packed)
    }

    fn unpack(self, mask: u8, mut packed: u64) -> u64 {
        let mut word = 0;
        for place in 0..8 {
            let is_set = u64::from(mask >> place & 1);
            word |= ((packed & 0xff) * is_set) << (8 * place);
            packed >>= 8 * is_set;
        }
        word
    }
}

#[inline(always)]
fn compress_with(packer: impl Packer, rows: &[Row], bytes: &mut Vec<u8>) {
    let (mut buffer, mut differences) = ([0; LONGEST_ROW], EMPTY);
    for row in rows {
        let (mut changed, mut before) = (0u64, 0);
        for (i, &word) in row.iter().enumerate() {
            differences[i] = word ^ before;
            changed |= u64::from(word != before) << i;
            before = word;
        }
        buffer[..8].copy_from_slice(&changed.to_le_bytes());
        let mut end = 8 + changed.count_ones() as usize;
        for (n, i) in bits(changed).enumerate() {
            let (mask, packed) = packer.pack(differences[i]);
            buffer[8 + n % 64] = mask;
            buffer[end..end + 8].copy_from_slice(&packed.to_le_bytes());
            end += mask.count_ones() as usize;
        }
        bytes.extend(&buffer[..end]);
    }
}

#[inline(always)]
fn decompress_with(packer: impl Packer, mut bytes: &[u8], rows: &mut [Row]) -> Option<()> {
    for row in rows {
        let (changed, rest) = bytes.split_first_chunk()?;
        let changed = u64::from_le_bytes(*changed);
        let (masks, rest) = rest.split_at_checked(changed.count_ones() as usize)?;
        (*row, bytes) = (EMPTY, rest);
        for (i, &mask) in bits(changed).zip(masks) {
            row[i] = packer.unpack(mask, u64::from_le_bytes(*bytes.first_chunk()?));
            bytes = &bytes[mask.count_ones() as usize..];
        }
        let mut before = 0;
        for word in row {
            before ^= *word;
            *word = before;
        }
    }
    (bytes.len() == 8).then_some(())
}

/// Adds the rows to `bytes`, and a word of zeros that lets the last of them be read as whole words.
pub fn compress(rows: &[Row], bytes: &mut Vec<u8>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(packer) = shuffle::Shuffle::new() {
        packer.compress(rows, bytes);
        return bytes.extend([0; 8]);
    }
    compress_with(Portable, rows, bytes);
    bytes.extend([0; 8]);
}

/// `None` if the bytes are not exactly that many rows.
pub fn decompress(bytes: &[u8], rows: &mut [Row]) -> Option<()> {
    #[cfg(target_arch = "x86_64")]
    if let Some(packer) = shuffle::Shuffle::new() {
        return packer.decompress(bytes, rows);
    }
    decompress_with(Portable, bytes, rows)
}

/// Packs a word with one byte shuffle.
#[cfg(target_arch = "x86_64")]
mod shuffle {
    use std::arch::x86_64::*;

    use super::{Packer, Row};

    /// By mask, where each byte of the result comes from, for packing and for unpacking. The top bit gives a zero.
    static SOURCES: [[[u8; 8]; 256]; 2] = {
        let (mut sources, mut i) = ([[[0x80; 8]; 256]; 2], 0);
        while i < 256 * 8 {
            let (mask, place) = (i / 8, i % 8);
            let rank = (mask & ((1usize << place) - 1)).count_ones() as usize;
            if mask >> place & 1 == 1 {
                (sources[0][mask][rank], sources[1][mask][place]) = (place as u8, rank as u8);
            }
            i += 1;
        }
        sources
    };

    /// A value exists only if this processor has the instructions.
    #[derive(Clone, Copy)]
    pub struct Shuffle(());

    impl Shuffle {
        pub fn new() -> Option<Self> {
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
        }

        pub fn compress(self, rows: &[Row], bytes: &mut Vec<u8>) {
            #[target_feature(enable = "avx2,popcnt")]
            fn run(packer: Shuffle, rows: &[Row], bytes: &mut Vec<u8>) {
                super::compress_with(packer, rows, bytes);
            }
            // SAFETY: `new` detected the features.
            unsafe { run(self, rows, bytes) }
        }

        pub fn decompress(self, bytes: &[u8], rows: &mut [Row]) -> Option<()> {
            #[target_feature(enable = "avx2,popcnt")]
            fn run(packer: Shuffle, bytes: &[u8], rows: &mut [Row]) -> Option<()> {
                super::decompress_with(packer, bytes, rows)
            }
            // SAFETY: `new` detected the features.
            unsafe { run(self, bytes, rows) }
        }

        #[inline(always)]
        fn shuffle(self, word: u64, sources: [u8; 8]) -> u64 {
            // SAFETY: `new` detected AVX2, which includes SSSE3.
            unsafe {
                let (word, sources) = (_mm_cvtsi64_si128(word as i64), _mm_cvtsi64_si128(i64::from_le_bytes(sources)));
                _mm_cvtsi128_si64(_mm_shuffle_epi8(word, sources)) as u64
            }
        }
    }

    impl Packer for Shuffle {
        #[inline(always)]
        fn pack(self, word: u64) -> (u8, u64) {
            // SAFETY: every x86-64 processor has SSE2.
            let zeros =
                unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_cvtsi64_si128(word as i64), _mm_setzero_si128())) };
            let mask = !zeros as u8;
            (mask, self.shuffle(word, SOURCES[0][usize::from(mask)]))
        }

        #[inline(always)]
        fn unpack(self, mask: u8, packed: u64) -> u64 {
            self.shuffle(packed, SOURCES[1][usize::from(mask)])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_whichever_instructions_packed_them_and_other_bytes_never_panic() {
        let mut rng = fastrand::Rng::with_seed(7);
        for density in 0..200 {
            let mut word =
                || u64::from_le_bytes([(); 8].map(|()| if rng.u8(..199) < density { rng.u8(1..) } else { 0 }));
            let rows: Vec<Row> = (0..3).map(|_| std::array::from_fn(|_| word())).collect();
            let (mut bytes, mut portable, mut back) = (Vec::new(), Vec::new(), [[!0; 64]; 3]);
            compress(&rows, &mut bytes);
            compress_with(Portable, &rows, &mut portable);
            assert_eq!(bytes[..bytes.len() - 8], portable);
            assert!(decompress(&bytes, &mut back).is_some() && back[..] == rows);
            assert!(decompress_with(Portable, &bytes, &mut back).is_some() && back[..] == rows);
            assert!(decompress(&bytes[..rng.usize(..bytes.len())], &mut back).is_none());
            let place = rng.usize(..bytes.len());
            bytes[place] = rng.u8(..);
            assert_eq!(decompress(&bytes, &mut back), decompress_with(Portable, &bytes, &mut back));
        }
    }
}
