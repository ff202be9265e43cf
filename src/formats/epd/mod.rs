//! EPD: a position a line, with what an engine should find there.

mod operations;
#[cfg(test)]
mod tests;

use std::{
    fmt,
    io::{self, BufRead},
};

use shakmaty::{CastlingMode, Chess, Move, Position};

use self::operations::{Operation, operations};
use super::Lines;
use crate::rules::{NotationError, excerpt, fen, parse_fen_in, parse_moves, plain_dashes, san, split_fen};

#[derive(Debug, thiserror::Error)]
pub enum EpdError {
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error("'{0}' is not a number of moves to mate")]
    Mate(String),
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

/// Each entry with its line number. Blank lines, comments and a title above the first entry are skipped.
pub fn entries(
    input: impl BufRead,
    mode: CastlingMode,
) -> impl Iterator<Item = io::Result<(usize, Result<Entry, EpdError>)>> {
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
        has_begun.then(|| Ok((number, Entry::parse(text, mode))))
    })
}

/// A title may cite a web page, but has nothing else that looks like a board.
fn is_title(line: &str) -> bool {
    let words = line.split_whitespace().filter(|word| !word.contains("://"));
    let slashes: usize = words.map(|word| word.matches('/').count()).sum();
    slashes <= 3 && !split_fen(line).0.contains("://")
}

fn moves_to_mate(operand: &str) -> Result<i32, EpdError> {
    operand.trim_start_matches('#').parse::<i16>().map(i32::from).map_err(|_| EpdError::Mate(excerpt(operand)))
}

impl Entry {
    fn parse(line: &str, mode: CastlingMode) -> Result<Self, EpdError> {
        let (fields, rest) = split_fen(line);
        let mut entry =
            Self { position: parse_fen_in(mode, fields)?, id: None, best: vec![], avoid: vec![], mate: None };
        for Operation { code, operands } in operations(rest)? {
            match (code.as_str(), &operands[..]) {
                ("bm" | "am" | "dm", _) => entry.expect(&code, &operands)?,
                ("id", _) => entry.id = Some(excerpt(&operands.join(" "))),
                ("hmvc", [plies]) => entry.position = parse_fen_in(mode, &format!("{} {plies}", entry.four_fields()))?,
                _ => {}
            }
        }
        Ok(entry)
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
