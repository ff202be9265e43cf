//! Playing at a chosen rating: with no tables, few nodes and a blurred evaluation.

use shakmaty::{Chess, Position};
use torres_search::Noise;

pub const WEAKEST_ELO: u32 = LEVELS[0].0;
pub const STRONGEST_ELO: u32 = LEVELS[LEVELS.len() - 1].0;

/// A rating, with its nodes a move and its largest error in centipawns. `docs/benchmarks.md` has the matches.
const LEVELS: [(u32, f64, f64); 5] = [
    (1000, 110.0, 340.0),
    (1400, 430.0, 210.0),
    (1800, 1_300.0, 138.0),
    (2200, 13_000.0, 34.0),
    (2600, 75_000.0, 12.0),
];

/// The ratings from which a player knows how to mate with a queen, a rook, and two minor pieces.
const QUEEN_ELO: u32 = 1000;
const ROOK_ELO: u32 = 1400;
const MINOR_PIECES_ELO: u32 = 2000;
/// Enough for those mates.
const FINISHING_NODES: u64 = 30_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strength {
    elo: u32,
    pub nodes: u64,
    pub noise: Noise,
}

impl Strength {
    /// The `seed` decides which positions are misjudged.
    pub fn at(elo: u32, seed: u64) -> Self {
        let elo = elo.clamp(WEAKEST_ELO, STRONGEST_ELO);
        let upper = LEVELS.iter().position(|level| level.0 >= elo).unwrap_or(0).max(1);
        let (weaker, stronger) = (LEVELS[upper - 1], LEVELS[upper]);
        let share = f64::from(elo - weaker.0) / f64::from(stronger.0 - weaker.0);
        let between = |low: f64, high: f64| (low * (high / low).powf(share)).round();
        let noise = Noise { size: between(weaker.2, stronger.2) as i32, seed };
        Self { elo, nodes: between(weaker.1, stronger.1) as u64, noise }
    }

    /// Against a king with no piece, a player who knows the mate makes no errors.
    pub fn in_position(self, position: &Chess) -> Self {
        let ours = position.board().material_side(position.turn());
        let their_pieces = position.them() & !position.board().pawns() & !position.board().kings();
        let knows_mate = ours.queen > 0 && self.elo >= QUEEN_ELO
            || ours.rook > 0 && self.elo >= ROOK_ELO
            || ours.bishop > 0 && ours.bishop + ours.knight > 1 && self.elo >= MINOR_PIECES_ELO;
        if knows_mate && their_pieces.is_empty() {
            Self { nodes: self.nodes.max(FINISHING_NODES), noise: Noise::default(), ..self }
        } else {
            self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_rating_never_searches_less_or_errs_more() {
        for elo in WEAKEST_ELO..STRONGEST_ELO {
            let (weaker, stronger) = (Strength::at(elo, 0), Strength::at(elo + 1, 0));
            assert!(weaker.nodes <= stronger.nodes && weaker.noise.size >= stronger.noise.size, "{elo}");
        }
        assert!(Strength::at(WEAKEST_ELO, 0).nodes < Strength::at(STRONGEST_ELO, 0).nodes);
    }
}
