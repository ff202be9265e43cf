//! What the tables hold: results and distances, for the side to move.

use std::{cmp::Ordering, ops::Neg};

/// The halfmove clock at which the game is drawn, unless the last move mated.
pub const FIFTY_MOVE_PLIES: u32 = 100;

/// What a table measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Metric {
    /// The result alone, which is the quickest to solve.
    Wdl,
    /// The distance to zeroing: to the next capture, pawn move or mate.
    Dtz,
    /// The distance to mate.
    Dtm,
}

/// A result for the side to move, on Syzygy's scale. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Wdl {
    /// Lost, within the fifty-move rule.
    Loss = -2,
    /// Lost but for the fifty-move rule.
    BlessedLoss = -1,
    /// Drawn, with or without the rule.
    Draw = 0,
    /// Won but for the fifty-move rule.
    CursedWin = 1,
    /// Won, within the fifty-move rule.
    Win = 2,
}

impl Wdl {
    /// The result if there were no fifty-move rule.
    pub(crate) fn certain(self) -> Self {
        match self {
            Self::CursedWin => Self::Win,
            Self::BlessedLoss => Self::Loss,
            _ => self,
        }
    }
}

impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::BlessedLoss => Self::CursedWin,
            Self::Draw => Self::Draw,
            Self::CursedWin => Self::BlessedLoss,
            Self::Win => Self::Loss,
        }
    }
}

macro_rules! distance {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name {
            /// The side to move wins in this many plies.
            Win(u32),
            /// Neither side can win.
            Draw,
            /// The side to move loses in this many plies; 0 if it is checkmated.
            Loss(u32),
        }

        impl $name {
            /// The plies, unless it is a draw.
            pub fn plies(self) -> Option<u32> {
                match self {
                    Self::Win(plies) | Self::Loss(plies) => Some(plies),
                    Self::Draw => None,
                }
            }

            fn rank(self) -> (i8, i64) {
                match self {
                    Self::Win(plies) => (1, -i64::from(plies)),
                    Self::Draw => (0, 0),
                    Self::Loss(plies) => (-1, plies.into()),
                }
            }
        }

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> Ordering {
                self.rank().cmp(&other.rank())
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }
    };
}

distance! {
    /// The distance to mate, with no regard for the fifty-move rule. Greater is better.
    pub Dtm
}

distance! {
    /// The distance to the next capture, pawn move or mate, when the winner keeps its [`Wdl`] and hurries, and the
    /// loser delays. Greater is better.
    ///
    /// It is never rounded. More than 100 plies mark a cursed win or a blessed loss. As in Syzygy, a capture or pawn
    /// move that leads to a cursed win counts as 101 plies.
    pub Dtz
}

distance! {
    /// A distance in whichever [`Metric`] goes with it. A result is the shortest [`Dtz`] that has it: 1 or 101.
    pub(crate) Distance
}

impl Dtm {
    /// The distance for the side that moved here.
    pub fn before(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Draw => Self::Draw,
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }
}

impl Distance {
    pub fn decisive(wins: bool, plies: u32) -> Self {
        if wins { Self::Win(plies) } else { Self::Loss(plies) }
    }

    /// The distance for the side that moved here. A move that `resets` the count is its last ply.
    pub fn before(self, resets: bool) -> Self {
        let Some(plies) = self.plies() else { return Self::Draw };
        let counted = match resets {
            true if plies > FIFTY_MOVE_PLIES => FIFTY_MOVE_PLIES,
            true => 0,
            false => plies,
        };
        Self::decisive(self < Self::Draw, counted + 1)
    }

    /// The shortest distance to zeroing that has the same result. A mate within the rule has it too.
    pub fn as_result(self) -> Self {
        let Some(plies) = self.plies() else { return self };
        Self::decisive(self > Self::Draw, if plies > FIFTY_MOVE_PLIES { FIFTY_MOVE_PLIES + 1 } else { 1 })
    }

    /// The result that a distance to zeroing gives, when the clock stands at `halfmoves`.
    pub fn wdl(self, halfmoves: u32) -> Wdl {
        let fits = |plies: u32| plies == 0 || halfmoves.saturating_add(plies) <= FIFTY_MOVE_PLIES;
        match self {
            Self::Win(plies) if fits(plies) => Wdl::Win,
            Self::Win(_) => Wdl::CursedWin,
            Self::Draw => Wdl::Draw,
            Self::Loss(plies) if fits(plies) => Wdl::Loss,
            Self::Loss(_) => Wdl::BlessedLoss,
        }
    }

    pub fn dtm(self) -> Dtm {
        match self {
            Self::Win(plies) => Dtm::Win(plies),
            Self::Draw => Dtm::Draw,
            Self::Loss(plies) => Dtm::Loss(plies),
        }
    }

    pub fn dtz(self) -> Dtz {
        match self {
            Self::Win(plies) => Dtz::Win(plies),
            Self::Draw => Dtz::Draw,
            Self::Loss(plies) => Dtz::Loss(plies),
        }
    }
}
