//! Positions, moves and games as people and programs write them.

mod notation;
mod play;
mod points;
mod words;

pub use notation::{
    NotationError, diagram, excerpt, fen, from_setup, numbered_line, parse_fen, parse_move, parse_uci_move, san,
    split_fen, uci,
};
pub use play::{after, after_line};
pub use points::{material, material_lead, points};
pub use torres_tablebase::{FIFTY_MOVE_PLIES, Game, repetition_key as key};
pub use words::{counted, listed, role_name, side_name};
