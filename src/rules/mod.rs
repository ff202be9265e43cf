//! Positions, moves and games as people and programs write them.

mod game;
mod notation;

pub use game::{FIFTY_MOVE_PLIES, Game, after, key};
pub use notation::{
    NotationError, diagram, excerpt, fen, from_setup, numbered_line, parse_fen, parse_move, parse_uci_move, san,
    side_name, uci,
};
