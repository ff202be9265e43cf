//! Lists, counts and quotations in plain English.

use std::fmt::Display;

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

/// The start of a user's text, on one line, for quoting in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 120;
    let visible = |c: char| if c.is_control() || c.is_whitespace() { ' ' } else { c };
    let mut start: String = text.chars().take(LONGEST).map(visible).collect();
    if text.chars().nth(LONGEST).is_some() {
        start.push_str("...");
    }
    start
}
