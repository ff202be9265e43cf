//! FEN, SAN and UCI notation, read leniently and written strictly.

use std::fmt::Write;

use shakmaty::{
    CastlingMode, Chess, EnPassantMode, File, FromSetup, Move, Position, PositionError, Rank, Setup, Square,
    fen::Fen,
    san::{SanError, SanPlus},
    uci::UciMove,
};

use super::{after, side_name};

#[derive(Debug, thiserror::Error)]
pub enum NotationError {
    #[error("cannot use the FEN '{fen}': {cause}")]
    Fen { fen: String, cause: String },
    #[error("'{0}' is not a move")]
    NotAMove(String),
    #[error("the move '{text}' is illegal in {fen}")]
    Illegal { text: String, fen: String },
    #[error("the move '{text}' is ambiguous in {fen}")]
    Ambiguous { text: String, fen: String },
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

/// Reads a FEN. Missing fields take their defaults, and stale castling or en passant fields are dropped.
pub fn parse_fen(text: &str) -> Result<Chess, NotationError> {
    let fail = |cause: String| NotationError::Fen { fen: excerpt(text), cause };
    let mut fields: Vec<String> = text.split_whitespace().take(8).map(str::to_owned).collect();
    // Case means nothing in the side to move and the en passant square.
    for field in fields.iter_mut().skip(1).step_by(2) {
        field.make_ascii_lowercase();
    }
    let fen: Fen = fields.join(" ").parse().map_err(|cause| fail(format!("{cause}")))?;
    let mut setup = fen.into_setup();
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        return Err(fail("it has more than eight ranks, or belongs to a chess variant".into()));
    }
    // `KQkq` left over from the start position must not turn into Chess960 rights, which file
    // letters ask for explicitly.
    let names_files = fields.get(2).is_some_and(|rights| rights.chars().any(|c| !"KQkq-".contains(c)));
    let mode = if names_files { CastlingMode::Chess960 } else { CastlingMode::Standard };
    setup.promoted = shakmaty::Bitboard::EMPTY;
    Chess::from_setup(setup, mode)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|cause| fail(cause.to_string()))
}

