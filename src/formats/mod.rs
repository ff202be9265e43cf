//! The files that users bring: EPD suites and PGN games.

pub mod epd;
pub mod pgn;
