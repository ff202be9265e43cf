//! Positions, moves and games as people and programs write them.

mod game;
mod notation;
mod points;
mod words;

pub use game::{FIFTY_MOVE_PLIES, Game, after, after_line, key};
pub use notation::{
    NotationError, diagram, excerpt, fen, from_setup, numbered_line, parse_fen, parse_move, parse_uci_move, san,
    split_fen, uci,
};
pub use points::{material, material_lead, points};
pub use words::{counted, listed, role_name, side_name};
