//! Moves, and men on their squares, in 16 bits each.

use shakmaty::{Color, Move, Role, Square};

/// The origin, the target, and what is special about the move. Castling is the king taking its rook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move16(pub u16);

/// The kinds of move, after the four roles that a pawn can promote to.
const EN_PASSANT: u16 = 6;
const CASTLING: u16 = 7;

impl Move16 {
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn plain(from: Square, to: Square) -> Self {
        Self(u16::from(from) << 6 | u16::from(to))
    }

    #[inline]
    pub fn promoting(from: Square, to: Square, role: Role) -> Self {
        Self(Self::plain(from, to).0 | u16::from(role) << 12)
    }

    pub fn en_passant(from: Square, to: Square) -> Self {
        Self(Self::plain(from, to).0 | EN_PASSANT << 12)
    }

    pub fn castling(king: Square, rook: Square) -> Self {
        Self(Self::plain(king, rook).0 | CASTLING << 12)
    }

    #[inline]
    pub fn from(self) -> Square {
        Square::new(u32::from(self.0 >> 6) % 64)
    }

    #[inline]
    pub fn to(self) -> Square {
        Square::new(u32::from(self.0) % 64)
    }

    /// Whether it is none of the other three kinds.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.0 >> 12 == 0
    }

    #[inline]
    pub fn promotion(self) -> Option<Role> {
        [None, None, Some(Role::Knight), Some(Role::Bishop), Some(Role::Rook), Some(Role::Queen), None, None]
            [usize::from(self.0 >> 12) % 8]
    }

    #[inline]
    pub fn is_en_passant(self) -> bool {
        self.0 >> 12 == EN_PASSANT
    }

    #[inline]
    pub fn is_castling(self) -> bool {
        self.0 >> 12 == CASTLING
    }

    pub fn of(legal: Move) -> Self {
        match legal {
            Move::Normal { from, to, promotion: None, .. } => Self::plain(from, to),
            Move::Normal { from, to, promotion: Some(role), .. } => Self::promoting(from, to, role),
            Move::EnPassant { from, to } => Self::en_passant(from, to),
            Move::Castle { king, rook } => Self::castling(king, rook),
            Move::Put { .. } => Self::NONE,
        }
    }
}

/// A role, a colour and a square. The first values have no role, and stand for nobody.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Man(u16);

impl Man {
    pub const COUNT: usize = 8 * 2 * 64;
    pub const NOBODY: Self = Self(0);

    #[inline]
    pub fn new(role: Role, side: Color, square: Square) -> Self {
        Self(u16::from(role) << 7 | (side as u16) << 6 | u16::from(square))
    }

    /// As it looks with the colours swapped and the board turned over, or with the files mirrored, or both.
    #[inline]
    pub fn reflected(self, swaps_colours: bool, mirrors_files: bool) -> Self {
        Self(self.0 ^ (0b1_111_000 * u16::from(swaps_colours)) ^ (7 * u16::from(mirrors_files)))
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}
