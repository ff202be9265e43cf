//! Material on the scale that players use: 1, 3, 3, 5 and 9.

use shakmaty::{Bitboard, Board, Color, Role};

pub fn points(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 0][role as usize - 1]
}

/// The points of the men on these squares.
pub fn material(board: &Board, squares: Bitboard) -> i32 {
    Role::ALL.into_iter().map(|role| points(role) * (board.by_role(role) & squares).count() as i32).sum()
}

pub fn material_lead(board: &Board, side: Color) -> i32 {
    material(board, board.by_color(side)) - material(board, board.by_color(!side))
}
