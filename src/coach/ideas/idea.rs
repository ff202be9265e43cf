//! An idea, once it is confirmed and put into words.

use shakmaty::{Bitboard, Move, Square};

/// In the order in which a coach would name them. Users see these names in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Theme {
    Stalemate,
    UnderPromotion,
    PerpetualCheck,
    SmotheredMate,
    BackRankMate,
    DoubleCheck,
    Fork,
    Skewer,
    DiscoveredAttack,
    Attraction,
    Pin,
    Deflection,
    TrappedPiece,
    HangingPiece,
    CapturingDefender,
    Overloading,
    Triangulation,
    TwoAims,
    Breakthrough,
    Bridge,
    WrongBishop,
    ChecksFromBehind,
    ChecksFromTheSide,
    ShortSide,
    SquareOfThePawn,
    OutsidePassedPawn,
    Tempo,
    CorrespondingSquares,
    Opposition,
    KeySquares,
    RooksPawn,
    CuttingOff,
    Zugzwang,
    Shouldering,
    RightCorner,
    Fortress,
    Promotion,
    AdvancedPawn,
    MateThreat,
    DoubleAttack,
    Intermezzo,
    Outnumbering,
    Mate,
}

impl Theme {
    pub fn is_strategic(self) -> bool {
        (Self::Triangulation..=Self::Fortress).contains(&self)
    }

    /// Whether it is worth saying only of a line that has no other idea.
    pub fn is_plain(self) -> bool {
        self >= Self::DoubleAttack
    }

    /// Themes of one family would tell the same fact twice.
    pub fn family(self) -> Self {
        match self {
            Self::Triangulation | Self::Tempo | Self::CorrespondingSquares | Self::Opposition | Self::Shouldering => {
                Self::Zugzwang
            }
            Self::Breakthrough | Self::SquareOfThePawn | Self::UnderPromotion | Self::AdvancedPawn => Self::Promotion,
            Self::WrongBishop | Self::RooksPawn | Self::RightCorner | Self::PerpetualCheck => Self::Fortress,
            Self::SmotheredMate | Self::BackRankMate | Self::MateThreat => Self::Mate,
            _ => self,
        }
    }
}

/// Which move's line an idea is in. In the other move's, the idea is the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum About {
    Best,
    Other,
}

#[derive(Clone, Debug)]
pub struct Idea {
    pub theme: Theme,
    pub about: About,
    /// A sentence without its full stop.
    pub text: String,
    /// What it brings, such as "wins the rook".
    pub payoff: Option<String>,
    /// The moves that bear it out, from the start.
    pub line: Vec<Move>,
    /// The place in `line` of the move that it names. The squares and arrows are on the board after that move.
    pub ply: usize,
    pub squares: Bitboard,
    pub arrows: Vec<(Square, Square)>,
}

impl Idea {
    pub fn marking(mut self, squares: impl Into<Bitboard>) -> Self {
        self.squares |= squares.into();
        self
    }

    pub fn pointing(mut self, from: Square, targets: impl Into<Bitboard>) -> Self {
        let targets = targets.into();
        self.arrows.extend(targets.into_iter().map(|to| (from, to)));
        self.marking(targets.with(from))
    }

    pub fn sentence(&self) -> String {
        match &self.payoff {
            Some(payoff) => format!("{}, and {payoff}.", self.text),
            None => format!("{}.", self.text),
        }
    }
}
