//! Writes notes into a game, and a line as a game.

use shakmaty::{Bitboard, ByColor, Chess, Color, KnownOutcome, Move, Position};

use super::{
    Chunk, Place,
    remarks::MARK,
    token::{Token, double_forfeit, tokens},
};
use crate::{after_line, fen, numbered_line, side_name, uci};

const WIDTH: usize = 79;

/// What is added to one move.
pub struct Note {
    pub place: Place,
    /// The position before the move.
    pub position: Chess,
    /// As `[%eval]` has it. A move keeps the one that it has.
    pub evaluation: Option<String>,
    pub mistake: Option<Mistake>,
    pub summary: Option<Summary>,
}

pub struct Mistake {
    /// The number of a numeric annotation glyph.
    pub glyph: u8,
    pub comment: String,
    pub better: Vec<Move>,
    pub refutation: Option<Move>,
    pub squares: Bitboard,
}

/// Closes a review of these sides' moves.
pub struct Summary {
    pub sides: ByColor<bool>,
    pub comment: String,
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

/// The commands stay on one line, where every GUI finds them.
fn signed(comment: &str, commands: &str) -> String {
    // A brace would end the comment, and brackets hold commands for GUIs.
    let comment = comment.replace(['{', '['], "(").replace(['}', ']'], ")");
    format!("\n{} {commands}}}", wrapped(&format!("{{Torres: {comment}")))
}

impl Mistake {
    /// A green arrow for the better move, and red for the refutation and its squares.
    fn commands(&self) -> String {
        let arrow = |colour: char, legal: Move| format!("{colour}{}", &uci(legal)[..4]);
        let green = self.better.first().map(|&better| arrow('G', better));
        let arrows = Vec::from_iter(green.into_iter().chain(self.refutation.map(|reply| arrow('R', reply))));
        let squares = Vec::from_iter(self.squares.into_iter().map(|square| format!("R{square}")));
        let mut commands = String::new();
        for (name, operands) in [("cal", arrows), ("csl", squares)] {
            if !operands.is_empty() {
                commands += &format!("[%{name} {}] ", operands.join(","));
            }
        }
        format!("{commands}[%{MARK} note]")
    }
}

impl Note {
    fn text(&self) -> String {
        let mut text = String::new();
        if let Some(evaluation) = self.evaluation.as_ref().filter(|_| !self.place.has_evaluation) {
            text += &format!(" {{[%eval {evaluation}]}}");
        }
        if let Some(mistake) = &self.mistake {
            text += &signed(&mistake.comment, &mistake.commands());
        }
        if let Some(Summary { sides, comment }) = &self.summary {
            let names = Vec::from_iter(Color::ALL.into_iter().filter(|&side| sides[side]).map(side_name));
            text += &signed(comment, &format!("[%{MARK} summary {}]", names.join(" ")));
        }
        if let Some(mistake) = &self.mistake {
            text += &format!("\n{}", wrapped(&format!("({})", numbered_line(&self.position, &mistake.better))));
        }
        text
    }
}

/// The chunk with the notes, which are in the order of their moves. A new line starts after each.
pub fn annotated(chunk: &Chunk, notes: &[Note]) -> Vec<u8> {
    let forfeit = if notes.is_empty() { None } else { double_forfeit(&chunk.bytes) };
    let (mut output, mut copied) = (Vec::new(), 0);
    for note in notes {
        let (Place { glyph_at, note_at, .. }, text) = (note.place, note.text());
        if text.is_empty() {
            continue;
        }
        if let Some((at, mistake)) = glyph_at.zip(note.mistake.as_ref()) {
            output.extend(&chunk.bytes[copied..at]);
            output.extend(format!(" ${}", mistake.glyph).bytes());
            copied = at;
        }
        output.extend(&chunk.bytes[copied..note_at]);
        copied = note_at;
        output.extend(if output.ends_with(b"\n") { text.trim_start() } else { &text }.bytes());
        let rest = &chunk.bytes[note_at..];
        let resumes = tokens(rest)
            .next()
            .is_some_and(|(token, range)| token == Token::Word && Some(note_at + range.start) != forfeit);
        if resumes && note.position.turn().is_white() {
            output.extend(format!("\n{}...", note.position.fullmoves()).bytes());
        } else if !rest.starts_with(b"\n") {
            output.push(b'\n');
            copied += usize::from(rest.starts_with(b" "));
        }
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
