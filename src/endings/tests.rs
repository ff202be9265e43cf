//! What the tests of other modules share.

use once_cell::sync::Lazy;
use torres_tablebase::Tablebase;

use crate::rules::{Game, parse_fen, parse_uci_move};

/// Shared by all tests, so that each ending is solved once.
pub static TABLES: Lazy<Tablebase> = Lazy::new(|| quick(2));

/// A tablebase that leaves five men to the search.
pub fn quick(threads: usize) -> Tablebase {
    let mut options = super::uncached(threads).options();
    options.max_men = super::QUICK_MEN;
    Tablebase::with_options(options)
}

pub fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(parse_fen(fen).unwrap());
    for text in moves.split_whitespace() {
        game.play(parse_uci_move(game.position(), text).unwrap());
    }
    game
}
