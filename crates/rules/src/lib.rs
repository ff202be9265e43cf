//! Positions, moves and games as people and programs write them.
#![allow(missing_docs, reason = "only Torres uses this crate, so it is documented as private code is")]

pub mod epd;
mod notation;
pub mod pgn;
mod play;
mod points;
mod words;

pub use notation::{
    NotationError, diagram, fen, from_setup, has_chess960_rights, is_castling, is_mark, is_null_move, judges_move,
    numbered_line, parse_any_fen, parse_fen, parse_fen_in, parse_move, parse_moves, parse_uci_move, plain_dashes,
    promotion_in_parentheses, san, split_fen, uci, uci_in,
};
pub use play::{after, after_line, is_pawn_ending, kings, men, random_chess960, random_position};
pub use points::{material, material_lead, points, settled_lead};
pub use torres_tablebase::{FIFTY_MOVE_PLIES, Game, repetition_key as key};
pub use words::{army_name, ending_name, role_name, side_name};

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
