//! The limits that the claiming side puts on its own play, and on how far it follows the opponent's. Whatever lies
//! beyond them counts against the claim, so no limit can make a false claim pass.

use std::fmt;

use shakmaty::Color;

use super::slice::{MOST_MOVERS, Slice};

/// With this ration our pawns only take.
pub const NO_PUSHES: u8 = 0;
/// With this one our foremost passed pawn advances too. Each unit more allows one push of another pawn. Those are
/// rationed because each multiplies the slices.
pub const RUNNER_ONLY: u8 = 1;
pub const UNRATIONED: u8 = u8::MAX;

/// How we may answer the opponent's promotion.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Answer {
    /// By taking the new piece at once.
    Capture,
    /// Also by play that leaves the opponent no time to push or take a pawn until we have taken a piece. With
    /// two movers or more, we spend none on that either.
    Force,
    /// The same, while that play is under way.
    Forcing,
    Any,
}

/// What is assumed to go our way. A node that assumes anything proves nothing, but it is cheap, and shows which proofs
/// cannot succeed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hope {
    None,
    /// Theirs.
    Underpromotions,
    /// Those too, and each promotion that would bring a mover too many.
    Promotions,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    pub ration: u8,
    /// The most pieces that move. A queen of ours beyond those stands where it promoted, and only takes.
    pub movers: u8,
    pub answer: Answer,
    /// How many pawns they may take or push, besides their foremost passed pawn, before the answer to their promotion
    /// is only to take it. Such moves cost them the time that a race needs.
    pub slack: u8,
    /// Whether we may underpromote, and push pawns after a promotion.
    pub is_thorough: bool,
    /// Whether tables of five men are solved, and not only read if they are at hand.
    pub solves_five_men: bool,
    pub hope: Hope,
}

impl Scope {
    pub const NARROWEST: Self = Self {
        ration: NO_PUSHES,
        movers: 0,
        answer: Answer::Capture,
        slack: UNRATIONED,
        is_thorough: false,
        solves_five_men: false,
        hope: Hope::None,
    };
    /// Enough for a slice whose exits all lead into the tables.
    pub const INTO_TABLES: Self = Self { ration: UNRATIONED, ..Self::NARROWEST };
    /// Marks a slice that is read from the tables.
    pub const TABLE: Self = Self { movers: u8::MAX, ..Self::NARROWEST };

    /// All but its hope.
    pub fn to_bytes(self) -> [u8; 6] {
        [self.ration, self.movers, self.answer as u8, self.slack, self.is_thorough.into(), self.solves_five_men.into()]
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let &[ration, movers, answer, slack, is_thorough, solves_five_men] = bytes else { return None };
        let answer = *[Answer::Capture, Answer::Force, Answer::Forcing, Answer::Any].get(usize::from(answer))?;
        Some(Self {
            ration,
            movers,
            answer,
            slack,
            is_thorough: is_thorough == 1,
            solves_five_men: solves_five_men == 1,
            hope: Hope::None,
        })
    }

    /// Drops what can make no difference in this slice, so that scopes share what they can.
    pub fn within(mut self, slice: &Slice, us: Color) -> Self {
        let (ours, theirs) = (slice.pawns[us], slice.pawns[!us]);
        let steps: u32 = ours.into_iter().map(|pawn| 7 - us.relative_rank(pawn.rank()) as u32).sum();
        if ours.is_empty() {
            self.ration = NO_PUSHES;
            self.is_thorough = false;
        } else if u32::from(self.ration) > steps || self.ration >= RUNNER_ONLY && !ours.more_than_one() {
            self.ration = UNRATIONED;
        }
        if theirs.is_empty() {
            self.answer = Answer::Capture;
        }
        // One pawn and none of ours to take leaves them nothing to spend it on.
        if self.answer == Answer::Capture || (ours | theirs).count() == 1 {
            self.slack = UNRATIONED;
        }
        let our_promotions = if self.is_thorough { ours.count() } else { usize::from(self.ration != NO_PUSHES) };
        let their_promotions = if self.answer == Answer::Capture { 0 } else { theirs.count() };
        if their_promotions == 0 && (our_promotions == 0 || self.hope == Hope::Underpromotions) {
            self.hope = Hope::None;
        }
        let most = (slice.pieces.len() + our_promotions + their_promotions).min(MOST_MOVERS);
        self.movers = self.movers.min(most as u8).max(slice.movers() as u8);
        self
    }
}

/// As part of a file's name.
impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_bytes().iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
        write!(f, "{}", self.hope as u8)
    }
}
