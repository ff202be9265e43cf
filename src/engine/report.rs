//! What the engine tells its caller while it thinks.

use std::cell::Cell;

use shakmaty::Move;

use super::record::{Analysis, Record};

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
    shown_move: Cell<Option<Move>>,
}

impl<'a> Reporter<'a> {
    pub fn new(listener: &'a dyn Fn(Report<'_>)) -> Self {
        Self { listener, shown_depth: Cell::new(0), is_behind: Cell::new(false), shown_move: Cell::new(None) }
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
        self.shown_move.set(analysis.records.first().map(Record::first));
        (self.listener)(Report::Analysis(analysis));
    }

    /// Makes sure that the final analysis is the last one shown. A search may have shown a line after the answer that
    /// overtook it.
    pub fn finish(&self, analysis: &mut Analysis) {
        if self.is_behind.get() || self.shown_move.get() != analysis.records.first().map(Record::first) {
            self.show(analysis);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use shakmaty::{Chess, Position};

    use super::*;
    use crate::engine::Score;

    #[test]
    fn the_move_that_is_played_is_shown_last() {
        let (moves, shown) = (Chess::new().legal_moves(), RefCell::new(Vec::new()));
        let listener = |report: Report<'_>| {
            if let Report::Analysis(analysis) = report {
                shown.borrow_mut().push(analysis.records[0].first());
            }
        };
        let analysis =
            |legal| Analysis { records: vec![Record::new(Score::Centipawns(0), vec![legal])], ..Analysis::default() };
        let (reporter, mut proven) = (Reporter::new(&listener), analysis(moves[0]));
        reporter.show(&mut proven);
        reporter.show_iteration(&mut analysis(moves[1]));
        reporter.finish(&mut proven);
        reporter.finish(&mut proven);
        assert_eq!(*shown.borrow(), [moves[0], moves[1], moves[0]]);
    }
}
