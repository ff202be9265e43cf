//! The engine's parsers, compiled from their own files. That keeps them private in `torres`, and keeps the rest of
//! the engine out of this build.

#[path = "../../src/uci/command.rs"]
pub mod command;
#[path = "../../src/formats/mod.rs"]
pub mod formats;
#[path = "../../src/go"]
pub mod go {
    pub mod rules;
    pub mod sgf;
}
#[path = "../../src/engine/limits.rs"]
#[allow(dead_code, reason = "only the type is needed")]
mod limits;
#[path = "../../src/explain/motif/mod.rs"]
pub mod motif;
#[path = "../../src/rules/mod.rs"]
pub mod rules;

mod engine {
    pub use crate::limits::Limits;
}

/// Positions that between them have castling, en passant, promotions and like men that reach one square.
pub const POSITIONS: [&str; 4] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/1P4P1/8/3pP3/8/2n2N2/1P1B4/RN2K2R w KQkq d6 0 1",
    "r3k2r/8/1q3q2/2b5/1pP5/1q6/p6p/1N2K1N1 b kq c3 0 40",
    "8/8/3k4/8/8/8/8/KR6 w - - 98 70",
];

/// A message quotes the user's text, and must still be one short line.
pub fn check_message(message: &impl ToString) {
    let message = message.to_string();
    assert!((1..1000).contains(&message.len()) && !message.contains(char::is_control), "{message:?}");
}
