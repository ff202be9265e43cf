//! FEN, SAN and UCI notation, read leniently and written strictly.

mod fen;
mod link;
mod marks;
mod moves;
#[cfg(test)]
mod tests;
mod write;

use torres_text::excerpt;

pub use self::{
    fen::{from_setup, has_chess960_rights, parse_any_fen, parse_fen, parse_fen_in, split_fen},
    marks::{is_mark, is_null_move, judges_move},
    moves::{is_castling, parse_move, parse_moves, parse_uci_move, promotion_in_parentheses},
    write::{diagram, fen, numbered_line, san, uci, uci_in},
};

#[derive(Debug, thiserror::Error)]
pub enum NotationError {
    #[error("cannot use the FEN '{fen}': {cause}")]
    Fen { fen: String, cause: String },
    #[error("'{0}' is not a move")]
    NotAMove(String),
    #[error("'{0}' is a null move, and a real one is needed")]
    NullMove(String),
    #[error("the move '{text}' is illegal in {fen}")]
    Illegal { text: String, fen: String },
    #[error("the move '{text}' is ambiguous in {fen}")]
    Ambiguous { text: String, fen: String },
}

/// Word processors lengthen hyphens.
pub fn plain_dashes(text: &str) -> String {
    text.replace(['‐', '‑', '–', '—', '−'], "-")
}
