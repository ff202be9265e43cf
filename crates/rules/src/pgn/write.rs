//! Writes notes into a game, and a line as a game.

use shakmaty::{Chess, KnownOutcome, Move, Position};

use super::{
    Chunk, Place,
    remarks::SIGNATURE,
    token::{Token, double_forfeit, tokens},
};
use crate::{after_line, fen, numbered_line};

const WIDTH: usize = 79;

pub struct Note {
    pub place: Place,
    /// The position before the move.
    pub position: Chess,
    /// The number of a numeric annotation glyph.
    pub glyph: u8,
    pub comment: String,
    pub better: Vec<Move>,
}

/// No line starts with `%`, which would hide it from readers.
fn wrapped(text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if line.is_empty() => line.push_str(word),
            Some(line) if line.len() + word.len() < WIDTH || word.starts_with('%') => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

/// The chunk with the notes, which are in the order of their moves.
pub fn annotated(chunk: &Chunk, notes: &[Note]) -> Vec<u8> {
    let forfeit = if notes.is_empty() { None } else { double_forfeit(&chunk.bytes) };
    let mut insertions = Vec::new();
    for note in notes {
        let Place { glyph_at, note_at } = note.place;
        insertions.extend(glyph_at.map(|at| (at, format!(" ${}", note.glyph))));
        // A brace would end the comment, and brackets hold commands for GUIs.
        let comment = note.comment.replace(['{', '['], "(").replace(['}', ']'], ")");
        let text = wrapped(&format!("{{{SIGNATURE} {comment}}} ({})", numbered_line(&note.position, &note.better)));
        let rest = &chunk.bytes[note_at..];
        let resumes = tokens(rest)
            .next()
            .is_some_and(|(token, range)| token == Token::Word && Some(note_at + range.start) != forfeit);
        let ending = if resumes && note.position.turn().is_white() {
            format!("\n{}...", note.position.fullmoves())
        } else if rest.starts_with(b"\n") {
            String::new()
        } else {
            "\n".into()
        };
        let opening = if chunk.bytes[..note_at].ends_with(b"\n") { "" } else { "\n" };
        insertions.push((note_at, format!("{opening}{text}{ending}")));
    }
    let (mut output, mut copied) = (Vec::new(), 0);
    for (at, text) in insertions {
        output.extend(&chunk.bytes[copied..at]);
        output.extend(text.bytes());
        copied = at;
    }
    output.extend(&chunk.bytes[copied..]);
    output
}

pub fn game_from_line(start: &Chess, line: &[Move]) -> String {
    let result = after_line(start, line).outcome().known().map_or("*", KnownOutcome::as_str);
    let roster =
        [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];
    let fen = fen(start);
    let variant = start.castles().mode().is_chess960().then_some(("Variant", "Chess960"));
    let tags = roster.into_iter().chain([("Result", result)]).chain(variant).chain([("SetUp", "1"), ("FEN", &fen)]);
    let tags: String = tags.map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
    format!("{tags}\n{}\n", wrapped(&format!("{} {result}", numbered_line(start, line))))
}
