//! The one place where a board becomes numbers.

use shakmaty::{Chess, Move, Position, Role, Square};

/// A move network's outputs: 8 king steps, 8 files for the rook and 8 ranks.
pub const MOVE_SLOTS: usize = 24;

/// King and rook against king, with the rook's side to move. Its colour makes no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Krk {
    pub lone_king: Square,
    pub king: Square,
    pub rook: Square,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// What every model that Torres runs takes.
    Folded,
    /// For the study: three one-hot boards.
    Boards,
    /// For the study: the same with the lone king's board left empty.
    NoLoneKing,
}

fn turn(square: Square, symmetry: u8) -> Square {
    let square = if symmetry & 1 == 0 { square } else { square.flip_horizontal() };
    let square = if symmetry & 2 == 0 { square } else { square.flip_vertical() };
    if symmetry & 4 == 0 { square } else { square.flip_diagonal() }
}

/// Files and ranks from one square to another.
fn offset(from: Square, to: Square) -> [i32; 2] {
    [to.file() - from.file(), to.rank() - from.rank()]
}

impl Krk {
    pub fn of(position: &Chess) -> Option<Self> {
        let (board, us) = (position.board(), position.turn());
        let rook = position.our(Role::Rook).single_square().filter(|_| board.occupied().count() == 3)?;
        Some(Self { lone_king: board.king_of(!us)?, king: board.king_of(us)?, rook })
    }

    fn turned(self, symmetry: u8) -> Self {
        let [lone_king, king, rook] = [self.lone_king, self.king, self.rook].map(|square| turn(square, symmetry));
        Self { lone_king, king, rook }
    }

    fn folding(self) -> u8 {
        (0..8).min_by_key(|&symmetry| self.turned(symmetry)).unwrap_or_default()
    }

    /// The least of the eight mirror images. Its lone king is in the triangle a1-d1-d4.
    pub fn folded(self) -> Self {
        self.turned(self.folding())
    }

    /// The move network's output for a move, in the folded position. Castling has none.
    pub fn slot(self, legal: Move) -> Option<usize> {
        let Move::Normal { role, from, to, .. } = legal else { return None };
        let [from, to] = [from, to].map(|square| turn(square, self.folding()));
        let [files, ranks] = offset(from, to);
        Some(match role {
            Role::King => {
                let step = (3 * ranks + files + 4) as usize;
                step - usize::from(step > 4)
            }
            _ if ranks == 0 => 8 + to.file() as usize,
            _ => 16 + to.rank() as usize,
        })
    }
}

impl Encoding {
    pub const ALL: [Self; 3] = [Self::Folded, Self::Boards, Self::NoLoneKing];
    /// The version of [`Encoding::Folded`] and of the move slots. Models name it, so it may never change meaning.
    pub const VERSION: &str = "1";
    /// The width of [`Encoding::Folded`].
    pub const FEATURES: usize = 158;

    pub fn name(self) -> &'static str {
        match self {
            Self::Folded => "folded",
            Self::Boards => "boards",
            Self::NoLoneKing => "no-lone-king",
        }
    }

    /// Zeros and ones.
    pub fn encode(self, krk: Krk) -> Vec<u8> {
        let mut features = Vec::with_capacity(192);
        let mut one_hot =
            |value: i32, least: i32, most: i32| features.extend((least..=most).map(|v| u8::from(v == value)));
        if self != Self::Folded {
            one_hot(krk.king.into(), 0, 63);
            one_hot(krk.rook.into(), 0, 63);
            one_hot(if self == Self::Boards { krk.lone_king.into() } else { -1 }, 0, 63);
            return features;
        }
        let Krk { lone_king, king, rook } = krk.folded();
        let [file, rank] = offset(Square::A1, lone_king);
        one_hot(file + [0, 3, 5, 6][rank as usize], 0, 9);
        for (from, to, least) in [
            (Square::A1, king, 0),
            (Square::A1, rook, 0),
            (lone_king, king, -3),
            (lone_king, rook, -3),
            (king, rook, -7),
        ] {
            offset(from, to).into_iter().for_each(|steps| one_hot(steps, least, 7));
        }
        one_hot(king.distance(lone_king) as i32, 2, 7);
        one_hot(rook.distance(lone_king) as i32, 1, 7);
        one_hot(rook.distance(king) as i32, 1, 7);
        let [files, ranks] = offset(lone_king, king).map(i32::abs);
        one_hot(files + ranks, 2, 14);
        one_hot((files - ranks).clamp(-3, 3), -3, 3);
        for (to_lone_king, to_king) in offset(rook, lone_king).into_iter().zip(offset(rook, king)) {
            one_hot(to_lone_king.signum() * to_king.signum(), -1, -1);
        }
        features
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{rules::parse_fen, table::random_position};

    fn samples() -> impl Iterator<Item = (Chess, Krk)> {
        let mut rng = fastrand::Rng::with_seed(6);
        (0..500).map(move |_| {
            let position = random_position(&"KRK".parse().unwrap(), shakmaty::Color::White, &mut rng);
            let krk = Krk::of(&position).unwrap();
            (position, krk)
        })
    }

    #[test]
    fn moving_any_man_changes_the_features() {
        for (_, krk) in samples() {
            for to in Square::ALL {
                for moved in [Krk { king: to, ..krk }, Krk { rook: to, ..krk }, Krk { lone_king: to, ..krk }] {
                    let same = Encoding::Folded.encode(moved) == Encoding::Folded.encode(krk);
                    let is_mirror_image = (0..8).any(|symmetry| krk.turned(symmetry) == moved);
                    assert_eq!(same, is_mirror_image, "{krk:?} and {moved:?}");
                }
            }
        }
    }

    #[test]
    fn each_legal_move_has_a_slot_of_its_own() {
        for (position, krk) in samples() {
            let moves = position.legal_moves();
            let slots: std::collections::HashSet<_> = moves.iter().map(|&legal| krk.slot(legal).unwrap()).collect();
            assert!(slots.len() == moves.len() && slots.iter().all(|&slot| slot < MOVE_SLOTS));
        }
    }

    /// Users' models depend on these numbers, which follow the table in `docs/models.md`.
    #[test]
    fn version_1_keeps_its_meaning() {
        for fen in ["8/8/8/8/7R/2K5/8/k7 w - - 0 1", "K7/8/2k5/7r/8/8/8/8 b - - 0 1"] {
            let features = Encoding::Folded.encode(Krk::of(&parse_fen(fen).unwrap()).unwrap());
            let ones: Vec<usize> = (0..features.len()).filter(|&i| features[i] == 1).collect();
            assert_eq!(features.len(), Encoding::FEATURES);
            assert_eq!(ones, [0, 12, 20, 33, 37, 47, 58, 74, 81, 98, 109, 116, 128, 133, 138, 152]);
        }
    }
}
