//! Positions and moves, written strictly.

use std::fmt::Write;

use shakmaty::{
    Bitboard, CastlingMode, Chess, EnPassantMode, File, Move, Position, Rank, Square, fen::Fen, san::SanPlus,
};

use crate::{after, side_name};

pub fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

/// Castling that only Chess960 has is written as the king taking its rook.
pub fn uci(legal: Move) -> String {
    let is_standard = |king: Square, rook: Square| king.file() == File::E && Bitboard::CORNERS.contains(rook);
    uci_in(CastlingMode::from_chess960(matches!(legal, Move::Castle { king, rook } if !is_standard(king, rook))), legal)
}

pub fn uci_in(mode: CastlingMode, legal: Move) -> String {
    legal.to_uci(mode).to_string()
}

pub fn san(position: &Chess, legal: Move) -> String {
    SanPlus::from_move(position.clone(), legal).to_string()
}

/// A line as PGN movetext: `12... Kb8 13. Rh8#`.
pub fn numbered_line(start: &Chess, line: &[Move]) -> String {
    let mut position = start.clone();
    let mut words = Vec::new();
    for &legal in line {
        if position.turn().is_white() {
            words.push(format!("{}.", position.fullmoves()));
        } else if words.is_empty() {
            words.push(format!("{}...", position.fullmoves()));
        }
        words.push(san(&position, legal));
        position = after(&position, legal);
    }
    words.join(" ")
}

/// The board as text, White at the bottom.
pub fn diagram(position: &Chess) -> String {
    let mut text = String::new();
    for rank in Rank::ALL.into_iter().rev() {
        text.push(rank.char());
        text.push(' ');
        for file in File::ALL {
            text.push(' ');
            text.push(position.board().piece_at(Square::from_coords(file, rank)).map_or('.', |p| p.char()));
        }
        text.push('\n');
    }
    let _ = write!(text, "   a b c d e f g h   {} to move", side_name(position.turn()));
    text
}
