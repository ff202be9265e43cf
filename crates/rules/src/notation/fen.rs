//! Reads positions.

use shakmaty::{Bitboard, Castles, CastlingMode, Chess, FromSetup, PositionError, Setup, Square, fen::Fen};

use super::{NotationError, excerpt, link, plain_dashes};

const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

/// Reads a FEN, or a link that holds one. Missing fields take their defaults, and a stale en passant field is
/// dropped. So is a castling right, whatever letter names it, unless king and rook are on their standard squares.
pub fn parse_fen(text: &str) -> Result<Chess, NotationError> {
    parse_fen_in(CastlingMode::Standard, text)
}

/// The same, but in Chess960 the rights may be those of X-FEN or Shredder-FEN. A link can name that variant too.
pub fn parse_fen_in(mode: CastlingMode, text: &str) -> Result<Chess, NotationError> {
    let fail = |cause: String| NotationError::Fen { fen: excerpt(text), cause };
    let mut setup = read_setup(text).map_err(fail)?;
    let mode = CastlingMode::from_chess960(mode.is_chess960() || link::is_to_chess960(text));
    if mode.is_standard() {
        setup.castling_rights &= Bitboard::CORNERS;
    }
    Chess::from_setup(setup, mode)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|cause| fail(cause.to_string()))
}

/// As Chess960 if it has such castling rights, and otherwise as standard chess.
pub fn parse_any_fen(text: &str) -> Result<Chess, NotationError> {
    parse_fen_in(CastlingMode::from_chess960(has_chess960_rights(text)), text)
}

/// Whether the FEN gives a castling right that only Chess960 has, and that [`parse_fen`] therefore drops.
pub fn has_chess960_rights(text: &str) -> bool {
    let Ok(setup) = read_setup(text) else { return false };
    let rights = |mode| Castles::from_setup(&setup, mode).unwrap_or_else(|valid| valid).castling_rights();
    rights(CastlingMode::Chess960) != rights(CastlingMode::Standard)
}

fn read_setup(text: &str) -> Result<Setup, String> {
    let text = text.trim().trim_matches(QUOTES);
    let text = if link::is_link(text) { link::fen_in(text)? } else { text.to_owned() };
    let text = plain_dashes(&text).replace('_', " ");
    let mut fields: Vec<String> = text.split_whitespace().take(8).map(str::to_owned).collect();
    // Case means nothing in the side to move and the en passant square.
    for field in fields.iter_mut().skip(1).step_by(2) {
        field.make_ascii_lowercase();
    }
    let mut setup = fields.join(" ").parse::<Fen>().map_err(|cause| cause.to_string())?.into_setup();
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        return Err("it has more than eight ranks, or belongs to a chess variant".into());
    }
    setup.promoted = Bitboard::EMPTY;
    Ok(setup)
}

/// Splits a text into the FEN that it starts with, of one to six fields, and the rest.
pub fn split_fen(text: &str) -> (&str, &str) {
    let mut end = 0;
    for field in 0..6 {
        let rest = text[end..].trim_start();
        let word = rest.split(|c: char| c.is_whitespace() || c == ';' || c == ',').next().unwrap_or_default();
        let plain = plain_dashes(word.trim_end_matches(QUOTES)).to_ascii_lowercase();
        let fits = match field {
            0 => true,
            1 => plain.len() == 1,
            2 => plain.chars().all(|c| "kqabcdefgh-".contains(c)),
            3 => plain == "-" || plain.parse::<Square>().is_ok(),
            _ => plain.chars().all(|c| c.is_ascii_digit()),
        };
        if plain.is_empty() || !fits {
            break;
        }
        end = text.len() - rest.len() + word.len();
    }
    text.split_at(end)
}

/// The position, if it is legal. Checks that no last move could have given are allowed, as in all tables.
pub fn from_setup(setup: Setup) -> Option<Chess> {
    let mode = CastlingMode::detect(&setup);
    setup.position(mode).or_else(PositionError::ignore_impossible_check).ok()
}
