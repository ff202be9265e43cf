//! What the options change.

use shakmaty::CastlingMode;
use torres_oracle::Oracle;
use torres_tablebase::Tablebase;

use crate::engine::{Engine, Strength};

pub const DEFAULT_ELO: u32 = 1500;

pub struct State {
    pub engine: Engine,
    pub castling: CastlingMode,
    /// It counts only while the strength is limited.
    pub elo: u32,
    pub show_wdl: bool,
    pub diagnostics: bool,
}

impl State {
    pub fn new() -> Self {
        let mut state = Self {
            engine: Engine::new(Oracle::new(Tablebase::new())),
            castling: CastlingMode::Standard,
            elo: DEFAULT_ELO,
            show_wdl: false,
            diagnostics: false,
        };
        state.engine.configure_tables(|options| options.threads = 1);
        state
    }

    pub fn is_limited(&self) -> bool {
        self.engine.settings().strength.is_some()
    }

    /// Each call draws new errors for the limited strength.
    pub fn set_strength(&mut self, is_limited: bool, elo: u32) {
        self.elo = elo;
        self.engine.configure(|settings| settings.strength = is_limited.then(|| Strength::at(elo, fastrand::u64(..))));
    }

    pub fn new_game(&mut self) {
        self.engine.forget();
        self.set_strength(self.is_limited(), self.elo);
    }
}
