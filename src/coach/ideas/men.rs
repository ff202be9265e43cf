//! What the men on a board attack and guard, and their names.

use shakmaty::{Bitboard, Board, Color, Role, Square, attacks};
use torres_rules::{points, role_name};
use torres_text::listed;

/// The points of the man on the square, with the king above all.
pub fn worth(board: &Board, square: Square) -> i32 {
    board.role_at(square).map_or(0, |role| if role == Role::King { 100 } else { points(role) })
}

pub fn attackers(board: &Board, square: Square, side: Color) -> Bitboard {
    board.attacks_to(square, side, board.occupied())
}

/// The men that guard this one, those behind an enemy attacker included.
pub fn guards(board: &Board, square: Square) -> Bitboard {
    let Some(side) = board.color_at(square) else { return Bitboard::EMPTY };
    board.attacks_to(square, side, board.occupied() & !attackers(board, square, !side))
}

/// Whether the man is attacked, and by a lesser man or with no guard.
pub fn is_en_prise(board: &Board, square: Square) -> bool {
    let Some(side) = board.color_at(square) else { return false };
    let is_unguarded = guards(board, square).is_empty();
    attackers(board, square, !side).into_iter().any(|from| is_unguarded || worth(board, from) < worth(board, square))
}

/// The men that this one attacks and could take with gain, and the king.
pub fn targets(board: &Board, from: Square) -> Bitboard {
    let Some(side) = board.color_at(from) else { return Bitboard::EMPTY };
    let is_target = |&to: &Square| worth(board, to) > worth(board, from) || guards(board, to).is_empty();
    (board.attacks_from(from) & board.by_color(!side)).into_iter().filter(is_target).collect()
}

/// The man that `slider` would attack if the one on `front` were gone.
pub fn behind(board: &Board, slider: Square, front: Square) -> Option<Square> {
    let unmasked = attacks::attacks(slider, board.piece_at(slider)?, board.occupied().without(front));
    (unmasked & !board.attacks_from(slider) & board.occupied()).first()
}

/// `the rook on a8`, or `the king`.
pub fn man(board: &Board, square: Square) -> String {
    match board.role_at(square) {
        Some(Role::King) => "the king".into(),
        role => format!("the {} on {square}", role.map_or("man", role_name)),
    }
}

/// The greatest first.
pub fn men(board: &Board, squares: Bitboard) -> String {
    let mut squares = Vec::from_iter(squares);
    squares.sort_by_key(|&square| -worth(board, square));
    listed(squares.into_iter().map(|square| man(board, square)), "and")
}
