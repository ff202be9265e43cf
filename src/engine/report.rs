//! What the engine tells its caller while it thinks.

use std::cell::{Cell, RefCell};

use shakmaty::Move;

use super::record::{Analysis, Score};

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
    shown_lines: RefCell<Vec<(Score, Vec<Move>)>>,
}

fn lines(analysis: &Analysis) -> Vec<(Score, Vec<Move>)> {
    analysis.records.iter().map(|record| (record.score, record.line.clone())).collect()
}

impl<'a> Reporter<'a> {
    pub fn new(listener: &'a dyn Fn(Report<'_>)) -> Self {
        Self { listener, shown_depth: Cell::new(0), shown_lines: RefCell::default() }
    }

    pub fn say(&self, message: &str) {
        (self.listener)(Report::Message(message));
    }

    /// Shows an iteration of a search, unless an earlier search has gone deeper.
    pub fn show_iteration(&self, analysis: &mut Analysis) {
        if analysis.depth >= self.shown_depth.get() {
            self.show(analysis);
        }
    }

    /// Shows an analysis that replaces all before it, and raises its depth to theirs.
    pub fn show(&self, analysis: &mut Analysis) {
        analysis.depth = analysis.depth.max(self.shown_depth.get());
        analysis.deepest = analysis.deepest.max(analysis.depth);
        self.shown_depth.set(analysis.depth);
        self.shown_lines.replace(lines(analysis));
        (self.listener)(Report::Analysis(analysis));
    }

    /// Makes sure that the final analysis is the last one shown. A search may have shown a line after the answer that
    /// overtook it.
    pub fn finish(&self, analysis: &mut Analysis) {
        if *self.shown_lines.borrow() != lines(analysis) {
            self.show(analysis);
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;
    use crate::engine::Record;

    #[test]
    fn the_move_that_is_played_is_shown_last_with_its_final_score() {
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
        proven.records[0].score = Score::Mate(9);
        reporter.finish(&mut proven);
        assert_eq!(shown.borrow().len(), 4);
    }
}
