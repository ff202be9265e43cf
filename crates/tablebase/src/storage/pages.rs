//! The values of a slice that has just been solved, on their way into a table.

use shakmaty::Color;

use super::values::Values;
use crate::{
    Metric,
    index::row::{EMPTY, Row},
};

pub trait Pages: Sync {
    /// Adds the planes of each of these rows to `page`, and returns how many planes each has.
    fn copy(&self, turn: Color, first_row: usize, rows: usize, page: &mut Vec<Row>) -> usize;
}

/// The results that distances in this metric give.
pub struct ResultsOf<'a>(pub &'a dyn Pages, pub Metric);

impl Pages for ResultsOf<'_> {
    fn copy(&self, turn: Color, first_row: usize, rows: usize, page: &mut Vec<Row>) -> usize {
        let mut distances = Vec::new();
        let mut values = Values::NONE;
        let mut results = Vec::with_capacity(rows);
        let mut depth = 0;
        for row in first_row..first_row + rows {
            distances.clear();
            values.clear();
            self.0.copy(turn, row, 1, &mut distances);
            distances.iter().for_each(|plane| values.push(plane));
            values.keep_results(self.1);
            depth = depth.max(values.planes().len());
            results.push([0, 1].map(|plane| *values.planes().get(plane).unwrap_or(&EMPTY)));
        }
        results.iter().for_each(|planes| page.extend(&planes[..depth]));
        depth
    }
}
