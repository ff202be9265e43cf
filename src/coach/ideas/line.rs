//! A line of play, with the position at each ply.

use shakmaty::{Board, Chess, Color, Move, Position, Square};
use torres_rules::{after, numbered_line};

#[derive(Clone)]
pub struct Line {
    pub moves: Vec<Move>,
    /// One more than there are moves.
    positions: Vec<Chess>,
}

impl Line {
    pub fn new(start: &Chess, moves: &[Move]) -> Self {
        let mut line = Self { moves: Vec::new(), positions: vec![start.clone()] };
        line.extend(moves);
        line
    }

    pub fn extend(&mut self, moves: &[Move]) {
        for &legal in moves {
            self.positions.push(after(self.end(), legal));
            self.moves.push(legal);
        }
    }

    /// This line up to `ply`, and then these moves.
    pub fn branch(&self, ply: usize, moves: &[Move]) -> Self {
        Self::new(self.before(0), &[&self.moves[..ply], moves].concat())
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn before(&self, ply: usize) -> &Chess {
        &self.positions[ply]
    }

    pub fn after(&self, ply: usize) -> &Chess {
        &self.positions[ply + 1]
    }

    pub fn board_after(&self, ply: usize) -> &Board {
        self.after(ply).board()
    }

    pub fn end(&self) -> &Chess {
        &self.positions[self.len()]
    }

    /// Where the move at `ply` starts.
    pub fn from(&self, ply: usize) -> Square {
        self.moves[ply].from().expect("chess has no drops")
    }

    /// Where the moved man ends; in castling, the rook.
    pub fn to(&self, ply: usize) -> Square {
        let legal = self.moves[ply];
        legal.castling_side().map_or(legal.to(), |side| side.rook_to(self.mover(ply)))
    }

    pub fn mover(&self, ply: usize) -> Color {
        self.before(ply).turn()
    }

    /// The moves from `first` to `last`, numbered.
    pub fn quote(&self, first: usize, last: usize) -> String {
        numbered_line(self.before(first), &self.moves[first..=last])
    }

    /// The ply, up to `last`, that takes the man who stands on `square` after `ply`, wherever it goes meanwhile.
    pub fn capture_of(&self, mut square: Square, ply: usize, last: usize) -> Option<usize> {
        for later in ply + 1..=last.min(self.len() - 1) {
            if self.from(later) == square {
                square = self.moves[later].to();
            } else if self.moves[later].is_capture() && self.to(later) == square {
                return Some(later);
            }
        }
        None
    }

    /// The ply that promotes the pawn that stands on `square` after `ply`.
    pub fn promotion_of(&self, mut square: Square, ply: usize) -> Option<usize> {
        for later in ply + 1..self.capture_of(square, ply, usize::MAX).unwrap_or(self.len()) {
            if self.from(later) == square {
                square = self.to(later);
                if self.moves[later].is_promotion() {
                    return Some(later);
                }
            }
        }
        None
    }

    /// The first ply that brings back an earlier position.
    pub fn repetition(&self) -> Option<usize> {
        (0..self.len()).find(|&ply| self.positions[..ply].contains(self.after(ply)))
    }
}
