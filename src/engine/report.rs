//! What the engine tells its caller while it thinks.

use std::cell::Cell;

use super::record::Analysis;

pub enum Report<'a> {
    /// The best moves so far.
    Analysis(&'a Analysis),
    /// Progress or trouble that the user should hear of.
    Message(&'a str),
}

/// Passes on the reports of one `go`. GUIs drop a line that is shallower than the last, so the depth never falls.
pub struct Reporter<'a> {
    listener: &'a dyn Fn(Report<'_>),
    shown_depth: Cell<usize>,
    /// Whether the latest analysis was held back.
    is_behind: Cell<bool>,
}

impl<'a> Reporter<'a> {
    pub fn new(listener: &'a dyn Fn(Report<'_>)) -> Self {
        Self { listener, shown_depth: Cell::new(0), is_behind: Cell::new(false) }
    }

    pub fn say(&self, message: &str) {
        (self.listener)(Report::Message(message));
    }

    /// Shows an iteration of a search, unless an earlier search has gone deeper.
    pub fn show_iteration(&self, analysis: &mut Analysis) {
        if analysis.depth < self.shown_depth.get() {
            self.is_behind.set(true);
        } else {
            self.show(analysis);
        }
    }

    /// Shows an analysis that replaces all before it, and raises its depth to theirs.
    pub fn show(&self, analysis: &mut Analysis) {
        analysis.depth = analysis.depth.max(self.shown_depth.get());
        analysis.deepest = analysis.deepest.max(analysis.depth);
        self.shown_depth.set(analysis.depth);
        self.is_behind.set(false);
        (self.listener)(Report::Analysis(analysis));
    }

    /// Makes sure that the final analysis is the last one shown.
    pub fn finish(&self, analysis: &mut Analysis) {
        if self.is_behind.get() {
            self.show(analysis);
        }
    }
}
