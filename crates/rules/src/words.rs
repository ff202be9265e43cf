//! Men and sides in plain English.

use shakmaty::{Color, Role};

pub fn side_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

pub fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}
