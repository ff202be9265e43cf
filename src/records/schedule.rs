//! When a mistake comes back, by FSRS with its default parameters.

use fsrs::FSRS;
use once_cell::sync::Lazy;

use super::entries::{Mistake, Rating, Try};

const DAY: i64 = 86_400;
/// After a failed try.
const SOON: i64 = 600;
/// A mistake comes back when the chance of getting it right has fallen to this.
const RETENTION: f32 = 0.9;

static SCHEDULER: Lazy<FSRS> = Lazy::new(FSRS::default);

/// In seconds since 1970. The tries are this mistake's, in the order of time. A new mistake is due at once.
pub fn due(mistake: &Mistake, tries: &[&Try]) -> i64 {
    let (mut memory, mut last, mut due) = (None, mistake.time, mistake.time);
    for attempt in tries {
        let days = ((attempt.time - last).max(0) + DAY / 2) / DAY;
        let Ok(states) = SCHEDULER.next_states(memory, RETENTION, days as u32) else { continue };
        let state = match attempt.rating {
            Rating::Failed => states.again,
            Rating::Helped => states.hard,
            Rating::Passed => states.good,
        };
        let wait = if attempt.rating == Rating::Failed {
            SOON
        } else {
            DAY * state.interval.round().clamp(1.0, 36_500.0) as i64
        };
        (memory, last, due) = (Some(state.memory), attempt.time, attempt.time + wait);
    }
    due
}
