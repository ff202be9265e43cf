//! Colours, points and moves.

use std::{fmt, ops::Not};

pub const SMALLEST_BOARD: u8 = 5;
pub const LARGEST_BOARD: u8 = 19;
/// There is no column I.
pub(super) const COLUMNS: &[u8; LARGEST_BOARD as usize] = b"ABCDEFGHJKLMNOPQRST";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    Black,
    White,
}

impl Color {
    pub const ALL: [Self; 2] = [Self::Black, Self::White];

    pub fn letter(self) -> char {
        if self == Self::Black { 'B' } else { 'W' }
    }

    /// This side, then the other, without end.
    pub fn in_turn(self) -> impl Iterator<Item = Self> {
        [self, !self].into_iter().cycle()
    }

    /// Turns a figure that counts for Black into one that counts for this side.
    pub fn sign(self) -> f64 {
        if self == Self::Black { 1.0 } else { -1.0 }
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Black { Self::White } else { Self::Black }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Black { "Black" } else { "White" })
    }
}

/// Counted from 0 at the lower left corner, and less than [`LARGEST_BOARD`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub column: u8,
    pub row: u8,
}

impl Point {
    /// SGF and KataGo's arrays count rows from the top. `None` if the point is off the board.
    pub fn from_top(column: u8, row: u8, size: u8) -> Option<Self> {
        (column < size && row < size).then(|| Self { column, row: size - 1 - row })
    }

    pub fn row_from_top(self, size: u8) -> u8 {
        size - 1 - self.row
    }

    /// Its image under one of the board's eight symmetries; 0 leaves it alone.
    pub fn image(self, symmetry: u8, size: u8) -> Self {
        let flip = |line: u8, bit: u8| if symmetry & bit == 0 { line } else { size - 1 - line };
        let (column, row) = (flip(self.column, 1), flip(self.row, 2));
        if symmetry & 4 == 0 { Self { column, row } } else { Self { column: row, row: column } }
    }

    pub fn column_letter(self) -> char {
        COLUMNS[usize::from(self.column)].into()
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.column_letter(), self.row + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Pass,
    Play(Point),
}

impl Move {
    pub fn point(self) -> Option<Point> {
        if let Self::Play(point) = self { Some(point) } else { None }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pass => f.write_str("pass"),
            Self::Play(point) => point.fmt(f),
        }
    }
}
