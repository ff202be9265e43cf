//! Positions: random ones, those after moves, and simple facts about them.

use shakmaty::{Bitboard, Board, ByColor, CastlingMode, Chess, Color, Move, Position, Setup, Square};
use torres_tablebase::Material;

use crate::notation::from_setup;

/// One of the 960 initial positions.
pub fn random_chess960(rng: &mut fastrand::Rng) -> Chess {
    let board = Board::chess960(rng.u32(..960));
    let setup = Setup { castling_rights: board.rooks() & Bitboard::BACKRANKS, board, ..Setup::empty() };
    setup.position(CastlingMode::Chess960).expect("an initial position is legal")
}

/// A legal position of the ending, each as likely as any other.
pub fn random_position(ending: &Material, turn: Color, rng: &mut fastrand::Rng) -> Chess {
    loop {
        let men = Color::ALL.map(Color::king).into_iter().chain(ending.others().iter().copied());
        let board: Board = men.map(|piece| (Square::new(rng.u32(..64)), piece)).collect();
        if board.occupied().count() == ending.men()
            && let Some(position) = from_setup(Setup { board, turn, ..Setup::empty() })
        {
            return position;
        }
    }
}

/// Kings and pawns included.
pub fn men(position: &Chess) -> usize {
    position.board().occupied().count()
}

/// Both kings of a legal position's board.
pub fn kings(board: &Board) -> ByColor<Square> {
    ByColor::new_with(|side| board.king_of(side).expect("a legal position has both kings"))
}

/// Whether there are only kings and pawns.
pub fn is_pawn_ending(position: &Chess) -> bool {
    let board = position.board();
    board.occupied() == board.pawns() | board.kings()
}

/// The position that a legal move leads to.
pub fn after(position: &Chess, legal: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(legal);
    next
}

pub fn after_line(start: &Chess, line: &[Move]) -> Chess {
    let mut position = start.clone();
    for &legal in line {
        position.play_unchecked(legal);
    }
    position
}
