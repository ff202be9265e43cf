//! Finds where one game ends and the next begins, even if the first is broken.

use std::io::{self, BufRead};

use super::token::{Token, tag, tokens};
use crate::formats::Lines;

const LARGEST_GAME_MIB: usize = 4;

/// A game, or text between games, with LF line ends. Together the chunks are the whole input.
#[derive(Debug)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    pub first_line: usize,
}

/// What the chunk in hand has had so far.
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

struct Splitter<R> {
    lines: Lines<R>,
    number: usize,
    line: Vec<u8>,
    /// How much of the line earlier chunks have had.
    taken: usize,
}

impl<R: BufRead> Splitter<R> {
    fn read(&mut self) -> io::Result<Option<Chunk>> {
        let mut chunk = Chunk { bytes: Vec::new(), first_line: self.number.max(1) };
        let mut seen = Seen::default();
        loop {
            let rest = &self.line[self.taken..];
            let boundary = seen.next_game(rest);
            let own = &rest[..boundary.unwrap_or(rest.len())];
            chunk.bytes.extend(own);
            self.taken += own.len();
            if chunk.bytes.len() > LARGEST_GAME_MIB << 20 {
                let line = chunk.first_line;
                return Err(io::Error::other(format!(
                    "the game at line {line} is over the limit of {LARGEST_GAME_MIB} MiB"
                )));
            }
            if boundary.is_some() {
                return Ok(Some(chunk));
            }
            let Some((number, line)) = self.lines.next().transpose()? else {
                return Ok(Some(chunk).filter(|chunk| !chunk.bytes.is_empty()));
            };
            (self.number, self.line, self.taken) = (number, line, 0);
            self.line.push(b'\n');
        }
    }
}

pub fn chunks(input: impl BufRead) -> impl Iterator<Item = io::Result<Chunk>> {
    let mut splitter = Splitter { lines: Lines::new(input), number: 0, line: Vec::new(), taken: 0 };
    std::iter::from_fn(move || splitter.read().transpose())
}
