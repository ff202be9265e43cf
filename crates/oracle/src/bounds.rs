//! What is proven of a result.

use std::{fmt, ops::Neg};

use torres_tablebase::{Verdict, Wdl};

/// Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Loss,
    Draw,
    Win,
}

impl Outcome {
    /// The fifty-move rule makes a draw of a cursed win or a blessed loss.
    pub fn of(wdl: Wdl, fifty_move_rule: bool) -> Self {
        match wdl {
            Wdl::Win => Self::Win,
            Wdl::Loss => Self::Loss,
            Wdl::CursedWin if !fifty_move_rule => Self::Win,
            Wdl::BlessedLoss if !fifty_move_rule => Self::Loss,
            _ => Self::Draw,
        }
    }

    /// 1, 0 or -1.
    pub fn sign(self) -> i32 {
        self as i32 - 1
    }
}

impl Neg for Outcome {
    type Output = Self;

    fn neg(self) -> Self {
        [Self::Win, Self::Draw, Self::Loss][self as usize]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["loss", "draw", "win"][*self as usize])
    }
}

/// Ordered by the upper bound first, so the greatest of a position's moves is exact only if the position is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bounds {
    pub at_most: Outcome,
    pub at_least: Outcome,
}

impl Bounds {
    pub const OPEN: Self = Self { at_most: Outcome::Win, at_least: Outcome::Loss };

    pub fn between(one: Outcome, other: Outcome) -> Self {
        Self { at_most: one.max(other), at_least: one.min(other) }
    }

    pub fn exact(self) -> Option<Outcome> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    /// Those of a position whose moves have these.
    pub fn of_best(moves: impl IntoIterator<Item = Self>) -> Self {
        let best = |a: Self, b: Self| Self { at_most: a.at_most.max(b.at_most), at_least: a.at_least.max(b.at_least) };
        moves.into_iter().fold(Outcome::Loss.into(), best)
    }
}

impl From<Outcome> for Bounds {
    fn from(outcome: Outcome) -> Self {
        Self { at_most: outcome, at_least: outcome }
    }
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Mates(_) | Verdict::Wins(_) => Self::Win,
            Verdict::Draw => Self::Draw,
            Verdict::Loses(_) | Verdict::Mated(_) => Self::Loss,
        }
    }
}

impl Neg for Bounds {
    type Output = Self;

    fn neg(self) -> Self {
        Self { at_most: -self.at_least, at_least: -self.at_most }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.exact(), self.at_least, self.at_most) {
            (Some(outcome), ..) => outcome.fmt(f),
            (_, Outcome::Draw, _) => f.pad("at least a draw"),
            (.., Outcome::Draw) => f.pad("at most a draw"),
            _ => f.pad("open"),
        }
    }
}
