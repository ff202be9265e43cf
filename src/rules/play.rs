//! Positions after moves.

use shakmaty::{Bitboard, Board, ByColor, CastlingMode, Chess, Move, Position, Setup, Square};

/// One of the 960 initial positions.
pub fn random_chess960(rng: &mut fastrand::Rng) -> Chess {
    let board = Board::chess960(rng.u32(..960));
    let setup = Setup { castling_rights: board.rooks() & Bitboard::BACKRANKS, board, ..Setup::empty() };
    setup.position(CastlingMode::Chess960).expect("an initial position is legal")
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
