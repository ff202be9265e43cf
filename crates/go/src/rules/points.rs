//! A set of points, as bits.

use std::{
    array::from_fn,
    ops::{BitAnd, BitOr, BitOrAssign, BitXor, Sub},
};

use super::point::{LARGEST_BOARD, Point};

/// A spare bit after each row keeps a step sideways from reaching the next.
const STRIDE: usize = LARGEST_BOARD as usize + 1;
const WORDS: usize = 6;
const BOARDS: [Points; STRIDE] = {
    let (mut boards, mut size) = ([Points::NONE; STRIDE], 1);
    while size < STRIDE {
        let mut place = 0;
        while place < size * size {
            let bit = place / size * STRIDE + place % size;
            boards[size].0[bit / 64] |= 1 << (bit % 64);
            place += 1;
        }
        size += 1;
    }
    boards
};

/// The steps that a set takes stay on the largest board. On a smaller one they may leave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Points([u64; WORDS]);

impl Points {
    pub const NONE: Self = Self([0; WORDS]);

    pub fn board(size: u8) -> Self {
        BOARDS[usize::from(size)]
    }

    pub fn any(self) -> bool {
        self != Self::NONE
    }

    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn contains(self, point: Point) -> bool {
        self.meets(point.into())
    }

    pub fn meets(self, other: Self) -> bool {
        (self & other).any()
    }

    pub fn first(self) -> Option<Point> {
        let index = self.0.iter().position(|&word| word != 0)?;
        let bit = 64 * index + self.0[index].trailing_zeros() as usize;
        Some(Point { column: (bit % STRIDE) as u8, row: (bit / STRIDE) as u8 })
    }

    fn forward(self, bits: usize) -> Self {
        Self(from_fn(|i| self.0[i] << bits | if i > 0 { self.0[i - 1] >> (64 - bits) } else { 0 }))
            & Self::board(LARGEST_BOARD)
    }

    fn back(self, bits: usize) -> Self {
        Self(from_fn(|i| self.0[i] >> bits | if i + 1 < WORDS { self.0[i + 1] << (64 - bits) } else { 0 }))
            & Self::board(LARGEST_BOARD)
    }

    /// The set moved one step right, up, left and down.
    pub fn steps(self) -> [Self; 4] {
        [self.forward(1), self.forward(STRIDE), self.back(1), self.back(STRIDE)]
    }

    /// The points next to any of these, along the lines.
    pub fn beside(self) -> Self {
        let [right, up, left, down] = self.steps();
        right | up | left | down
    }

    pub fn diagonal(self) -> Self {
        let row = self.forward(1) | self.back(1);
        row.forward(STRIDE) | row.back(STRIDE)
    }

    /// The points of `within` that are joined to these through it.
    pub fn flood(self, within: Self) -> Self {
        let mut reached = self & within;
        loop {
            let wider = reached | reached.beside() & within;
            if std::mem::replace(&mut reached, wider) == wider {
                return reached;
            }
        }
    }

    /// Its connected parts.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let part = Self::from(rest.first()?).flood(rest);
            rest = rest - part;
            Some(part)
        })
    }

    pub fn image(self, symmetry: u8, size: u8) -> Self {
        self.into_iter().map(|point| point.image(symmetry, size)).collect()
    }
}

impl From<Point> for Points {
    fn from(point: Point) -> Self {
        let bit = usize::from(point.row) * STRIDE + usize::from(point.column);
        Self(from_fn(|i| u64::from(i == bit / 64) << (bit % 64)))
    }
}

macro_rules! bitwise {
    ($operator:ident, $method:ident, $word:expr) => {
        impl $operator for Points {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(from_fn(|i| $word(self.0[i], other.0[i])))
            }
        }
    };
}

bitwise!(BitAnd, bitand, u64::bitand);
bitwise!(BitOr, bitor, u64::bitor);
bitwise!(BitXor, bitxor, u64::bitxor);
bitwise!(Sub, sub, |a: u64, b: u64| a & !b);

impl BitOrAssign for Points {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// Row by row, from the bottom.
pub struct IntoIter(Points);

impl Iterator for IntoIter {
    type Item = Point;

    fn next(&mut self) -> Option<Point> {
        let point = self.0.first()?;
        self.0 = self.0 - point.into();
        Some(point)
    }

    fn count(self) -> usize {
        self.0.count()
    }
}

impl IntoIterator for Points {
    type Item = Point;
    type IntoIter = IntoIter;

    fn into_iter(self) -> IntoIter {
        IntoIter(self)
    }
}

/// The union of points, or of sets.
impl<T: Into<Points>> FromIterator<T> for Points {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().fold(Self::NONE, |all, item| all | item.into())
    }
}
