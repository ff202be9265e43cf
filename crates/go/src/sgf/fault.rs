//! Why a game cannot be read, and where.

use crate::rules::{Color, Illegal, LARGEST_BOARD, Move, Point, SMALLEST_BOARD};

#[derive(Debug, thiserror::Error)]
#[error("line {}, column {}: {cause}", .place.line, .place.column)]
pub struct Fault {
    pub place: Place,
    pub cause: Cause,
}

/// Lines and columns count from 1. The offset is into the file's text.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub offset: usize,
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("the game that starts here is never closed by a ')'")]
    OpenGame,
    #[error("the value that starts here is never closed by a ']'")]
    OpenValue,
    #[error(
        "the value that starts here runs on into the next property; the file's charset may be wrong, so save it as UTF-8"
    )]
    RunsOn,
    #[error("'{0}' cannot stand here")]
    Stray(String),
    #[error("the game has more than {0} {1}")]
    TooMany(usize, &'static str),
    #[error("this node is not SGF: {0}")]
    Syntax(sgf_parse::SgfParseError),
    #[error("this is another game than Go")]
    OtherGame,
    #[error("'{0}' cannot be read")]
    Value(String),
    #[error("'{0}' is not a komi; give one with --komi")]
    Komi(String),
    #[error("the board is {0} by {1}, and Torres reads square ones of {SMALLEST_BOARD} to {LARGEST_BOARD} lines")]
    Size(u8, u8),
    #[error("the game has a handicap of {0}, but no AB property says where the stones stand")]
    Handicap(u16),
    #[error("'{0}' is off the board")]
    OffBoard(String),
    #[error("the stones that are set up leave {0} without a liberty")]
    Smothered(Point),
    #[error("this node has two moves")]
    TwoMoves,
    #[error("move {number}, {color} {played}, is illegal: {cause}")]
    Illegal { number: usize, color: Color, played: Move, cause: Illegal },
}
