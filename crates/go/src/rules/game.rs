//! A position with its rules, and the moves that led to it.

use super::{Illegal, Move, Position, Ruleset};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub ruleset: Ruleset,
    /// In points, for White.
    pub komi: f64,
    /// Black's stones before White's first, or 0 in an even game.
    pub handicap: u16,
}

impl Rules {
    /// Whole and half points, in the range that every release of KataGo takes.
    pub fn is_komi(points: f64) -> bool {
        points.abs() <= 150.0 && (2.0 * points).fract() == 0.0
    }

    pub fn after(&self, position: &Position, played: Move) -> Result<Position, Illegal> {
        position.after_allowing(played, self.ruleset.allows_suicide())
    }
}

/// The sides move in turn from `start`.
#[derive(Clone, Debug)]
pub struct Game {
    pub rules: Rules,
    start: Position,
    moves: Vec<Move>,
    position: Position,
}

impl Game {
    pub fn new(rules: Rules, start: Position) -> Self {
        Self { rules, start, moves: Vec::new(), position: start }
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn play(&mut self, played: Move) -> Result<(), Illegal> {
        self.position = self.rules.after(&self.position, played)?;
        self.moves.push(played);
        Ok(())
    }

    pub fn after(&self, played: Move) -> Result<Self, Illegal> {
        let mut next = self.clone();
        next.play(played)?;
        Ok(next)
    }

    pub fn is_over(&self) -> bool {
        self.moves.ends_with(&[Move::Pass; 2])
    }
}
