//! EPD: a position a line, with what an engine should find there.

use std::{
    fmt,
    io::{self, BufRead},
};

use shakmaty::{Chess, Move, Position};

use super::Lines;
use crate::rules::{NotationError, excerpt, fen, parse_fen, parse_move, san, split_fen};

#[derive(Debug, thiserror::Error)]
pub enum EpdError {
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error("'{0}' is not a number of moves to mate")]
    Mate(String),
    #[error("{0} has no value")]
    Empty(String),
    #[error("a semicolon is missing before '{0}'")]
    RunOn(String),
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
    /// `dm N` or `bm #N`; negative if the side to move is mated.
    pub mate: Option<i32>,
}

/// Each entry with its line number. Blank lines, comments and a title above the first entry are skipped.
pub fn entries(input: impl BufRead) -> impl Iterator<Item = io::Result<(usize, Result<Entry, EpdError>)>> {
    let mut has_begun = false;
    Lines::new(input).filter_map(move |line| {
        let read = |(number, bytes): (usize, Vec<u8>)| {
            // Word processors lengthen the hyphens of empty FEN fields.
            let text = String::from_utf8_lossy(&bytes).replace(['–', '—'], "-");
            // Files that were joined end to end keep their marks, and DOS ends a file with a control character.
            let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
            if text.is_empty() || text.starts_with(['#', ';', '%']) || text.starts_with("//") {
                return None;
            }
            has_begun |= text.matches('/').count() > 3;
            has_begun.then(|| (number, Entry::parse(text)))
        };
        line.map(read).transpose()
    })
}

/// Splits the text at semicolons into operations, and those into words. Quoted text is one word.
fn operations(text: &str) -> Result<Vec<Vec<&str>>, EpdError> {
    let (mut operations, mut words) = (Vec::new(), Vec::new());
    let parts: Vec<&str> = text.split(['"', '“', '”']).collect();
    if parts.len().is_multiple_of(2) {
        return Err(EpdError::Quote);
    }
    for pair in parts.chunks(2) {
        for (i, piece) in pair[0].split(';').enumerate() {
            if i > 0 {
                operations.push(std::mem::take(&mut words));
            }
            words.extend(piece.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()));
        }
        words.extend(pair.get(1));
    }
    operations.push(words);
    Ok(operations)
}

impl Entry {
    fn parse(line: &str) -> Result<Self, EpdError> {
        let (fields, rest) = split_fen(line);
        let mut entry = Self { position: parse_fen(fields)?, id: None, best: vec![], avoid: vec![], mate: None };
        let mut clock = None;
        for operation in operations(rest)? {
            let Some((code, operands)) = operation.split_first() else { continue };
            let code = code.to_ascii_lowercase();
            // Only a real opcode can have such a word as its first operand.
            let first = usize::from(code.starts_with(|c: char| c.is_ascii_alphabetic()));
            if let Some(next) = operands.iter().skip(first).find(|word| ["bm", "am", "dm", "id"].contains(word)) {
                return Err(EpdError::RunOn((*next).into()));
            }
            match (code.as_str(), operands) {
                ("bm" | "am" | "dm", []) => return Err(EpdError::Empty(code)),
                ("bm" | "am" | "dm", _) => operands.iter().try_for_each(|operand| entry.expect(&code, operand))?,
                ("id", _) => entry.id = Some(excerpt(&operands.join(" "))),
                ("hmvc", [plies]) => clock = Some(*plies),
                _ => {}
            }
        }
        if let Some(clock) = clock {
            entry.position = parse_fen(&format!("{} {clock}", entry.four_fields()))?;
        }
        Ok(entry)
    }

    fn expect(&mut self, code: &str, operand: &str) -> Result<(), EpdError> {
        if code == "dm" || code == "bm" && operand.starts_with('#') {
            let moves = operand.trim_start_matches('#').parse::<i16>().ok().filter(|&moves| moves != 0);
            self.mate = Some(moves.ok_or_else(|| EpdError::Mate(excerpt(operand)))?.into());
        } else {
            let list = if code == "bm" { &mut self.best } else { &mut self.avoid };
            list.push(parse_move(&self.position, operand)?);
        }
        Ok(())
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
        self.mate.iter().try_for_each(|moves| write!(f, " dm {moves};"))?;
        if self.position.halfmoves() > 0 {
            write!(f, " hmvc {};", self.position.halfmoves())?;
        }
        self.id.iter().try_for_each(|id| write!(f, " id \"{id}\";"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const BOARD: &str = "k7/8/8/8/8/8/8/4K2R w K -";

    fn read(text: &str) -> Vec<(usize, String)> {
        let shown = |entry: Result<Entry, EpdError>| entry.map_or_else(|error| error.to_string(), |e| e.to_string());
        entries(text.as_bytes()).map(Result::unwrap).map(|(number, entry)| (number, shown(entry))).collect()
    }

    #[test]
    fn typed_lines_mean_the_same_as_a_clean_one() {
        let clean = format!("{BOARD} bm O-O Rh7; dm 9; id \"a; b\";");
        for typed in [
            " bm O-O Rh7; dm 9; id \"a; b\";",
            " 0 1 bm 0-0, rh7!; bm #9; id \"a; b\"",
            " 0 1; c0 \"bm; Kd1\";\tBM e1g1 Rh7 ;DM 9;; id “a; b” ",
        ] {
            assert_eq!(read(&format!("My suite, 1/2\n\n# note\n{BOARD}{typed}\n\x1a")), [(4, clean.clone())]);
        }
        assert_eq!(read(&clean.replacen(" - ", " – ", 1)), [(1, clean)]);
    }

    #[test]
    fn the_clock_comes_from_either_place() {
        assert_eq!(read(&format!("{BOARD} 97 60 am Kd1")), read(&format!("{BOARD} am Kd1; hmvc 97;")));
        assert_eq!(read(&format!("{BOARD} hmvc 97"))[0].1, format!("{BOARD} hmvc 97;"));
    }

    #[test]
    fn bad_lines_name_the_cause() {
        for (rest, cause) in [
            ("bm Qd1;", "'Qd1' is illegal"),
            ("bm;", "bm has no value"),
            ("dm soon;", "'soon' is not a number"),
            ("id \"x\" bm Kd1;", "semicolon is missing before 'bm'"),
            ("? bm Kd1;", "semicolon is missing before 'bm'"),
            ("id \"x; bm Kd1;", "quotation mark"),
        ] {
            let message = &read(&format!("{BOARD} {rest}"))[0].1;
            assert!(message.contains(cause), "{message}");
        }
        assert!(read(&format!("{BOARD}\nstray words"))[1].1.contains("cannot use the FEN 'stray"));
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn what_is_read_can_be_written_and_read_again(rest in "( ?(bm|am|dm|id|hmvc|Kd1|0-0|#3|-2|7|é|\"|;|;) ?){0,8}") {
            if let Ok(entry) = Entry::parse(&format!("{BOARD} {rest}")) {
                prop_assert_eq!(Entry::parse(&entry.to_string()).unwrap().to_string(), entry.to_string());
            }
        }
    }
}
