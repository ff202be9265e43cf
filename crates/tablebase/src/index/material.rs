//! Which men are on the board.

use std::{cmp::Reverse, fmt, str::FromStr};

use arrayvec::ArrayVec;
use shakmaty::{Board, Color, Piece, Role};

/// The most men, kings included, that the tables hold.
pub const MAX_MEN: usize = 5;
/// The most men besides the kings.
pub(crate) const OTHERS: usize = MAX_MEN - 2;

const ROLES: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

/// Why a text names no ending.
#[derive(Debug, thiserror::Error, PartialEq)]
#[non_exhaustive]
pub enum ParseMaterialError {
    /// It is not written like `KQvKR`.
    #[error("'{0}' is not an ending: write each side's men, king first, as in KQvKR")]
    Spelling(String),
    /// It has more men than the tables hold.
    #[error("{0} is too large: the limit is {MAX_MEN} men")]
    TooLarge(String),
}

/// An ending: the men of each side. It is written as in `KQvKR`, and read in either case, with or without the `v`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Material(ArrayVec<Piece, OTHERS>);

impl Material {
    pub(crate) fn new(men: impl IntoIterator<Item = Piece>) -> Self {
        let mut men: ArrayVec<Piece, OTHERS> = men.into_iter().collect();
        men.sort_by_key(|piece| (piece.role == Role::Pawn, piece.color.is_black(), Reverse(piece.role)));
        Self(men)
    }

    /// The material on the board, unless there are more than [`MAX_MEN`] men.
    pub fn of(board: &Board) -> Option<Self> {
        let others = board.occupied() & !board.kings();
        (others.count() <= OTHERS).then(|| Self::new(others.into_iter().filter_map(|square| board.piece_at(square))))
    }

    /// Every ending of this many men, with the side that has more men, or the stronger man, as White.
    ///
    /// ```
    /// assert_eq!([3, 4, 5, 6].map(|men| torres_tablebase::Material::all(men).len()), [5, 30, 110, 0]);
    /// ```
    pub fn all(men: usize) -> Vec<Self> {
        let mut all = Vec::new();
        if !(3..=MAX_MEN).contains(&men) {
            return all;
        }
        let others = men - 2;
        for white in (others.div_ceil(2)..=others).rev() {
            for roles in 0..ROLES.len().pow(others as u32) {
                let role = |i: usize| ROLES[roles / ROLES.len().pow((others - 1 - i) as u32) % ROLES.len()];
                let ending = Self::new((0..others).map(|i| role(i).of(Color::from_white(i < white)))).normalized();
                if !all.contains(&ending) {
                    all.push(ending);
                }
            }
        }
        all
    }

    /// Both kings and all the others.
    pub fn men(&self) -> usize {
        self.0.len() + 2
    }

    /// The men besides the kings: pieces before pawns, White before Black, strong before weak.
    pub fn others(&self) -> &[Piece] {
        &self.0
    }

    /// The same men with the colours renamed so that `attacker` is White, unless that side has a bare king.
    pub fn attacked_by(&self, attacker: Color) -> Option<Self> {
        let renamed = |piece: &Piece| piece.role.of(Color::from_white(piece.color == attacker));
        self.0.iter().any(|piece| piece.color == attacker).then(|| Self::new(self.0.iter().map(renamed)))
    }

    /// With the colours as in [`Material::all`].
    pub(crate) fn normalized(&self) -> Self {
        let strength = |color| {
            let roles = self.0.iter().filter(move |piece| piece.color == color).map(|piece| piece.role);
            (roles.clone().count(), roles.max())
        };
        self.attacked_by(Color::from_white(strength(Color::White) >= strength(Color::Black))).unwrap_or(self.clone())
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |color| {
            let mut roles: Vec<Role> = self.0.iter().filter(|p| p.color == color).map(|p| p.role).collect();
            roles.sort_by_key(|&role| Reverse(role));
            roles.into_iter().map(Role::upper_char).collect::<String>()
        };
        f.pad(&format!("K{}vK{}", side(Color::White), side(Color::Black)))
    }
}

impl FromStr for Material {
    type Err = ParseMaterialError;

    fn from_str(text: &str) -> Result<Self, ParseMaterialError> {
        let quoted = || text.chars().take(40).filter(|c| !c.is_control()).collect();
        let upper = text.trim().to_ascii_uppercase();
        let (white, black) = upper
            .strip_prefix('K')
            .and_then(|rest| rest.split_once('K'))
            .ok_or_else(|| ParseMaterialError::Spelling(quoted()))?;
        let mut men = Vec::new();
        for (letters, color) in [(white.strip_suffix('V').unwrap_or(white), Color::White), (black, Color::Black)] {
            for letter in letters.chars() {
                let role = Role::from_char(letter).filter(|&role| role != Role::King);
                men.push(role.ok_or_else(|| ParseMaterialError::Spelling(quoted()))?.of(color));
            }
        }
        if men.len() > OTHERS {
            return Err(ParseMaterialError::TooLarge(quoted()));
        }
        Ok(Self::new(men))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_ending_agree() {
        for text in ["KPQvK", "kqpk", "KQPK", " KqpVk "] {
            assert_eq!(text.parse::<Material>().unwrap().to_string(), "KQPvK");
        }
    }

    #[test]
    fn refusals_tell_spelling_from_size() {
        for text in ["", "KQ", "QKvK", "KvKvK", "KXvK"] {
            assert_eq!(text.parse::<Material>(), Err(ParseMaterialError::Spelling(text.into())));
        }
        for text in ["KRPPvKR", "KQRvKQR"] {
            assert_eq!(text.parse::<Material>(), Err(ParseMaterialError::TooLarge(text.into())));
        }
    }
}
