//! Material on the scale that players use: 1, 3, 3, 5 and 9.

use std::cmp::Reverse;

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role};

use super::play::after;

/// [`settled_lead`] looks at no more positions than this, however many men can be taken.
const MOST_EXCHANGES: u32 = 2_000;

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

/// The side's lead once both have made whatever captures pay.
pub fn settled_lead(position: &Chess, side: Color) -> i32 {
    let lead = exchange(position, -i32::MAX, i32::MAX, &mut { MOST_EXCHANGES });
    if position.turn() == side { lead } else { -lead }
}

fn exchange(position: &Chess, mut alpha: i32, beta: i32, budget: &mut u32) -> i32 {
    alpha = alpha.max(material_lead(position.board(), position.turn()));
    let mut captures = position.capture_moves();
    captures.sort_by_key(|capture| (Reverse(capture.capture()), capture.role()));
    for capture in captures {
        if alpha >= beta || *budget == 0 {
            break;
        }
        *budget -= 1;
        alpha = alpha.max(-exchange(&after(position, capture), -beta, -alpha, budget));
    }
    alpha
}
