//! Men, sides and lists in plain English.

use std::fmt::Display;

use shakmaty::{Color, Role};

pub fn side_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

pub fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}

/// `a, b and c`
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `1 move`, `2 moves`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