/// Splits a text into the FEN that it starts with, of one to six fields, and the rest.
pub fn split_fen(text: &str) -> (&str, &str) {
    let mut end = 0;
    for field in 0..6 {
        let rest = text[end..].trim_start();
        let word = rest.split(|c: char| c.is_whitespace() || c == ';').next().unwrap_or_default();
        let fits = match field {
            0 => true,
            1 => word.len() == 1,
            2 => word.chars().all(|c| "kqabcdefgh-".contains(c.to_ascii_lowercase())),
            3 => word == "-" || word.to_ascii_lowercase().parse::<Square>().is_ok(),
            _ => word.chars().all(|c| c.is_ascii_digit()),
        };
        if word.is_empty() || !fits {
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

pub fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}

pub fn parse_uci_move(position: &Chess, text: &str) -> Result<Move, NotationError> {
    let parsed: UciMove = text.to_ascii_lowercase().parse().map_err(|_| NotationError::NotAMove(excerpt(text)))?;
    parsed.to_move(position).map_err(|_| NotationError::Illegal { text: excerpt(text), fen: fen(position) })
}

/// Reads a move in SAN or UCI notation. Marks such as `!?`, zeros for castling and a lower-case
/// piece letter are accepted; a `b` is a pawn's file wherever that gives a legal move.
pub fn parse_move(position: &Chess, text: &str) -> Result<Move, NotationError> {
    let bare = text.trim_end_matches(['!', '?', '+', '#']);
    let as_san = |spelling: &str| spelling.parse::<SanPlus>().map(|parsed| parsed.san.to_move(position));
    if let Ok(Ok(legal)) = as_san(bare) {
        return Ok(legal);
    }
    let as_uci = parse_uci_move(position, bare);
    if as_uci.is_ok() {
        return as_uci;
    }
    let mut spelling = bare.to_ascii_lowercase();
    if spelling.starts_with(['0', 'o']) {
        spelling = spelling.replace(['0', 'o'], "O");
    } else if let Some(piece) = spelling.get_mut(..1).filter(|first| "kqrbn".contains(&**first)) {
        piece.make_ascii_uppercase();
    }
    match as_san(&spelling) {
        Ok(Ok(legal)) => Ok(legal),
        Ok(Err(SanError::AmbiguousSan)) => Err(NotationError::Ambiguous { text: excerpt(text), fen: fen(position) }),
        Err(_) if as_san(bare).is_err() => as_uci,
        _ => Err(NotationError::Illegal { text: excerpt(text), fen: fen(position) }),
    }
}

/// The move in UCI notation; castling is "king takes rook" only where the position needs that.
pub fn uci(legal: Move) -> String {
    let standard = match legal {
        Move::Castle { king, rook } => king.file() == File::E && matches!(rook.file(), File::A | File::H),
        _ => true,
    };
    legal.to_uci(CastlingMode::from_standard(standard)).to_string()
}

pub fn san(position: &Chess, legal: Move) -> String {
    SanPlus::from_move(position.clone(), legal).to_string()
}

/// A line as PGN movetext: `12... Kb8 13. Rh8#`.
pub fn numbered_line(start: &Chess, line: &[Move]) -> String {
    let mut position = start.clone();
    let mut words = Vec::new();
    for &legal in line {
        if position.turn().is_white() {
            words.push(format!("{}.", position.fullmoves()));
        } else if words.is_empty() {
            words.push(format!("{}...", position.fullmoves()));
        }
        words.push(san(&position, legal));
        position = after(&position, legal);
    }
    words.join(" ")
}

/// The board as text, White at the bottom.
pub fn diagram(position: &Chess) -> String {
    let mut text = String::new();
    for rank in Rank::ALL.into_iter().rev() {
        text.push(rank.char());
        text.push(' ');
        for file in File::ALL {
            text.push(' ');
            text.push(position.board().piece_at(Square::from_coords(file, rank)).map_or('.', |p| p.char()));
        }
        text.push('\n');
    }
    let _ = write!(text, "   a b c d e f g h   {} to move", side_name(position.turn()));
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_fens_mean_the_obvious_thing() {
        for typed in [
            "8/8/3k4/8/8/8/8/KR6 w - - 0 0",
            "8/8/3k4/8/8/8/8/KR6 w KQkq - 0 1",
            " 8/8/3k4/8/8/8/8/KR6\tW  -  E6",
            "8/8/3k4/8/8/8/8/KR6",
        ] {
            assert_eq!(fen(&parse_fen(typed).unwrap()), "8/8/3k4/8/8/8/8/KR6 w - - 0 1", "{typed}");
        }
    }

    #[test]
    fn a_fen_is_split_from_what_follows() {
        for (fields, rest) in
            [("k7/K7 w KQ e6 0 1", " 7"), ("k7/K7 b - -", " e4 bm"), ("k7/K7 w", " Kb2"), ("k7/K7", ";")]
        {
            assert_eq!(split_fen(&format!("{fields}{rest}")), (fields, rest));
        }
    }

    #[test]
    fn bad_fens_name_the_cause() {
        for (typed, cause) in [
            ("8/8/8/8/8/8/8/KkR5 w - - 0 1", "opposite check"),
            ("8/8/8/8/8/8/8/KR6 w - - 0 1", "missing king"),
            ("k7/8/8/8/8/8/8/KR6/Q w - - 0 1", "eight ranks"),
            ("nonsense", "invalid board"),
        ] {
            let message = parse_fen(typed).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn moves_are_read_as_people_type_them() {
        let position = parse_fen("k7/6P1/8/8/8/2n5/1P1B4/4K2R w K - 0 1").unwrap();
        for (typed, meant) in [
            ("0-0", "e1g1"),
            ("o-o", "e1g1"),
            ("rh8+!", "h1h8"),
            ("RH8", "h1h8"),
            ("H1H8", "h1h8"),
            ("bxc3", "b2c3"),
            ("Bxc3", "d2c3"),
            ("be3", "d2e3"),
            ("g8=Q", "g7g8q"),
            ("g7g8n", "g7g8n"),
        ] {
            assert_eq!(uci(parse_move(&position, typed).unwrap()), meant, "{typed}");
        }
        assert!(matches!(parse_move(&position, "Qa1"), Err(NotationError::Illegal { .. })));
        assert!(matches!(parse_move(&position, "é"), Err(NotationError::NotAMove(_))));
    }
}
