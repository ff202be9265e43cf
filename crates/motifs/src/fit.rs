//! How well a motif tells two lines apart.

/// A reading is a position of a line in which motifs are tested: one after each of the player's first four moves.
pub const READINGS: usize = 4;
/// How many plies a line needs to hold all readings of either side.
pub const LINE_PLIES: usize = 2 * READINGS;
const LEAST_FIT: f64 = 0.5;

/// Each reading of a line, with the number of plies that lead to it.
pub type Readings<S> = [(usize, S); READINGS];

/// `scene` gives the position after so many plies. A line that ends early repeats its last position.
pub fn readings<S>(length: usize, player_starts: bool, scene: impl Fn(usize) -> S) -> Readings<S> {
    std::array::from_fn(|step| {
        let plies = (2 * step + 1 + usize::from(!player_starts)).min(length);
        (plies, scene(plies))
    })
}

/// The lower of two shares: of the good line's readings where the motif holds, and of the bad line's where it does not.
/// `None` if that is under a half, or if the motif holds no more often in the good line.
pub fn fit(good: [bool; READINGS], bad: [bool; READINGS]) -> Option<f64> {
    let [good, bad] = [good, bad].map(|side| side.iter().filter(|&&holds| holds).count() as f64 / READINGS as f64);
    Some(good.min(1.0 - bad)).filter(|&fit| fit >= LEAST_FIT && good > bad)
}
