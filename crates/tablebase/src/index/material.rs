//! Which men are on the board.

use std::{cmp::Reverse, fmt, str::FromStr};

use arrayvec::ArrayVec;
use shakmaty::{Board, Color, Piece, Role};

/// The most men, kings included, in an ending that the engine solves during play.
pub const MAX_MEN: usize = 4;
/// The most men in a pawnless ending that the solver takes on request.
const MOST_MEN: usize = 5;
/// The most men besides the kings.
pub(crate) const OTHERS: usize = MOST_MEN - 2;

const ROLES: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
pub(crate) const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// Why a text names no ending.
#[derive(Debug, thiserror::Error, PartialEq)]
#[non_exhaustive]
pub enum ParseMaterialError {
    /// It is not written like `KQvKR`.
    #[error("'{0}' is not an ending: write each side's men, king first, as in KQvKR")]
    Spelling(String),
    /// It has more men than the tables hold.
    #[error("{0} is too large: the limit is {MAX_MEN} men, or {MOST_MEN} without pawns")]
    TooLarge(String),
}

/// An ending: the men of each side. It is written as in `KQvKR`, and read in either case, with or without the `v`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Material(ArrayVec<Piece, OTHERS>);

/// The order of men in every index: pieces before pawns, White before Black, strong before weak.
pub(crate) fn order(piece: Piece) -> usize {
    match piece.role {
        Role::Pawn => piece.color.fold_wb(9, 10),
        role => piece.color.fold_wb(0, 4) + 6 - role as usize,
    }
}

/// A number below [`Material::SLOTS`] that identifies these men, given in [`order`].
pub(crate) fn slot(men: impl Iterator<Item = Piece>) -> usize {
    men.fold(0, |slot, piece| slot * 11 + order(piece))
}

impl Material {
    pub(crate) const SLOTS: usize = 11usize.pow(OTHERS as u32);

    fn new(men: impl IntoIterator<Item = Piece>) -> Self {
        let mut men: ArrayVec<Piece, OTHERS> = men.into_iter().collect();
        men.sort_by_key(|&piece| order(piece));
        Self(men)
    }

    /// The material on the board, if the engine solves it during play.
    pub fn of(board: &Board) -> Option<Self> {
        (board.occupied().count() <= MAX_MEN)
            .then(|| Self::new(board.iter().map(|(_, piece)| piece).filter(|piece| piece.role != Role::King)))
    }

    /// Every ending of this many men, with the stronger side as White.
    pub fn all(men: usize) -> Vec<Self> {
        let mut all: Vec<Self> = ROLES.iter().map(|role| Self::new([role.of(Color::White)])).collect();
        for color in [Color::White, Color::Black] {
            for (i, first) in ROLES.iter().enumerate() {
                all.extend(ROLES[i..].iter().map(|second| Self::new([first.of(Color::White), second.of(color)])));
            }
        }
        all.retain(|ending| ending.men() == men);
        all
    }

    /// Both kings and all the others.
    pub fn men(&self) -> usize {
        self.0.len() + 2
    }

    /// The men besides the kings.
    pub fn others(&self) -> &[Piece] {
        &self.0
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.0[..self.0.partition_point(|piece| piece.role != Role::Pawn)]
    }

    pub(crate) fn pawns(&self) -> &[Piece] {
        &self.0[self.pieces().len()..]
    }

    pub(crate) fn slot(&self) -> usize {
        slot(self.0.iter().copied())
    }

    /// The same men with the colours renamed so that `attacker` is White, unless that side has a bare king.
    pub fn attacked_by(&self, attacker: Color) -> Option<Self> {
        let renamed = |piece: &Piece| piece.role.of(Color::from_white(piece.color == attacker));
        self.0.iter().any(|piece| piece.color == attacker).then(|| Self::new(self.0.iter().map(renamed)))
    }

    /// Whether `half` is this ending as one of its sides sees it.
    pub(crate) fn has_half(&self, half: &Self) -> bool {
        Color::ALL.iter().any(|&attacker| self.attacked_by(attacker).as_ref() == Some(half))
    }

    /// What one capture or one promotion leaves, where White still has something to mate with.
    pub(crate) fn successors(&self) -> Vec<Self> {
        let mut next = Vec::new();
        for (i, piece) in self.0.iter().enumerate() {
            let mut rest = self.0.clone();
            rest.remove(i);
            if piece.role == Role::Pawn {
                next.extend(PROMOTIONS.map(|role| Self::new(rest.iter().copied().chain([role.of(piece.color)]))));
            }
            next.extend(Self(rest).attacked_by(Color::White));
        }
        next
    }

    /// In how many ways identical men can trade places.
    pub(crate) fn permutations(&self) -> u64 {
        self.0.chunk_by(|a, b| a == b).map(|run| (1..=run.len() as u64).product::<u64>()).product()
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
        let limit = if men.iter().any(|piece| piece.role == Role::Pawn) { MAX_MEN } else { MOST_MEN };
        if men.len() + 2 > limit {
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
        for text in ["KRPvKR", "KQRvKQR"] {
            assert_eq!(text.parse::<Material>(), Err(ParseMaterialError::TooLarge(text.into())));
        }
    }

    #[test]
    fn there_are_35_distinct_endings() {
        let slots: std::collections::HashSet<usize> =
            [3, 4].map(Material::all).concat().iter().map(Material::slot).collect();
        assert_eq!(slots.len(), 35);
    }
}
