//! Positions as the page draws them, with the legal moves that it may offer.

use serde::Serialize;
use shakmaty::{Chess, Move, Position};
use torres_rules::{after, fen, numbered_line, uci};

#[derive(Serialize)]
pub struct Frame {
    fen: String,
    turn: String,
    check: bool,
    /// In UCI notation.
    legal: Vec<String>,
    /// The move that led here, and its name with its number.
    uci: Option<String>,
    name: Option<String>,
}

impl Frame {
    pub fn of(position: &Chess) -> Self {
        let legal = position.legal_moves().into_iter().map(uci).collect();
        Self {
            fen: fen(position),
            turn: position.turn().to_string(),
            check: position.is_check(),
            legal,
            uci: None,
            name: None,
        }
    }

    pub fn after(position: &Chess, legal: Move) -> Self {
        Self {
            uci: Some(uci(legal)),
            name: Some(numbered_line(position, &[legal])),
            ..Self::of(&after(position, legal))
        }
    }
}

/// The start, and the position after each move.
pub fn frames(start: &Chess, line: &[Move]) -> Vec<Frame> {
    let (mut position, mut frames) = (start.clone(), vec![Frame::of(start)]);
    for &legal in line {
        frames.push(Frame::after(&position, legal));
        position.play_unchecked(legal);
    }
    frames
}
