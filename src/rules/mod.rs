//! Positions, moves and games as people and programs write them.

mod notation;
mod play;
mod points;
mod words;

pub use notation::{
    NotationError, diagram, fen, from_setup, has_chess960_rights, is_castling, is_mark, is_null_move, judges_move,
    numbered_line, parse_fen, parse_fen_in, parse_move, parse_moves, parse_uci_move, plain_dashes,
    promotion_in_parentheses, san, split_fen, uci, uci_in,
};
pub use play::{after, after_line, is_pawn_ending, kings, random_chess960};
pub use points::{material, material_lead, points, settled_lead};
pub use torres_tablebase::{FIFTY_MOVE_PLIES, Game, repetition_key as key};
pub use torres_text::{counted, excerpt, listed};
pub use words::{role_name, side_name};
