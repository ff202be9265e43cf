//! EPD: a position a line, with what an engine should find there.

mod operations;
#[cfg(test)]
mod tests;

use std::{
    fmt,
    io::{self, BufRead},
};

use shakmaty::{CastlingMode, Chess, Move, Position};
use torres_text::{Lines, excerpt};

use self::operations::{Operation, operations};
use crate::{NotationError, fen, parse_fen_in, parse_moves, plain_dashes, san, split_fen};

#[derive(Debug, thiserror::Error)]
pub enum EpdError {
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error("'{0}' is not a number of moves to mate")]
    Mate(String),
    #[error("'{0}' is neither the rest of a FEN nor an EPD operation")]
    Field(String),
    #[error("{0} has no value")]
    Empty(String),
    #[error("a quotation mark is not closed")]
    Quote,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub position: Chess,
    pub id: Option<String>,
    /// `bm`
    pub best: Vec<Move>,
    /// `am`
    pub avoid: Vec<Move>,
    /// `dm N` or `bm #N`; negative if the side to move is mated, and zero if there is no mate.
    pub mate: Option<i32>,
}

/// Each entry with its line number.
pub fn entries(
    input: impl BufRead,
    mode: CastlingMode,
) -> impl Iterator<Item = io::Result<(usize, Result<Entry, EpdError>)>> {
    lines(input).map(move |line| line.map(|(number, text)| (number, Entry::parse(&text, mode))))
}

/// The lines that should hold an entry, with their numbers. Blank lines, comments and a title on top are skipped.
pub fn lines(input: impl BufRead) -> impl Iterator<Item = io::Result<(usize, String)>> {
    let mut has_begun = false;
    Lines::new(input).filter_map(move |line| {
        let (number, bytes) = match line {
            Ok(line) => line,
            Err(error) => return Some(Err(error)),
        };
        let text = plain_dashes(&String::from_utf8_lossy(&bytes));
        // Files that were joined end to end keep their marks, and DOS ends a file with a control character.
        let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
        if text.is_empty() || text.starts_with(['#', ';', '%']) || text.starts_with("//") {
            return None;
        }
        has_begun = has_begun || !is_title(text);
        has_begun.then(|| Ok((number, text.to_owned())))
    })
}

/// A title may cite a web page, but has nothing else that looks like a board.
fn is_title(line: &str) -> bool {
    let words = line.split_whitespace().filter(|word| !word.contains("://"));
    let slashes: usize = words.map(|word| word.matches('/').count()).sum();
    slashes <= 3 && !split_fen(line).0.contains("://")
}

/// Whether the FEN breaks off at a word that is neither an opcode nor set apart from it. To skip that word would be
/// to answer for another position, such as one with White to move where the line says "black".
fn is_mistyped_field(fields: &str, rest: &str, first: &Operation) -> bool {
    let is_apart = rest.trim_start().starts_with([';', ',', '#', '%', '/', '{', '"']);
    let is_whole = fields.contains("://") || fields.replace('_', " ").split_whitespace().count() >= 4;
    !is_apart && !is_whole && !first.is_standard()
}

fn moves_to_mate(operand: &str) -> Result<i32, EpdError> {
    operand.trim_start_matches('#').parse::<i16>().map(i32::from).map_err(|_| EpdError::Mate(excerpt(operand)))
}

impl Entry {
    fn parse(line: &str, mode: CastlingMode) -> Result<Self, EpdError> {
        let (mut entry, expectations) = Self::split(line, mode)?;
        for Operation { code, operands } in expectations {
            entry.expect(&code, &operands)?;
        }
        Ok(entry)
    }

    /// Reads the position and its name alone.
    pub fn parse_position(line: &str, mode: CastlingMode) -> Result<Self, EpdError> {
        Ok(Self::split(line, mode)?.0)
    }

    /// An entry that expects nothing yet, and the operations that say what it should.
    fn split(line: &str, mode: CastlingMode) -> Result<(Self, Vec<Operation>), EpdError> {
        let (fields, rest) = split_fen(line);
        let mut entry =
            Self { position: parse_fen_in(mode, fields)?, id: None, best: vec![], avoid: vec![], mate: None };
        let operations = operations(rest)?;
        if operations.first().is_some_and(|first| is_mistyped_field(fields, rest, first)) {
            return Err(EpdError::Field(excerpt(rest.trim())));
        }
        let mut expectations = Vec::new();
        for operation in operations {
            match (operation.code.as_str(), &operation.operands[..]) {
                ("bm" | "am" | "dm", _) => expectations.push(operation),
                ("id", words) => entry.id = Some(excerpt(&words.join(" "))),
                ("hmvc", [plies]) => entry.position = parse_fen_in(mode, &format!("{} {plies}", entry.four_fields()))?,
                _ => {}
            }
        }
        Ok((entry, expectations))
    }

    fn expect(&mut self, code: &str, operands: &[String]) -> Result<(), EpdError> {
        let mut has_value = false;
        for operand in operands {
            // A `#` alone is the sign of mate, apart from its move.
            let is_distance = operand.starts_with('#') && operand.contains(|c: char| c.is_ascii_digit());
            if code == "dm" || code == "bm" && is_distance {
                self.mate = Some(moves_to_mate(operand)?);
                has_value = true;
            } else {
                let moves = parse_moves(&self.position, operand)?;
                has_value |= !moves.is_empty();
                if code == "bm" { self.best.extend(moves) } else { self.avoid.extend(moves) }
            }
        }
        if has_value { Ok(()) } else { Err(EpdError::Empty(code.into())) }
    }

    fn four_fields(&self) -> String {
        fen(&self.position).split(' ').take(4).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.four_fields())?;
        for (code, moves) in [("bm", &self.best), ("am", &self.avoid)] {
            if !moves.is_empty() {
                let names: Vec<String> = moves.iter().map(|&legal| san(&self.position, legal)).collect();
                write!(f, " {code} {};", names.join(" "))?;
            }
        }
        if let Some(moves) = self.mate {
            write!(f, " dm {moves};")?;
        }
        if self.position.halfmoves() > 0 {
            write!(f, " hmvc {};", self.position.halfmoves())?;
        }
        if let Some(id) = &self.id {
            write!(f, " id \"{}\";", id.replace('\\', "\\\\").replace('"', "\\\""))?;
        }
        Ok(())
    }
}
