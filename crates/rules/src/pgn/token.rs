//! Cuts PGN text into tokens.

use std::ops::Range;

use crate::{is_mark, is_null_move, plain_dashes, promotion_in_parentheses};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Tag,
    Comment,
    /// Runs to the end of the text.
    UnclosedComment,
    Open,
    Close,
    /// `$2`, or a free-standing mark such as `!?`, `±` or `e.p.`.
    Glyph,
    Number,
    Result,
    /// A move or a null move, if all is well.
    Word,
}

/// The byte order mark, and the spaces of web pages and typeset text.
const WIDE_SPACES: [&str; 6] = ["\u{feff}", "\u{a0}", "\u{2009}", "\u{200b}", "\u{202f}", "\u{3000}"];
const RESULTS: [&str; 9] = ["1-0", "0-1", "1/2-1/2", "*", "1/2", "½-½", "½", "1:0", "0:1"];

/// How many bytes of spacing the text starts with.
fn spacing(text: &[u8]) -> Option<usize> {
    if *text.first()? <= b' ' {
        return Some(1);
    }
    WIDE_SPACES.iter().find(|space| text.starts_with(space.as_bytes())).map(|space| space.len())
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
        b'[' => (Token::Tag, strict_tag_length(text).unwrap_or_else(|| loose_tag_length(text))),
        b'(' => (Token::Open, 1),
        b')' => (Token::Close, 1),
        _ => word(text),
    }
}

/// The length of a tag whose value is a proper string, in which a backslash escapes the next character.
fn strict_tag_length(text: &[u8]) -> Option<usize> {
    let opening = text.iter().position(|byte| b"\"\\\n".contains(byte)).filter(|&at| text[at] == b'"')?;
    let mut is_escaped = false;
    for (at, &byte) in text.iter().enumerate().skip(opening + 1) {
        match byte {
            b'\n' => break,
            b'"' if !is_escaped => {
                let bracket = at + 1 + text[at + 1..].iter().position(|byte| !b" \t".contains(byte))?;
                return (text[bracket] == b']').then_some(bracket + 1);
            }
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    None
}

/// Many programs escape nothing. Their tags end at the bracket after a quotation mark, or failing that with the line.
fn loose_tag_length(text: &[u8]) -> usize {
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
    let mut length = word_end(text, 1);
    if matches!(text[length - 1], b'1' | b'8' | b'=') && digits == 0 {
        // Room for a figurine in parentheses.
        let following = String::from_utf8_lossy(&text[length..text.len().min(length + 5)]);
        if let Some(promotion) = promotion_in_parentheses(&following) {
            length = word_end(text, length + promotion);
        }
    }
    let word = String::from_utf8_lossy(&text[..length]);
    let token = match &*word {
        word if RESULTS.contains(&plain_dashes(word).as_str()) => Token::Result,
        word if is_null_move(word) => Token::Word,
        _ if digits == length => Token::Number,
        word if is_mark(word) => Token::Glyph,
        _ => Token::Word,
    };
    (token, length)
}

fn word_end(text: &[u8], from: usize) -> usize {
    let ends = |at: &usize| b"{}()[;$".contains(&text[*at]) || spacing(&text[*at..]).is_some();
    (from..text.len()).find(ends).unwrap_or(text.len())
}

/// A tag's name and value.
pub fn tag(text: &[u8]) -> (&[u8], &[u8]) {
    let inside = text[1..].trim_ascii_start();
    let (name, rest) = inside.split_at(inside.iter().take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_').count());
    let is_value = |byte: &u8| !b"\"] \t".contains(byte);
    match (rest.iter().position(is_value), rest.iter().rposition(is_value)) {
        (Some(first), Some(last)) => (name, &rest[first..=last]),
        _ => (name, &[]),
    }
}
