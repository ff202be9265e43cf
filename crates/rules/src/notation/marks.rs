//! What stands beside moves without being one: signs of check, judgement and evaluation, and null moves.

use super::plain_dashes;

/// The marks that are letters: en passant, check, mate, a novelty, a diagram and "with the idea".
const WORDS: [&str; 10] = ["e.p", "E.P", "ep", "EP", "ch", "mate", "TN", "N", "D", "Δ"];
const NULL_MOVES: [&str; 6] = ["--", "Z0", "z0", "0000", "@@@@", "null"];

/// Any symbol that is no figurine and does not enclose text: `+`, `!`, `±`, `∞`, `□` and the many others.
fn is_sign(c: char) -> bool {
    !c.is_alphanumeric() && !('♔'..='♟').contains(&c) && !"{}[]\"@".contains(c)
}

/// Whether the text, which may be empty, has nothing but marks.
pub(super) fn only_marks(mut text: &str) -> bool {
    while !text.is_empty() {
        if let Some(number) = text.strip_prefix('$') {
            text = number.trim_start_matches(|c: char| c.is_ascii_digit());
        } else if let Some(rest) = WORDS.iter().find_map(|word| text.strip_prefix(word)) {
            text = rest;
        } else if let Some(rest) = text.strip_prefix(is_sign) {
            text = rest;
        } else {
            return false;
        }
    }
    true
}

/// Whether the word remarks on the move before it, as `+`, `!?`, `e.p.`, `±`, `N` and `$14` do.
pub fn is_mark(word: &str) -> bool {
    only_marks(word) && !is_null_move(word)
}

pub fn is_null_move(word: &str) -> bool {
    let word = plain_dashes(word);
    let marks = NULL_MOVES.iter().find_map(|null| word.strip_prefix(null));
    // A longer run of hyphens is a rule across the page.
    marks.is_some_and(|marks| only_marks(marks) && !marks.starts_with('-'))
}

/// Whether a move or a mark says how good the move is, and not how the game stands.
pub fn judges_move(word: &str) -> bool {
    word.contains(['!', '?', '‼', '⁇', '⁉', '⁈']) || ["$1", "$2", "$3", "$4", "$5", "$6"].contains(&word)
}
