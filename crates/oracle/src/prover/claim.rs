//! The four claims, and how a position looks to each.

use std::fmt;

use shakmaty::{Chess, Color, Position, Square};

use super::slice::{Point, Slice};
use crate::bounds::{Bounds, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    Win,
    /// Not to lose.
    Hold,
}

impl Goal {
    /// The claiming side's colour in a slice, which is solved for White's wins.
    pub fn us(self) -> Color {
        Color::from_white(self == Self::Win)
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Win { "win" } else { "hold" })
    }
}

/// That one side wins, or that it does not lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub side: Color,
    pub goal: Goal,
}

impl Claim {
    pub const ALL: [Self; 4] = [
        Self { side: Color::White, goal: Goal::Win },
        Self { side: Color::Black, goal: Goal::Win },
        Self { side: Color::White, goal: Goal::Hold },
        Self { side: Color::Black, goal: Goal::Hold },
    ];

    /// Its place in [`Self::ALL`].
    pub fn index(self) -> usize {
        2 * usize::from(self.goal == Goal::Hold) + usize::from(self.side.is_black())
    }

    /// The opponent's claim that this one is false.
    pub fn denial(self) -> Self {
        Self { side: !self.side, goal: if self.goal == Goal::Win { Goal::Hold } else { Goal::Win } }
    }

    pub fn least(self) -> Outcome {
        if self.goal == Goal::Win { Outcome::Win } else { Outcome::Draw }
    }

    /// Whether these bounds on White's result prove or disprove it, if they do either.
    pub fn verdict(self, for_white: Bounds) -> Option<bool> {
        let Bounds { at_least, at_most } = self.side.fold_wb(for_white, -for_white);
        (at_least >= self.least() || at_most < self.least()).then_some(at_least >= self.least())
    }

    /// Where a position lies, with one of our pieces standing `still` or none. A slice knows nothing of the rights to
    /// castle and to take en passant.
    pub fn locate(self, position: &Chess, still: Option<Square>) -> Option<(Slice, Point)> {
        if self.side == self.goal.us() {
            Slice::locate(position.board(), position.turn(), still)
        } else {
            Slice::locate(&position.board().clone().into_mirrored(), !position.turn(), still.map(Square::flip_vertical))
        }
    }

    /// The squares of the pieces that may stand still in a slice of this position, after `None`.
    pub fn stills(self, position: &Chess) -> impl Iterator<Item = Option<Square>> + use<> {
        [None].into_iter().chain(position.board().by_piece(self.side.queen()).into_iter().map(Some))
    }
}
