//! The one place where a board becomes numbers.

use shakmaty::{Chess, Move, Position, Role, Square};

/// A move network's outputs: 8 king steps, 8 files for the rook and 8 ranks.
pub const MOVE_SLOTS: usize = 24;
/// The features that describe files; as many again describe ranks.
const AXIS_FEATURES: usize = 55;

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
        Some(slot(role, from, to))
    }
}

fn slot(role: Role, from: Square, to: Square) -> usize {
    let [files, ranks] = offset(from, to);
    match role {
        Role::King => {
            let step = (3 * ranks + files + 4) as usize;
            step - usize::from(step > 4)
        }
        _ if ranks == 0 => 8 + to.file() as usize,
        _ => 16 + to.rank() as usize,
    }
}

impl Encoding {
    pub const ALL: [Self; 3] = [Self::Folded, Self::Boards, Self::NoLoneKing];
    /// The version of [`Encoding::Folded`] and of the move slots. Models name it, so it may never change meaning.
    pub const VERSION: &str = "1";
    /// The width of [`Encoding::Folded`].
    pub const FEATURES: usize = 139;

    pub fn name(self) -> &'static str {
        match self {
            Self::Folded => "folded",
            Self::Boards => "boards",
            Self::NoLoneKing => "no-lone-king",
        }
    }

    /// Zeros and ones.
    pub fn encode(self, krk: Krk) -> Vec<u8> {
        let board = |square: Option<Square>| Square::ALL.map(|each| u8::from(Some(each) == square));
        match self {
            Self::Folded => folded_features(krk.folded()),
            _ => [Some(krk.king), Some(krk.rook), Some(krk.lone_king).filter(|_| self == Self::Boards)]
                .map(board)
                .concat(),
        }
    }

    /// The feature that takes this one's place when files and ranks are swapped.
    pub fn transposed_feature(feature: usize) -> usize {
        if feature < 2 * AXIS_FEATURES { (feature + AXIS_FEATURES) % (2 * AXIS_FEATURES) } else { feature }
    }

    /// The same for a move's slot.
    pub fn transposed_slot(slot: usize) -> usize {
        [0, 3, 5, 1, 6, 2, 4, 7].get(slot).copied().unwrap_or_else(|| 8 + slot % 16)
    }
}

/// Each number is a thermometer: one feature for each step above its least value, set if it is reached.
/// Neighbouring positions then share most features, which generalizes better than one-hot numbers do.
fn folded_features(Krk { lone_king, king, rook }: Krk) -> Vec<u8> {
    let mut features = Vec::with_capacity(Encoding::FEATURES);
    let mut number =
        |value: i32, least: i32, most: i32| features.extend((least..most).map(|step| u8::from(value > step)));
    let gaps = offset(lone_king, king).map(i32::abs);
    for axis in 0..2 {
        let [lone_king, king, rook] = [lone_king, king, rook].map(|square| offset(Square::A1, square)[axis]);
        number(lone_king, 0, 3);
        number(king, 0, 7);
        number(rook, 0, 7);
        number(king - lone_king, -3, 7);
        number(rook - lone_king, -3, 7);
        number(rook - king, -7, 7);
        number(((rook - lone_king) * (rook - king) < 0).into(), 0, 1);
        number(gaps[axis] - gaps[1 - axis], 0, 3);
    }
    number(king.distance(lone_king) as i32, 2, 7);
    number(rook.distance(lone_king) as i32, 1, 7);
    number(rook.distance(king) as i32, 1, 7);
    number(gaps[0] + gaps[1], 2, 14);
    features
}

#[cfg(test)]
mod tests {
    use torres_rules::{parse_fen, random_position};

    use super::*;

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
            let files = "000 1100000 1111111 1111100000 1111111111 11111111111100 0 000";
            let ranks = "000 1100000 1110000 1111100000 1111110000 11111111000000 0 000";
            let expected = [files, ranks, "00000 111111 111100 110000000000"].concat().replace(' ', "");
            assert_eq!(features.iter().map(u8::to_string).collect::<String>(), expected);
            assert_eq!(features.len(), Encoding::FEATURES);
        }
    }

    #[test]
    fn the_transposition_tables_match_the_board() {
        for (position, krk) in samples().filter(|(_, krk)| *krk == krk.folded() && krk.turned(4) != *krk) {
            let (plain, transposed) = (folded_features(krk), folded_features(krk.turned(4)));
            assert!((0..plain.len()).all(|i| plain[i] == transposed[Encoding::transposed_feature(i)]));
            for legal in position.legal_moves() {
                let [from, to] = [legal.from().unwrap(), legal.to()].map(Square::flip_diagonal);
                assert_eq!(Encoding::transposed_slot(krk.slot(legal).unwrap()), slot(legal.role(), from, to));
            }
        }
    }
}
