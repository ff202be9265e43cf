//! The limits that we put on our own play, from the cheapest to the widest. The opponent has none.

use super::{exit::Exit, structure::Structure};

const UNRATIONED: u8 = u8::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    /// How many spare pawn moves we may make: those that neither take nor push our foremost passed pawn. They are
    /// rationed because each multiplies the structures.
    pub ration: u8,
    pub reach: Reach,
}

/// How far a skirmish goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reach {
    /// In forcing moves.
    pub depth: u8,
    /// It reads the tables of up to this many men.
    pub men: u8,
}

impl Reach {
    /// A promotion is judged by slices alone.
    pub const NONE: Self = Self { depth: 0, men: 4 };
}

/// Every claim is tried in one stage before any is tried in the next.
#[derive(Clone, Copy)]
pub struct Stage {
    pub scope: Scope,
    /// Whether it is given up once it has cost as much as those before it.
    pub is_brief: bool,
}

const fn stage(ration: u8, depth: u8, men: u8, is_brief: bool) -> Stage {
    Stage { scope: Scope { ration, reach: Reach { depth, men } }, is_brief }
}

pub const STAGES: [Stage; 13] = [
    stage(0, 0, 4, false),
    stage(1, 0, 4, false),
    stage(1, 3, 4, true),
    stage(2, 0, 4, false),
    stage(3, 0, 4, false),
    stage(3, 5, 4, true),
    stage(UNRATIONED, 0, 4, false),
    stage(UNRATIONED, 3, 4, false),
    stage(UNRATIONED, 7, 4, true),
    stage(UNRATIONED, 3, 5, false),
    stage(UNRATIONED, 7, 5, false),
    stage(UNRATIONED, 11, 5, false),
    stage(UNRATIONED, 15, 5, false),
];

impl Scope {
    pub const NARROWEST: Self = Self { ration: 0, reach: Reach::NONE };

    pub fn has_skirmishes(self) -> bool {
        self.reach != Reach::NONE
    }

    pub fn without_skirmishes(self) -> Self {
        Self { reach: Reach::NONE, ..self }
    }

    /// A ration that could not be used up is the same as none.
    pub fn in_structure(self, structure: Structure) -> Self {
        let steps: u32 = structure.ours.into_iter().map(|pawn| 7 - pawn.rank() as u32).sum();
        let is_lone_pawn = structure.theirs.is_empty() && structure.ours.count() == 1;
        if u32::from(self.ration) >= steps || is_lone_pawn { Self { ration: UNRATIONED, ..self } } else { self }
    }

    /// The scope to try first.
    pub fn narrower(self, structure: Structure) -> Option<Self> {
        if self.has_skirmishes() {
            return Some(self.without_skirmishes());
        }
        let smaller = Self { ration: self.ration.min(3).checked_sub(1)?, ..self };
        (smaller.in_structure(structure) != self).then_some(smaller)
    }

    /// What is left after an exit, if the exit is allowed.
    pub fn after(self, exit: &Exit) -> Option<Self> {
        let cost = u8::from(exit.is_spare && self.ration != UNRATIONED);
        Some(Self { ration: self.ration.checked_sub(cost)?, ..self })
    }
}
