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
    Material,
    // How a move goes wrong.
    IgnoredThreat,
    DefenderMoved,
    OpenedLine,
    MiscountedExchange,
    MissedMate,
    LostEnding,
    ExposedKing,
    PassedPawn,
    LostCastling,
    BadTrade,
    LostTime,
    // The methods of the standard endings.
    Lucena,
    Philidor,
    Vancura,
    QueenAgainstRook,
    QueenAgainstPawn,
    OppositeBishops,
    QueenMate,
    RookMate,
    TwoBishopsMate,
    BishopAndKnightMate,
}

impl Theme {
    /// In camel case, which is lichess's spelling where lichess has the theme.
    pub fn name(self) -> String {
        let mut name = format!("{self:?}");
        name[..1].make_ascii_lowercase();
        name
    }

    /// Its name, as a hint gives it.
    pub fn in_words(self) -> String {
        match self {
            Self::Lucena | Self::Philidor | Self::Vancura => format!("{self:?}'s method"),
            Self::RooksPawn => "the rook's pawn".into(),
            Self::LostEnding => "a trade".into(),
            Self::Material | Self::Outnumbering => "winning material".into(),
            _ => {
                let spaced = |letter: char| {
                    if letter.is_uppercase() { format!(" {}", letter.to_lowercase()) } else { letter.into() }
                };
                self.name().chars().map(spaced).collect()
            }
        }
    }

    /// The words follow "misses".
    pub fn as_missed(self) -> &'static str {
        match self {
            Self::Fork => "a fork",
            Self::Skewer => "a skewer",
            Self::Pin => "a pin",
            Self::DiscoveredAttack => "a discovered attack",
            Self::HangingPiece => "a free piece",
            _ if self.family() == Self::Mate => "a mating attack",
            _ if self.family() == Self::Promotion => "a way to queen",
            _ => "a chance to win material",
        }
    }

    /// What a player who misses it should study.
    pub fn topic(self) -> &'static str {
        match self {
            Self::Stalemate | Self::PerpetualCheck | Self::Fortress => "drawing tricks",
            Self::SmotheredMate | Self::BackRankMate | Self::MateThreat | Self::Mate => "mating attacks",
            Self::Fork | Self::DoubleAttack => "forks",
            Self::Skewer => "skewers",
            Self::DoubleCheck | Self::DiscoveredAttack => "discovered attacks",
            Self::Pin => "pins",
            Self::Attraction | Self::Deflection | Self::CapturingDefender | Self::Overloading => {
                "removing the defender"
            }
            Self::TrappedPiece => "trapped pieces",
            Self::HangingPiece => "hanging pieces",
            Self::Intermezzo => "in-between moves",
            Self::Outnumbering | Self::MiscountedExchange => "counting exchanges",
            Self::Material => "loose material",
            Self::IgnoredThreat => "the opponent's threats",
            Self::DefenderMoved | Self::OpenedLine => "what a move leaves unguarded",
            Self::MissedMate => "your own mates",
            Self::LostEnding | Self::BadTrade => "what to trade",
            Self::ExposedKing | Self::LostCastling => "king safety",
            Self::LostTime => "losing time",
            Self::UnderPromotion | Self::Promotion | Self::AdvancedPawn | Self::PassedPawn => "passed pawns",
            Self::Bridge | Self::ChecksFromBehind | Self::ChecksFromTheSide | Self::ShortSide | Self::CuttingOff => {
                "rook endings"
            }
            Self::Lucena | Self::Philidor | Self::Vancura => "rook endings",
            Self::WrongBishop | Self::RightCorner | Self::Zugzwang => "endgame technique",
            _ if self.is_strategic() => "pawn endings",
            _ => "endgame technique",
        }
    }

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
    /// How the other move has made it possible.
    pub cause: Option<Theme>,
    pub about: About,
    /// A sentence without its full stop.
    pub text: String,
    /// The same without the line's first move, to follow its name or a colon.
    pub clause: String,
    /// In points, if it wins material.
    pub gain: Option<i32>,
    pub gained_at: usize,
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

    /// The ply of the move that it names or, if that is later, of the capture that first brings its gain.
    pub fn last_blow(&self) -> usize {
        self.ply.max(self.gained_at)
    }

    pub fn sentence(&self) -> String {
        self.closing(&self.text)
    }

    /// Ends the words with the payoff and a full stop.
    pub fn closing(&self, words: &str) -> String {
        match &self.payoff {
            Some(payoff) => format!("{words}, and {payoff}."),
            None => format!("{words}."),
        }
    }
}
