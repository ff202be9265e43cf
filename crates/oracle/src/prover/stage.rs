//! The tries at one claim, from the cheapest to the widest.

use shakmaty::Color;

use super::{
    claim::Goal,
    scope::{Answer, Hope, NO_PUSHES, RUNNER_ONLY, Scope, UNRATIONED},
    slice::Slice,
};

/// The steps between none and no limit.
const RATIONS: [u8; 5] = [RUNNER_ONLY, 2, 3, 4, 6];
const SLACKS: [u8; 4] = [1, 2, 3, 5];
const MOST_DOUBT: u8 = 5;

/// How far a try follows promotions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// Assumes that ours succeed. Unless this passes, the next three cannot.
    Hope,
    /// Our new queen stands still.
    StillQueen,
    /// It moves.
    Queen,
    /// We may also underpromote, and push pawns afterwards.
    Thorough,
    /// Assumes that theirs can be met too. Unless this passes, the rest are a last resort.
    WideHope,
    /// With no piece yet, follows the first promotion and assumes that the second goes our way.
    RaceHope,
    /// The last hope again, to find the least slack that will do.
    SlackHope,
    /// We meet theirs by forcing play.
    Forcing,
    /// By any play.
    Followed,
    /// All of those.
    Full,
    /// The same, with the tables of five men solved.
    Tables,
    /// The same, with as many movers as a slice can have.
    Widest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    reach: Reach,
    ration: u8,
    slack: u8,
    /// Whether it assumes that their underpromotions fail, which takes a third of the work. The proof follows if it
    /// passes.
    is_trial: bool,
    /// Its delay is doubled this many times, as something more promising is open.
    doubt: u8,
}

/// The next step after a limit, unless there is no limit already.
fn after(limit: u8, steps: &[u8]) -> Option<u8> {
    (limit != UNRATIONED).then(|| steps.iter().copied().find(|&step| step > limit).unwrap_or(UNRATIONED))
}

/// Whether forcing play is worth a try of its own: it saves much work only where they have many pawns to push.
fn favours_forcing(slice: &Slice, goal: Goal) -> bool {
    goal == Goal::Win && slice.pawns.black.count() + slice.pawns.white.count() / 3 > 2
}

impl Stage {
    pub fn first(slice: &Slice, goal: Goal, is_unlikely: bool) -> Self {
        let has_queen = slice.pieces.iter().any(|man| man.piece == Color::White.queen());
        let ration = if goal == Goal::Hold || has_queen { NO_PUSHES } else { RUNNER_ONLY };
        Self { reach: Reach::Hope, ration, slack: UNRATIONED, is_trial: false, doubt: if is_unlikely { 4 } else { 0 } }
    }

    pub fn scope(self, slice: &Slice, goal: Goal) -> Scope {
        let movers = slice.movers() as u8;
        let hope = if self.is_trial { Hope::Underpromotions } else { Hope::None };
        let plain = Scope { ration: self.ration, slack: self.slack, movers, hope, ..Scope::NARROWEST };
        let wide = Scope { hope: Hope::Promotions, answer: Answer::Any, ..plain };
        let full = Scope { movers: movers + 2, answer: Answer::Any, is_thorough: true, ..plain };
        match self.reach {
            Reach::Hope => Scope { hope: Hope::Promotions, ..plain },
            Reach::StillQueen => plain,
            Reach::Queen => Scope { movers: movers + 1, ..plain },
            Reach::Thorough => Scope { movers: movers + 1, is_thorough: true, ..plain },
            Reach::RaceHope | Reach::SlackHope if slice.pieces.is_empty() => {
                let answer = if favours_forcing(slice, goal) { Answer::Force } else { Answer::Any };
                Scope { movers: 1, answer, ..wide }
            }
            Reach::WideHope | Reach::RaceHope | Reach::SlackHope => wide,
            Reach::Forcing => Scope { movers: movers + 2, answer: Answer::Force, ..plain },
            Reach::Followed => Scope { is_thorough: false, ..full },
            Reach::Full => full,
            Reach::Tables => Scope { solves_five_men: true, ..full },
            Reach::Widest => Scope { solves_five_men: true, movers: u8::MAX, ..full },
        }
    }

