//! How bad a move is. The thresholds are lichess's.

use crate::{
    coach::standing::{CRUSHING, winning_chances},
    engine::Score,
};

/// The least winning chances that each grade loses.
const INACCURACY: f64 = 0.1;
const MISTAKE: f64 = 0.2;
const BLUNDER: f64 = 0.3;
/// In centipawns. To lose this much is a mistake even where few chances were at stake.
const PIECE: i32 = 300;
/// In moves. To miss or allow a longer mate in a decided game is no error of a person's.
const SHORT_MATE: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Grade {
    /// By two scores of the mover's.
    pub fn of(best: Score, played: Score) -> Option<Self> {
        if let Some((due, reached)) = best.result().zip(played.result()) {
            return (reached < due).then_some(Self::Blunder);
        }
        let by_chances = match lost_chances(best, played) {
            BLUNDER.. => Some(Self::Blunder),
            MISTAKE.. => Some(Self::Mistake),
            INACCURACY.. if best.centipawns() - played.centipawns() >= PIECE => Some(Self::Mistake),
            INACCURACY.. => Some(Self::Inaccuracy),
            _ => None,
        };
        let missed = best.mate().filter(|&moves| moves > 0).map(|moves| (moves, played.centipawns()));
        let allowed = played.mate().filter(|&moves| moves < 0).map(|moves| (-moves, -best.centipawns()));
        by_chances.max(missed.or(allowed).and_then(|(moves, lead)| Self::of_mate(moves, lead)))
    }

    /// Of a mate that is missed or allowed, where the winner would lead by this much without it.
    fn of_mate(moves: i32, lead: i32) -> Option<Self> {
        if lead > CRUSHING { (moves <= SHORT_MATE).then_some(Self::Inaccuracy) } else { Some(Self::Blunder) }
    }

    /// The number of its numeric annotation glyph.
    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    pub fn mark(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

pub fn lost_chances(best: Score, played: Score) -> f64 {
    winning_chances(best) - winning_chances(played)
}

#[cfg(test)]
mod tests {
    use Grade::*;
    use Score::{Centipawns, Mate, Proven};
    use torres_tablebase::Verdict;

    use super::*;

    #[test]
    fn a_move_is_graded_by_the_chances_that_it_loses() {
        for (best, played, grade) in [
            (Centipawns(20), Centipawns(-20), None),
            (Centipawns(20), Centipawns(-50), Some(Inaccuracy)),
            (Centipawns(20), Centipawns(-100), Some(Mistake)),
            (Centipawns(20), Centipawns(-200), Some(Blunder)),
            (Centipawns(-600), Centipawns(-950), Some(Mistake)),
            (Centipawns(950), Centipawns(750), None),
            (Mate(2), Centipawns(600), Some(Blunder)),
            (Mate(2), Centipawns(1_500), Some(Inaccuracy)),
            (Mate(9), Centipawns(1_500), None),
            (Mate(2), Mate(5), None),
            (Centipawns(-800), Mate(-1), Some(Inaccuracy)),
            (Proven(Verdict::Mated(20)), Proven(Verdict::Mated(2)), None),
            (Proven(Verdict::Draw), Proven(Verdict::Loses(40)), Some(Blunder)),
        ] {
            assert_eq!(Grade::of(best, played), grade, "{best:?} {played:?}");
        }
    }
}
