//! Where every man stands except the defending king: one word's worth of positions.
//!
//! Inside the tables the attacker is always White.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Color, Piece, Role, Square, attacks};

use super::{
    material::{self, OTHERS},
    symmetry::Symmetry,
};

#[derive(Clone, Copy, Debug)]
pub struct Man {
    pub piece: Piece,
    pub square: Square,
}

#[derive(Clone, Debug)]
pub struct Placement {
    /// White's king.
    pub king: Square,
    /// In the order of [`material::order`].
    pub men: ArrayVec<Man, OTHERS>,
}

impl Placement {
    /// The board as `attacker` sees it, and the defending king's square. `None` if there are too many men.
    pub fn of(board: &Board, attacker: Color) -> Option<(Self, Square)> {
        let turned = |square: Square| attacker.fold_wb(square, square.flip_vertical());
        let mut men = ArrayVec::new();
        for square in board.occupied() & !board.kings() {
            let Piece { color, role } = board.piece_at(square)?;
            men.try_push(Man { piece: role.of(Color::from_white(color == attacker)), square: turned(square) }).ok()?;
        }
        let placement = Self { king: turned(board.king_of(attacker)?), men }.sorted();
        Some((placement, turned(board.king_of(!attacker)?)))
    }

    /// The inverse of [`Placement::of`].
    pub fn board(&self, defending_king: Square, attacker: Color) -> Board {
        let mut board = Board::empty();
        board.set_piece_at(self.king, Color::White.king());
        board.set_piece_at(defending_king, Color::Black.king());
        self.men.iter().for_each(|man| board.set_piece_at(man.square, man.piece));
        if attacker.is_black() {
            board.mirror();
        }
        board
    }

    pub fn sorted(mut self) -> Self {
        self.men.sort_unstable_by_key(|man| material::order(man.piece));
        self
    }

    pub fn slot(&self) -> usize {
        material::slot(self.men.iter().map(|man| man.piece))
    }

    pub fn pawns(&self) -> impl Iterator<Item = Square> {
        self.men.iter().filter(|man| man.piece.role == Role::Pawn).map(|man| man.square)
    }

    pub fn without(&self, man: usize) -> Self {
        let mut rest = self.clone();
        rest.men.remove(man);
        rest
    }

    pub fn turned(&self, symmetry: Symmetry) -> Self {
        let mut image = self.clone();
        image.king = symmetry.square(self.king);
        image.men.iter_mut().for_each(|man| man.square = symmetry.square(man.square));
        image
    }

    pub fn occupied(&self) -> Bitboard {
        self.men.iter().fold(Bitboard::from(self.king), |occupied, man| occupied.with(man.square))
    }

    /// The squares of the defending king that give a legal position with `turn` to move.
    #[inline]
    pub fn legal(&self, turn: Color) -> u64 {
        let occupied = self.occupied();
        if occupied.count() <= self.men.len() {
            return 0;
        }
        let mut legal = !(occupied | attacks::king_attacks(self.king));
        for man in self.men.iter().filter(|man| man.piece.color == turn) {
            let attacked = attacks::attacks(man.square, man.piece, occupied);
            if turn.is_white() {
                legal &= !attacked;
            } else if attacked.contains(self.king) {
                legal &= attacks::between(man.square, self.king);
            }
        }
        legal.0
    }
}
