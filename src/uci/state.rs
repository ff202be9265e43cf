//! What the options change.

use shakmaty::CastlingMode;
use torres_tablebase::{Options, Tablebase};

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
            engine: Engine::new(Tablebase::new()),
            castling: CastlingMode::Standard,
            elo: DEFAULT_ELO,
            show_wdl: false,
            diagnostics: false,
        };
        state.change_tablebase(|options| options.threads = 1);
        state
    }

    pub fn set_strength(&mut self, is_limited: bool, elo: u32) {
        // The hash table holds evaluations with their errors.
        if is_limited || self.engine.settings.strength.is_some() {
            self.engine.search.clear();
        }
        self.elo = elo;
        self.engine.settings.strength = is_limited.then(|| Strength::at(elo, fastrand::u64(..)));
    }

    pub fn new_game(&mut self) {
        self.engine.new_game();
        self.set_strength(self.engine.settings.strength.is_some(), self.elo);
    }

    /// A solve under other options starts again, and may then succeed where it had failed.
    pub fn change_tablebase(&mut self, change: impl FnOnce(&mut Options)) {
        let mut options = self.engine.tablebase.options();
        change(&mut options);
        if options != self.engine.tablebase.options() {
            self.engine.stop_solving();
            self.engine.tablebase.set_options(options);
        }
    }
}
