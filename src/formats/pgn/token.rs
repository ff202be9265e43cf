//! Cuts PGN text into tokens.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Tag,
    Comment,
    /// Runs to the end of the text.
    UnclosedComment,
    Open,
    Close,
    /// `$2`, or a free-standing mark such as `!?` or `+-`.
    Glyph,
    Number,
    Result,
    /// A move, if all is well.
    Word,
}

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
const RESULTS: [&str; 8] = ["1-0", "0-1", "1/2-1/2", "*", "1/2", "½-½", "1–0", "0–1"];

/// How many bytes of spacing the text starts with.
fn spacing(text: &[u8]) -> Option<usize> {
    let wide = [BYTE_ORDER_MARK, NO_BREAK_SPACE].into_iter().find(|space| text.starts_with(space));
    wide.map(<[u8]>::len).or((*text.first()? <= b' ').then_some(1))
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        while let Some(width) = spacing(&text[end..]) {
            end += width;
        }
        let start = end;
        let (token, length) = first_token(text.get(start..).filter(|rest| !rest.is_empty())?);
        end += length;
        Some((token, start..end))
    })
}

fn first_token(text: &[u8]) -> (Token, usize) {
    let through = |last: u8| text.iter().position(|&byte| byte == last).map(|at| at + 1);
    match text[0] {
        b'{' => through(b'}').map_or((Token::UnclosedComment, text.len()), |length| (Token::Comment, length)),
        b';' | b'%' => (Token::Comment, through(b'\n').unwrap_or(text.len())),
        b'[' => (Token::Tag, tag_length(text)),
        b'(' => (Token::Open, 1),
        b')' => (Token::Close, 1),
        _ => word(text),
    }
}

/// A tag ends at the bracket after a quotation mark, or failing that with its line.
fn tag_length(text: &[u8]) -> usize {
    let mut follows_quote = false;
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b']' if follows_quote => return at + 1,
            b'\n' => return at,
            b' ' | b'\t' => {}
            _ => follows_quote = byte == b'"',
        }
    }
    text.len()
}

fn word(text: &[u8]) -> (Token, usize) {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let dots = text[digits..].iter().take_while(|&&byte| byte == b'.').count();
    if dots > 0 {
        return (Token::Number, digits + dots);
    }
    if text[digits..].starts_with("…".as_bytes()) {
        return (Token::Number, digits + "…".len());
    }
    let ends = |at: &usize| b"{}()[;$".contains(&text[*at]) || spacing(&text[*at..]).is_some();
    let word = &text[..(1..text.len()).find(ends).unwrap_or(text.len())];
    let is_null_move = word == b"--";
    let is_mark = word[0] == b'$' || word == b"e.p." || word.iter().all(|byte| b"!?+-=/#".contains(byte));
    let token = match word {
        _ if RESULTS.iter().any(|result| result.as_bytes() == word) => Token::Result,
        _ if digits == word.len() => Token::Number,
        _ if is_mark && !is_null_move => Token::Glyph,
        _ => Token::Word,
    };
    (token, word.len())
}

/// A tag's name and value.
pub fn tag(text: &[u8]) -> (&[u8], &[u8]) {
    let inside = text[1..].trim_ascii_start();
    let (name, rest) = inside.split_at(inside.iter().take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_').count());
    let is_value = |byte: &u8| !b"\"] \t".contains(byte);
    let bounds = rest.iter().position(is_value).zip(rest.iter().rposition(is_value));
    (name, bounds.map_or(&[], |(first, last)| &rest[first..=last]))
}
