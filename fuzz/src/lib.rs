//! What the fuzz targets share.

/// Positions that between them have castling, en passant, promotions and like men that reach one square.
pub const POSITIONS: [&str; 4] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/1P4P1/8/3pP3/8/2n2N2/1P1B4/RN2K2R w KQkq d6 0 1",
    "r3k2r/8/1q3q2/2b5/1pP5/1q6/p6p/1N2K1N1 b kq c3 0 40",
    "8/8/3k4/8/8/8/8/KR6 w - - 98 70",
];

/// A message quotes the user's text, and must still be one short line.
pub fn check_message(message: &impl ToString) {
    let message = message.to_string();
    assert!((1..1000).contains(&message.len()) && !message.contains(char::is_control), "{message:?}");
}
