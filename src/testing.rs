//! What the tests of several modules share.

use once_cell::sync::Lazy;
use torres_oracle::{Oracle, QUICK_MEN};
use torres_rules::{Game, parse_fen, parse_uci_move};
use torres_tablebase::{Options, Tablebase};

use crate::engine::Engine;

/// Shared by all tests, so that each ending is solved once.
pub static TABLES: Lazy<Tablebase> = Lazy::new(|| tables_of(QUICK_MEN));

/// New and empty, and with no cache folder.
pub fn tables_of(men: usize) -> Tablebase {
    let mut options = Options::default();
    options.cache = None;
    options.max_men = men;
    Tablebase::with_options(options)
}

pub fn oracle() -> Oracle {
    Oracle::new(TABLES.clone())
}

pub fn engine() -> Engine {
    Engine::new(oracle())
}

pub fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(parse_fen(fen).unwrap());
    for text in moves.split_whitespace() {
        game.play(parse_uci_move(game.position(), text).unwrap());
    }
    game
}

/// Property tests run the same cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
