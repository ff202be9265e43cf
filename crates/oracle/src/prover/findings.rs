//! All that the prover keeps: the knowledge of the four claims, and the queen slices that they share.

use shakmaty::{ByColor, Color};

use super::{knowledge::Knowledge, queens::Queens, structure::Goal};

/// That one side wins, or that it does not lose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Aim {
    pub side: Color,
    pub goal: Goal,
}

impl Aim {
    pub const ALL: [Self; 4] = [
        Self { side: Color::White, goal: Goal::Win },
        Self { side: Color::Black, goal: Goal::Win },
        Self { side: Color::White, goal: Goal::Hold },
        Self { side: Color::Black, goal: Goal::Hold },
    ];

    /// The opposite claim: exactly one of the two is true.
    pub fn rival(self) -> Self {
        Self { side: !self.side, goal: if self.goal == Goal::Win { Goal::Hold } else { Goal::Win } }
    }
}

#[derive(Default)]
pub struct Findings {
    knowledge: ByColor<[Knowledge; 2]>,
    pub queens: Queens,
}

impl Findings {
    pub fn of(&self, aim: Aim) -> &Knowledge {
        &self.knowledge[aim.side][aim.goal as usize]
    }

    pub fn of_mut(&mut self, aim: Aim) -> &mut Knowledge {
        &mut self.knowledge[aim.side][aim.goal as usize]
    }

    /// Without the queen slices, which can be dropped at any time.
    pub fn bytes(&self) -> usize {
        Aim::ALL.into_iter().map(|aim| self.of(aim).bytes()).sum()
    }

    pub fn all_bytes(&self) -> usize {
        self.bytes() + self.queens.bytes()
    }
}
