//! Black's handicap, whether it is set up or played as moves in a row.

use sgf_parse::go::{Move, Prop};

/// What the nodes put on the board before White's first stone.
#[derive(Clone, Copy, Default)]
pub struct Opening {
    pub set_up: usize,
    pub played: usize,
    /// Up to the last of those moves, passes included.
    pub turns: usize,
    pub white_is_set_up: bool,
    pub white_moves_first: bool,
}

impl Opening {
    pub fn new(nodes: &[Vec<Prop>]) -> Self {
        let is_pass = |played: &Move| !matches!(played, Move::Move(point) if (point.x % 26, point.y % 26) != (19, 19));
        let mut opening = Self::default();
        let mut turns = 0;
        for property in nodes.iter().flatten() {
            match property {
                Prop::AB(points) => opening.set_up += points.len(),
                Prop::AW(points) if !points.is_empty() => {
                    opening.white_is_set_up = true;
                    break;
                }
                Prop::B(played) | Prop::W(played) if is_pass(played) => turns += 1,
                Prop::B(_) => {
                    turns += 1;
                    opening.played += 1;
                    opening.turns = turns;
                }
                Prop::W(_) => {
                    opening.white_moves_first = turns == 0;
                    break;
                }
                _ => {}
            }
        }
        opening
    }

    /// One stone is no handicap, and neither is Black's part of a problem.
    pub fn handicap(&self) -> u16 {
        let stones = self.set_up + self.played;
        if stones > 1 && !self.white_is_set_up { stones.min(u16::MAX.into()) as u16 } else { 0 }
    }
}
