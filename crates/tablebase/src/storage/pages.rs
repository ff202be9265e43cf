//! The values of a slice that has just been solved, on their way into a table.

use shakmaty::Color;

use super::values::Values;
use crate::{
    Metric,
    index::row::{self, EMPTY, Row},
};

pub trait Pages: Sync {
    /// Adds the planes of each of these rows to `page`, and returns how many planes each has.
    fn copy(&self, turn: Color, first_row: usize, rows: usize, page: &mut Vec<Row>) -> usize;
}

/// The results that distances in this metric give. Distances to mate must all be within the fifty-move rule.
pub struct ResultsOf<'a>(pub &'a dyn Pages, pub Metric);

impl Pages for ResultsOf<'_> {
    fn copy(&self, turn: Color, first_row: usize, rows: usize, page: &mut Vec<Row>) -> usize {
        let mut distances = Vec::new();
        let mut values = Values::NONE;
        let mut wins = vec![EMPTY; rows];
        let mut cursed = Vec::new();
        for (row, wins) in wins.iter_mut().enumerate() {
            distances.clear();
            self.0.copy(turn, first_row + row, 1, &mut distances);
            if self.1 == Metric::Dtm {
                distances.iter().for_each(|plane| row::or(wins, plane));
                continue;
            }
            values.clear();
            distances.iter().for_each(|plane| values.push(plane));
            values.keep_results(self.1);
            *wins = *values.planes().first().unwrap_or(&EMPTY);
            if let Some(plane) = values.planes().get(1) {
                cursed.resize(rows, EMPTY);
                cursed[row] = *plane;
            }
        }
        if !cursed.is_empty() {
            page.extend(wins.into_iter().zip(cursed).flat_map(<[Row; 2]>::from));
            2
        } else if wins.iter().all(row::is_empty) {
            0
        } else {
            page.extend(wins);
            1
        }
    }
}