    /// Whether it assumes nothing.
    pub fn is_proof(self) -> bool {
        !self.is_trial && !matches!(self.reach, Reach::Hope | Reach::WideHope | Reach::RaceHope | Reach::SlackHope)
    }

    /// A try waits until those that cost this many times as much have been made: the less likely to succeed, the longer.
    pub fn delay(self) -> u64 {
        let delay = match self.reach {
            Reach::Queen => 1,
            Reach::Hope | Reach::StillQueen | Reach::SlackHope => 2,
            Reach::Thorough => 6,
            // Its trial has passed.
            _ if self.is_proof() => 1,
            Reach::Forcing => 2,
            Reach::Full | Reach::Tables => 4,
            Reach::Widest => 12,
            _ => 3,
        };
        delay << self.doubt
    }

    /// The tries that this one opens, unless it has settled the claim.
    pub fn next(self, slice: &Slice, goal: Goal, has_passed: bool) -> Vec<Self> {
        let proof = |reach| Self { reach, is_trial: false, ..self };
        let trial = |reach| Self { reach, is_trial: true, ..self };
        let with_more_slack = |stage: Self| after(stage.slack, &SLACKS).map(|slack| Self { slack, ..stage });
        let doubted = |stage: Self, more: u8| Self { doubt: (stage.doubt + more).min(MOST_DOUBT), ..stage };
        // A lone queen that stands still wins nothing.
        let first_proof = if slice.pieces.is_empty() { Reach::Queen } else { Reach::StillQueen };
        let mut next = match self.reach {
            _ if self.is_trial && has_passed => vec![proof(self.reach)],
            Reach::Hope if has_passed => vec![proof(first_proof)],
            Reach::Hope => vec![proof(Reach::WideHope)],
            Reach::StillQueen => vec![proof(Reach::Queen)],
            Reach::Queen => vec![proof(Reach::Thorough), proof(Reach::WideHope)],
            Reach::WideHope if has_passed => vec![proof(Reach::RaceHope)],
            Reach::RaceHope if has_passed => vec![Self { slack: 0, ..proof(Reach::SlackHope) }],
            Reach::RaceHope if favours_forcing(slice, goal) => vec![doubted(trial(Reach::Followed), 2)],
            // Those two hopes leave out what only thorough play has, such as stalemate after a promotion.
            Reach::WideHope | Reach::RaceHope if self.ration == UNRATIONED => {
                vec![doubted(trial(Reach::Full), MOST_DOUBT)]
            }
            Reach::SlackHope if !has_passed => Vec::from_iter(with_more_slack(self)),
            Reach::SlackHope if favours_forcing(slice, goal) => {
                vec![trial(Reach::Forcing), doubted(trial(Reach::Followed), 1)]
            }
            Reach::SlackHope => vec![trial(Reach::Followed)],
            Reach::Forcing => Vec::from_iter(with_more_slack(trial(Reach::Forcing))),
            Reach::Followed => vec![with_more_slack(trial(Reach::Followed)).unwrap_or(trial(Reach::Full))],
            Reach::Full => vec![trial(Reach::Tables)],
            Reach::Tables => vec![trial(Reach::Widest)],
            Reach::Thorough | Reach::WideHope | Reach::RaceHope | Reach::Widest => Vec::new(),
        };
        // Once the hope has passed, more pawn moves are seldom what is missing.
        if self.reach == first_proof {
            next.extend(doubted(self, if slice.pieces.is_empty() { 1 } else { 2 }).with_more_pushes());
        } else if self.reach == Reach::Hope && !has_passed {
            next.extend(self.with_more_pushes());
        }
        next
    }

    pub fn with_more_pushes(self) -> Option<Self> {
        after(self.ration, &RATIONS).map(|ration| Self { ration, ..self })
    }
}
