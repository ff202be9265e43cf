//! The figures of a whole ending.

use std::time::Duration;

use shakmaty::{ByColor, Chess};

/// Positions with one side to move, by that side's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// With no regard for the fifty-move rule.
    pub wins: u64,
    /// Those of the wins that the rule spoils, even with the clock at zero.
    pub cursed_wins: u64,
    /// Those that neither side can win, however long it plays.
    pub draws: u64,
    /// With no regard for the fifty-move rule.
    pub losses: u64,
    /// Those of the losses that the rule saves.
    pub blessed_losses: u64,
}

/// A side's longest win.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LongestMate {
    /// Moves to mate, with no regard for the fifty-move rule.
    pub moves: u32,
    /// With the winner to move.
    pub position: Chess,
}

/// Figures on every legal position of an ending that has no castling or en passant right. Mirror images count
/// one by one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Statistics {
    /// By side to move.
    pub to_move: ByColor<Counts>,
    /// By winner. There is none if only the results were asked for.
    pub longest: ByColor<Option<LongestMate>>,
    /// The time spent on the ending itself, added up over tables that threads solved side by side.
    pub took: Duration,
}
