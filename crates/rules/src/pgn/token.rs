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
/// One side's part of a result. `F` marks a forfeit.
const SCORES: [&str; 9] = ["0", "1", "1/2", "½", "0.5", "0,5", ".5", "0F", "1F"];
/// In bytes.
const LONGEST_RESULT: usize = 16;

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

/// `0-0` is left out, as only the whole game can tell a double forfeit from castling.
fn is_result(word: &str) -> bool {
    let word = plain_dashes(word).to_ascii_uppercase();
    match word.split_once(':').or(word.split_once('-')) {
        _ if ["*", "1/2", "½", "+:-", "-:+", "-:-", "-/-"].contains(&word.as_str()) => true,
        Some((white, black)) => word != "0-0" && SCORES.contains(&white) && SCORES.contains(&black),
        None => false,
    }
}

fn word(text: &[u8]) -> (Token, usize) {
    let short = word_end(&text[..text.len().min(LONGEST_RESULT)], 1);
    if !text[0].is_ascii_alphabetic() && is_result(&String::from_utf8_lossy(&text[..short])) {
        return (Token::Result, short);
    }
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

/// The offset of a last `0-0` that is the result of a double forfeit: the `Result` tag says so, or there is no move
/// and no position in which it could be castling.
pub fn double_forfeit(game: &[u8]) -> Option<usize> {
    let is_zeros = |text: &[u8]| plain_dashes(&String::from_utf8_lossy(text)) == "0-0";
    let mut is_declared = false;
    let mut may_castle = false;
    let mut follows_number = false;
    let mut last_word = None;
    for (token, range) in tokens(game).filter(|(token, _)| *token != Token::Comment) {
        may_castle |= last_word.take().is_some();
        if token == Token::Tag {
            let (name, value) = tag(&game[range]);
            is_declared |= name.eq_ignore_ascii_case(b"Result") && is_zeros(value);
            may_castle |= name.eq_ignore_ascii_case(b"FEN");
        } else if token == Token::Word {
            may_castle |= follows_number;
            last_word = Some((range, follows_number));
        }
        follows_number = token == Token::Number;
    }
    let (range, is_numbered) = last_word?;
    (is_zeros(&game[range.clone()]) && !is_numbered && (is_declared || !may_castle)).then_some(range.start)
}
