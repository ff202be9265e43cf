//! What the tests share.

use std::sync::LazyLock;

use torres_rules::{Game, parse_fen, parse_uci_move};
use torres_tablebase::{Options, Tablebase};

/// Shared by all tests, so that each ending is solved once.
pub static TABLES: LazyLock<Tablebase> = LazyLock::new(|| tables_of(4));

pub fn tables_of(men: usize) -> Tablebase {
    let mut options = Options::default();
    options.cache = None;
    options.max_men = men;
    Tablebase::with_options(options)
}

pub fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(parse_fen(fen).unwrap());
    for text in moves.split_whitespace() {
        game.play(parse_uci_move(game.position(), text).unwrap());
    }
    game
}
