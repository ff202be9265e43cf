//! Where every man stands except Black's king: one word's worth of positions.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, CastlingMode, Chess, Color, Piece, PositionError, Role, Setup, Square, attacks};

use super::{
    material::OTHERS,
    row::{self, Row},
    shadows,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Man {
    pub piece: Piece,
    pub square: Square,
}

impl Man {
    pub fn is_pawn(self) -> bool {
        self.piece.role == Role::Pawn
    }

    #[inline(always)]
    fn attacks(self, occupied: Bitboard) -> Bitboard {
        attacks::attacks(self.square, self.piece, occupied)
    }
}

/// White's king and the other men, in any order.
///
/// A placement also stands for a whole row: the one in which its *runner* takes each square in turn. Methods that
/// take a runner name it by its place in `men`.
#[derive(Clone, Debug)]
pub struct Placement {
    pub men: ArrayVec<Man, { OTHERS + 1 }>,
}

impl Placement {
    /// The board as `attacker` sees it, and the defending king's square. `None` if there are too many men.
    pub fn of(board: &Board, attacker: Color) -> Option<(Self, Square)> {
        let turned = |square: Square| attacker.fold_wb(square, square.flip_vertical());
        let defending_king = board.king_of(!attacker)?;
        let mut men = ArrayVec::new();
        for square in board.occupied().without(defending_king) {
            let Piece { color, role } = board.piece_at(square)?;
            men.try_push(Man { piece: role.of(Color::from_white(color == attacker)), square: turned(square) }).ok()?;
        }
        Some((Self { men }, turned(defending_king)))
    }

    /// The inverse of [`Placement::of`], if that is legal. Checks that no last move could have given are allowed.
    pub fn position(&self, defending_king: Square, attacker: Color, turn: Color) -> Option<Chess> {
        let mut board = Board::empty();
        board.set_piece_at(defending_king, Color::Black.king());
        for man in &self.men {
            board.set_piece_at(man.square, man.piece);
        }
        if attacker.is_black() {
            board.mirror();
        }
        let setup = Setup { board, turn, ..Setup::empty() };
        setup.position(CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).ok()
    }

    #[inline(always)]
    pub fn king(&self) -> Square {
        self.men.iter().find(|man| man.piece.role == Role::King).map_or(Square::A1, |man| man.square)
    }

    pub fn without(&self, man: usize) -> Self {
        let mut rest = self.clone();
        rest.men.remove(man);
        rest
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.men.iter().map(|man| man.square).collect()
    }

    /// The squares of Black's king that give a legal position with `turn` to move.
    #[inline(always)]
    pub fn legal(&self, turn: Color) -> u64 {
        let (occupied, king) = (self.occupied(), self.king());
        if occupied.count() < self.men.len() {
            return 0;
        }
        let mut legal = !(occupied | attacks::king_attacks(king));
        for man in self.men.iter().filter(|man| man.piece.color == turn) {
            let attacked = man.attacks(occupied);
            if turn.is_white() {
                legal &= !attacked;
            } else if attacked.contains(king) {
                legal &= attacks::between(man.square, king);
            }
        }
        legal.0
    }

    /// [`Placement::legal`] for each square of the runner.
    #[inline(always)]
    pub fn legal_row(&self, runner: usize, turn: Color) -> Row {
        let (piece, others) = (self.men[runner].piece, self.without(runner));
        let (occupied, king, mut placement) = (others.occupied(), others.king(), self.clone());
        let mut one_by_one = |row: &mut Row, squares: Bitboard| {
            for square in squares & !occupied {
                placement.men[runner].square = square;
                row[square as usize] = placement.legal(turn);
            }
        };
        if piece.role == Role::King || occupied.count() < others.men.len() {
            let mut row = row::EMPTY;
            one_by_one(&mut row, Bitboard::FULL);
            return row;
        }
        let mut row = row::clear_of(occupied.0);
        if turn.is_white() {
            for man in others.men.iter().filter(|man| man.piece.color.is_white()) {
                let (attacked, hidden) = (man.attacks(occupied).0, shadows::cast_from(man.piece.role, man.square));
                for square in 0..64 {
                    row[square] &= !attacked | hidden[square];
                }
            }
            if piece.color.is_white() {
                row::and_not(&mut row, &shadows::attacks_from_each_square(piece.role, occupied));
            }
            return row;
        }
        // The runner matters only where it checks White's king or shields it from a check.
        let (usual, mut special) = (others.legal(turn), Bitboard::EMPTY);
        for word in &mut row {
            *word &= usual;
        }
        for man in others.men.iter().filter(|man| man.piece.color.is_black() && man.attacks(occupied).contains(king)) {
            special |= attacks::between(man.square, king);
        }
        if piece.color.is_black() {
            special |= attacks::attacks(king, piece, occupied);
        }
        one_by_one(&mut row, special);
        row
    }
}
