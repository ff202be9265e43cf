//! An SGF file as text, and the way back to its bytes.

use std::{iter, ops::Range};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GBK, SHIFT_JIS, UTF_8};

use super::{
    fault::Fault,
    outline::{Outlines, game_start},
    record::Record,
    settings::Overrides,
};

const LONGEST_CHARSET_NAME: usize = 32;

pub struct Document {
    bytes: Vec<u8>,
    charset: &'static Encoding,
    text: String,
}

/// Puts the text in place of a range of the document's text. Only ASCII is added, which every charset has.
#[derive(Clone, Debug)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub(super) fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self { range: offset..offset, text: text.into() }
    }
}

fn declared_charset(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window.eq_ignore_ascii_case(b"CA["))? + 3;
    let length = bytes[start..].iter().take(LONGEST_CHARSET_NAME).position(|&byte| byte == b']')?;
    Some(Encoding::for_label(&bytes[start..][..length])?.output_encoding())
}

fn guessed_charset(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

impl Document {
    /// `CA` is often missing or stale, and two names are little to guess from. The wrong charset takes half a
    /// character for a bracket or an escape, so charsets are tried until one breaks no game, and the one that reads
    /// the most nodes is taken.
    pub fn new(bytes: Vec<u8>) -> Self {
        let known = str::from_utf8(&bytes).is_ok().then_some(UTF_8).into_iter().chain(declared_charset(&bytes));
        let guessed = iter::once_with(|| guessed_charset(&bytes)).chain([UTF_8, SHIFT_JIS, GBK]);
        let mut best: Option<(usize, &Encoding, String)> = None;
        for charset in known.chain(guessed) {
            let text = charset.decode_without_bom_handling(&bytes).0.into_owned();
            let mut is_sound = true;
            let mut nodes = 0;
            for outline in Outlines::new(&text) {
                is_sound &= outline.is_ok();
                nodes += outline.map_or(0, |outline| outline.nodes.len());
            }
            if best.as_ref().is_none_or(|&(most, ..)| nodes > most || nodes == most && is_sound) {
                best = Some((nodes, charset, text));
            }
            if is_sound {
                break;
            }
        }
        let (_, charset, text) = best.expect("some charset is always tried");
        Self { bytes, charset, text }
    }

    pub fn charset(&self) -> &'static str {
        self.charset.name()
    }

    pub(super) fn has_game(&self) -> bool {
        game_start(self.text.as_bytes(), 0).is_some()
    }

    /// The main line of each game.
    pub fn games(&self, overrides: Overrides) -> impl Iterator<Item = Result<Record, Fault>> {
        let needs_utf_8 = !self.text.is_ascii() && self.bytes == self.text.as_bytes();
        Outlines::new(&self.text).map(move |outline| {
            let mut outline = outline?;
            if needs_utf_8 {
                outline.declare_utf_8(&self.text);
            }
            Record::new(outline, overrides)
        })
    }

    /// The file's own bytes are kept, so that a wrong guess at the charset, or a damaged name, loses nothing.
    pub fn edited(&self, mut edits: Vec<Edit>) -> Vec<u8> {
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let mut decoder = self.charset.new_decoder_without_bom_handling();
        let mut bytes_read = 0;
        let mut text_read = 0;
        // Each offset is that of an ASCII character, which is one byte in the file too.
        let mut byte_offset = |offset: usize| {
            while text_read <= offset && bytes_read < self.bytes.len() {
                text_read += decoder.decode_to_utf8(&self.bytes[bytes_read..][..1], &mut [0; 32], false).2;
                bytes_read += 1;
            }
            bytes_read.saturating_sub(text_read.saturating_sub(offset))
        };
        let mut output = Vec::new();
        let mut copied = 0;
        for edit in edits {
            output.extend(&self.bytes[copied..byte_offset(edit.range.start).max(copied)]);
            output.extend(edit.text.as_bytes());
            copied = byte_offset(edit.range.end);
        }
        output.extend(&self.bytes[copied..]);
        output
    }
}
