//! Time management: how much of its usual time a move deserves, by how settled the search is.

use shakmaty::Move;

#[derive(Default)]
pub struct Pace {
    best: Option<Move>,
    /// How many iterations in a row have confirmed it.
    confirmations: u32,
    /// A running mean of the centipawns.
    mean: Option<f64>,
}

impl Pace {
    /// The factor for the usual time, after an iteration that spent the share `focus` of its nodes on `best`.
    pub fn after(&mut self, best: Move, centipawns: i32, focus: f64) -> f64 {
        let is_confirmed = self.best.replace(best) == Some(best);
        self.confirmations = if is_confirmed { self.confirmations + 1 } else { 0 };
        let instability = 1.35 - 0.07 * f64::from(self.confirmations.min(8));
        let value = f64::from(centipawns);
        let mean = self.mean.unwrap_or(value);
        self.mean = Some((2.0 * mean + value) / 3.0);
        let decline = (1.0 + (mean - value) / 120.0).clamp(0.9, 1.35);
        instability * decline * (2.05 - 1.45 * focus)
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;

    #[test]
    fn a_new_best_move_or_a_falling_score_earns_more_time() {
        let moves = Chess::new().legal_moves();
        let factor = |last: usize, centipawns| {
            let mut pace = Pace::default();
            for _ in 0..10 {
                pace.after(moves[0], 20, 0.7);
            }
            pace.after(moves[last], centipawns, 0.7)
        };
        assert!(factor(0, 20) < 1.0 && factor(1, 20) > 1.3 && factor(0, -40) > 1.3 * factor(0, 20));
    }
}
