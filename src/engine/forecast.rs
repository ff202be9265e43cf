//! Tells from a solve's pace whether it will end within the time that the clock can spare.

use std::time::Duration;

use super::limits::Budget;

/// The estimate is rough, and a wait is not wasted even if it ends too soon. So a solve may need this many times what
/// the clock can spare.
const SLACK: f64 = 1.5;

#[derive(Default)]
pub struct Forecast {
    /// When this solve was first seen, and its share done then.
    first: Option<(Duration, f64)>,
    latest_done: f64,
}

impl Forecast {
    /// Takes the share that is `done` when `spent` of our time has gone. It watches for a move's usual time first.
    pub fn rules_out(&mut self, done: f64, spent: Duration, budget: Budget) -> bool {
        // A job may need several solves, each with a count of its own.
        if done < std::mem::replace(&mut self.latest_done, done) {
            self.first = None;
        }
        let (start, done_before) = *self.first.get_or_insert((spent, done));
        let watched = spent - start;
        let reach = SLACK * budget.proof.saturating_sub(spent).as_secs_f64() / watched.as_secs_f64();
        watched > budget.soft && done + (done - done_before) * reach < 1.0
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{ByColor, Color};

    use super::*;
    use crate::engine::Limits;

    /// The tenth of a second at which a minute's clock gives up on these solves, whose lengths are in tenths too.
    fn gives_up(solves: &[u32]) -> Option<usize> {
        let limits = Limits { clock: ByColor::new_with(|_| Some(Duration::from_secs(60))), ..Limits::default() };
        let budget = limits.budget(Color::White, Duration::ZERO).unwrap();
        let mut forecast = Forecast::default();
        let shares =
            solves.iter().flat_map(|&length| (0..length).map(move |tenth| f64::from(tenth) / f64::from(length)));
        shares.zip(0..).position(|(done, tenth)| forecast.rules_out(done, Duration::from_millis(100 * tenth), budget))
    }

    #[test]
    fn a_solve_that_fits_is_waited_for_and_one_that_does_not_is_soon_given_up() {
        assert_eq!([&[300][..], &[30, 10], &[100, 2, 50]].map(gives_up), [None; 3]);
        assert_eq!([&[1200][..], &[30, 1200]].map(gives_up), [Some(18), Some(48)]);
    }
}
