//! Black's handicap, whether it is set up, played as moves in a row, or only declared.

use sgf_parse::go::{Move, Prop};

use crate::rules::{Point, Points};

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

/// The star points, where all servers agree on them. They differ on the corner that three stones leave empty.
pub fn usual_stones(handicap: u16, size: u8) -> Option<Points> {
    if ![9, 13, 19].contains(&size) || !matches!(handicap, 2 | 4..=9) {
        return None;
    }
    let near = if size == 9 { 2 } else { 3 };
    let far = size - 1 - near;
    let middle = size / 2;
    let corners = [(far, near), (near, far), (near, near), (far, far)];
    let sides = [(near, middle), (far, middle), (middle, near), (middle, far)];
    let pairs = corners.into_iter().chain(sides).take(usize::from(handicap) / 2 * 2);
    let centre = (handicap % 2 == 1).then_some((middle, middle));
    pairs.chain(centre).map(|(column, row)| Point::from_top(column, row, size)).collect()
}
