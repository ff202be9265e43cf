//! What the options change.

use torres_tablebase::{Options, Tablebase};

use crate::engine::Engine;

pub struct State {
    pub engine: Engine,
    pub show_wdl: bool,
    pub diagnostics: bool,
}

impl State {
    pub fn new() -> Self {
        let mut state = Self { engine: Engine::new(Tablebase::new()), show_wdl: false, diagnostics: false };
        state.change_tablebase(|options| options.threads = 1);
        state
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
