//! The stones on a board, and what a move does to them.

use super::{Color, Move, Point, Points};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("the point is off the board")]
    OffBoard,
    #[error("the point is taken")]
    Taken,
    #[error("it retakes a ko at once")]
    Ko,
    #[error("it is suicide")]
    Suicide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub size: u8,
    pub turn: Color,
    /// By colour.
    pub(super) stones: [Points; 2],
    /// By the colour that took them.
    pub(super) prisoners: [u16; 2],
    /// Where the side to move may not retake.
    pub ko: Option<Point>,
    /// Each side's last move, unless that was a pass or is not known.
    pub(super) last: [Option<Point>; 2],
}

impl Position {
    pub fn empty(size: u8) -> Self {
        Self { size, turn: Color::Black, stones: [Points::NONE; 2], prisoners: [0; 2], ko: None, last: [None; 2] }
    }

    pub fn board(&self) -> Points {
        Points::board(self.size)
    }

    pub fn stones(&self, color: Color) -> Points {
        self.stones[color as usize]
    }

    pub fn occupied(&self) -> Points {
        self.stones[0] | self.stones[1]
    }

    pub fn vacant(&self) -> Points {
        self.board() - self.occupied()
    }

    /// How many stones this side has captured.
    pub fn prisoners(&self, color: Color) -> u16 {
        self.prisoners[color as usize]
    }

    pub fn last(&self, color: Color) -> Option<Point> {
        self.last[color as usize]
    }

    /// The whole chains, of either colour, that have a stone among these points.
    pub fn chains(&self, points: Points) -> Points {
        points.flood(self.stones[0]) | points.flood(self.stones[1])
    }

    pub fn liberties(&self, stones: Points) -> Points {
        stones.beside() & self.vacant()
    }

    /// The stones of this colour whose chains have no liberty.
    pub fn smothered(&self, color: Color) -> Points {
        self.stones(color) - self.vacant().beside().flood(self.stones(color))
    }

    /// Puts stones on the points, or clears them, without a move.
    pub fn set_up(&mut self, points: Points, color: Option<Color>) {
        for side in Color::ALL {
            let stones = &mut self.stones[side as usize];
            *stones = if color == Some(side) { *stones | points } else { *stones - points };
        }
        (self.ko, self.last) = (None, [None; 2]);
    }

    /// The same stones, as if the other side had passed where it was not this side's turn.
    pub fn with_turn(self, turn: Color) -> Self {
        Self { turn, ko: self.ko.filter(|_| turn == self.turn), ..self }
    }

    /// The position after a move that is not suicide.
    pub fn after(&self, played: Move) -> Result<Self, Illegal> {
        self.after_allowing(played, false)
    }

    /// No rules allow the suicide of a single stone.
    pub(super) fn after_allowing(&self, played: Move, allows_suicide: bool) -> Result<Self, Illegal> {
        let (mover, mut next) = (self.turn, self.with_turn(!self.turn));
        next.last[mover as usize] = played.point();
        let Move::Play(point) = played else { return Ok(next) };
        let stone = Points::from(point);
        if !self.board().meets(stone) {
            return Err(Illegal::OffBoard);
        } else if self.occupied().meets(stone) {
            return Err(Illegal::Taken);
        } else if self.ko == Some(point) {
            return Err(Illegal::Ko);
        }
        next.stones[mover as usize] |= stone;
        let touched = stone.beside().flood(next.stones(!mover));
        let captured = touched - next.vacant().beside().flood(touched);
        next.remove(captured, !mover);
        let chain = stone.flood(next.stones(mover));
        match next.liberties(chain).count() {
            0 if chain == stone || !allows_suicide => return Err(Illegal::Suicide),
            0 => next.remove(chain, mover),
            1 if chain == stone && captured.count() == 1 => next.ko = captured.first(),
            _ => {}
        }
        Ok(next)
    }

    fn remove(&mut self, stones: Points, owner: Color) {
        self.stones[owner as usize] = self.stones(owner) - stones;
        self.prisoners[!owner as usize] = self.prisoners(!owner).saturating_add(stones.count() as u16);
    }

    /// With the colours swapped.
    pub fn swapped(mut self) -> Self {
        self.turn = !self.turn;
        self.stones.reverse();
        self.prisoners.reverse();
        self.last.reverse();
        self
    }

    /// Its image under one of the board's eight symmetries.
    pub fn image(self, symmetry: u8) -> Self {
        let image = |point: Option<Point>| point.map(|point| point.image(symmetry, self.size));
        let stones = self.stones.map(|stones| stones.image(symmetry, self.size));
        Self { stones, ko: image(self.ko), last: self.last.map(image), ..self }
    }
}
