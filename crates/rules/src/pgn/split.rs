//! Finds where one game ends and the next begins, even if the first is broken.

use std::{
    io::{self, BufRead},
    iter::Peekable,
};

use torres_text::Lines;

use super::token::{Token, tag, tokens};

pub const LARGEST_GAME_MIB: usize = 4;
/// More than a game may have, so that an oversized game on one line can still be passed over.
const LONGEST_LINE_MIB: usize = 64;

/// A game, or text between games, with LF line ends. Together the chunks are the whole input.
#[derive(Debug)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    pub first_line: usize,
    pub(super) extent: Extent,
}

/// A game that is over the limit comes in pieces, which are never read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    OversizedStart,
    OversizedRest,
}

/// What the game in hand has had so far.
#[derive(Default)]
struct Seen {
    first_tag: Option<Vec<u8>>,
    movetext: bool,
    result: bool,
    depth: usize,
    open_comment: bool,
}

impl Seen {
    /// Takes in the text, up to the offset at which another game begins.
    fn next_game(&mut self, line: &[u8]) -> Option<usize> {
        let mut start = 0;
        if self.open_comment {
            // Otherwise one lost brace would swallow the games after it.
            if line.starts_with(b"[Event \"") {
                return Some(0);
            }
            start = line.iter().position(|&byte| byte == b'}')? + 1;
            self.open_comment = false;
        }
        for (token, range) in tokens(&line[start..]) {
            let text = &line[start..][range.clone()];
            match token {
                Token::Tag if self.movetext || self.first_tag.as_deref() == Some(tag(text).0) => {
                    return Some(start + range.start);
                }
                Token::Number | Token::Word if self.result => return Some(start + range.start),
                Token::Tag => drop(self.first_tag.get_or_insert_with(|| tag(text).0.to_vec())),
                Token::UnclosedComment => self.open_comment = true,
                Token::Open => self.depth += 1,
                Token::Close => self.depth = self.depth.saturating_sub(1),
                Token::Result => self.result |= self.depth == 0,
                _ => {}
            }
            self.movetext |= !matches!(token, Token::Tag | Token::Comment | Token::UnclosedComment);
        }
        None
    }
}

struct Splitter<R: BufRead> {
    lines: Peekable<Lines<R>>,
    number: usize,
    line: Vec<u8>,
    /// How much of the line earlier chunks have had.
    taken: usize,
    seen: Seen,
    /// Whether the game in hand has gone over the limit.
    is_oversized: bool,
}

impl<R: BufRead> Splitter<R> {
    fn read(&mut self) -> io::Result<Option<Chunk>> {
        let extent = if self.is_oversized { Extent::OversizedRest } else { Extent::Whole };
        let mut chunk = Chunk { bytes: Vec::new(), first_line: self.number.max(1), extent };
        loop {
            let rest = &self.line[self.taken..];
            let boundary = self.seen.next_game(rest);
            let own = &rest[..boundary.unwrap_or(rest.len())];
            chunk.bytes.extend(own);
            self.taken += own.len();
            let is_full = chunk.bytes.len() > LARGEST_GAME_MIB << 20;
            if is_full && !self.is_oversized {
                (chunk.extent, self.is_oversized) = (Extent::OversizedStart, true);
            }
            if boundary.is_some() {
                (self.seen, self.is_oversized) = (Seen::default(), false);
            }
            if boundary.is_some() || is_full {
                return Ok(Some(chunk));
            }
            // The text in hand goes out before the end of the input, or its failure.
            if !chunk.bytes.is_empty() && !matches!(self.lines.peek(), Some(Ok(_))) {
                return Ok(Some(chunk));
            }
            let Some((number, line)) = self.lines.next().transpose()? else { return Ok(None) };
            (self.number, self.line, self.taken) = (number, line, 0);
            self.line.push(b'\n');
        }
    }
}

pub fn chunks(input: impl BufRead) -> impl Iterator<Item = io::Result<Chunk>> {
    let lines = Lines::with_limit(input, LONGEST_LINE_MIB).peekable();
    let mut splitter =
        Splitter { lines, number: 0, line: Vec::new(), taken: 0, seen: Seen::default(), is_oversized: false };
    std::iter::from_fn(move || splitter.read().transpose())
}
