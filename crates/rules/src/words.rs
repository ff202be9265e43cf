//! Men and sides in plain English.

use shakmaty::{Chess, Color, Position, Role};

pub fn side_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

pub fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}

/// The side's men, such as `KRP`.
pub fn army_name(position: &Chess, side: Color) -> String {
    let men = position.board().material_side(side).zip_role().into_iter().rev();
    men.flat_map(|(role, count)| std::iter::repeat_n(role.upper_char(), count.into())).collect()
}

/// With the side to move first, such as `KRvKRP`.
pub fn ending_name(position: &Chess) -> String {
    format!("{}v{}", army_name(position, position.turn()), army_name(position, !position.turn()))
}
