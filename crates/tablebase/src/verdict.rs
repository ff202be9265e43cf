//! What a move is worth under the rules.

use std::{cmp::Ordering, fmt};

use crate::Dtm;

/// A proven result under the rules, in plies. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// A forced mate within the rules, which no faster one beats.
    Mates(u32),
    /// A win with no proven mate distance; the plies are to the next capture or pawn move.
    Wins(u32),
    /// A draw, which the clock or a repetition may be the cause of.
    Draw,
    /// The other side of `Wins`.
    Loses(u32),
    /// The other side of `Mates`.
    Mated(u32),
}

impl Verdict {
    /// The verdict for the side that moved here.
    pub fn before(self, zeroing: bool) -> Self {
        let to_zeroing = |plies| if zeroing { 1 } else { plies + 1 };
        match self {
            Self::Mates(plies) => Self::Mated(plies + 1),
            Self::Wins(plies) => Self::Loses(to_zeroing(plies)),
            Self::Draw => Self::Draw,
            Self::Loses(plies) => Self::Wins(to_zeroing(plies)),
            Self::Mated(plies) => Self::Mates(plies + 1),
        }
    }

    /// Moves to mate, negative for the side that is mated.
    pub fn mate(self) -> Option<i32> {
        match self {
            Self::Mates(plies) => Some(plies.div_ceil(2) as i32),
            Self::Mated(plies) => Some(-(plies.div_ceil(2) as i32)),
            _ => None,
        }
    }

    /// 1 for a win, 0 for a draw and -1 for a loss.
    pub fn result(self) -> i8 {
        self.rank().0.signum()
    }

    fn rank(self) -> (i8, i64) {
        match self {
            Self::Mates(plies) => (2, -i64::from(plies)),
            Self::Wins(plies) => (1, -i64::from(plies)),
            Self::Draw => (0, 0),
            Self::Loses(plies) => (-1, plies.into()),
            Self::Mated(plies) => (-2, plies.into()),
        }
    }
}

impl From<Dtm> for Verdict {
    fn from(to_mate: Dtm) -> Self {
        match to_mate {
            Dtm::Win(plies) => Self::Mates(plies),
            Dtm::Draw => Self::Draw,
            Dtm::Loss(plies) => Self::Mated(plies),
        }
    }
}

impl Ord for Verdict {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Verdict {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Reads on from the name of a move: "Re1 mates in 15".
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Mates(plies) => format!("mates in {}", plies.div_ceil(2)),
            Self::Wins(_) => "wins".into(),
            Self::Draw => "draws".into(),
            Self::Loses(_) => "loses".into(),
            Self::Mated(plies) => format!("is mated in {}", plies.div_ceil(2)),
        })
    }
}
