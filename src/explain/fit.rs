//! How well a motif tells two lines apart.

use shakmaty::{Chess, Color, Move, Position};

use super::motif::Scene;
use crate::rules::after_line;

/// A line is read after each of the player's first four moves.
pub const READINGS: usize = 4;
/// Enough for either side's readings.
pub const LINE_PLIES: usize = 2 * READINGS;
const LEAST_FIT: f64 = 0.5;

/// Each reading, with the number of plies that lead to it. A line that ends early repeats its last position.
pub fn readings(start: &Chess, line: &[Move], player: Color) -> [(usize, Scene); READINGS] {
    std::array::from_fn(|step| {
        let plies = (2 * step + 1 + usize::from(player != start.turn())).min(line.len());
        (plies, Scene::new(&after_line(start, &line[..plies]), player))
    })
}

/// The lower of two shares: true on the good side, false on the bad. `None` if that is under a half, or
/// if the motif holds no more often on the good side.
pub fn fit(good: [bool; READINGS], bad: [bool; READINGS]) -> Option<f64> {
    let [good, bad] = [good, bad].map(|side| side.iter().filter(|&&holds| holds).count() as f64 / READINGS as f64);
    Some(good.min(1.0 - bad)).filter(|&fit| fit >= LEAST_FIT && good > bad)
}
