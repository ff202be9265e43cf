//! Reads moves, for PGN, EPD and arguments alike.

use shakmaty::{CastlingSide, Chess, File, Move, Position, Rank, Role, Square, uci::UciMove};

use super::{NotationError, excerpt, fen, is_mark, is_null_move, marks::only_marks, plain_dashes};

/// What a text says of a move. Whatever it leaves out may be anything.
#[derive(Clone, Copy)]
enum Pattern {
    Castle(CastlingSide),
    Step { role: Option<Role>, file: Option<File>, rank: Option<Rank>, to: Square, promotion: Option<Role> },
}

/// Reads a move of the protocol.
pub fn parse_uci_move(position: &Chess, text: &str) -> Result<Move, NotationError> {
    let parsed: UciMove = text.to_ascii_lowercase().parse().map_err(|_| NotationError::NotAMove(excerpt(text)))?;
    parsed.to_move(position).map_err(|_| NotationError::Illegal { text: excerpt(text), fen: fen(position) })
}

/// Reads a move in short, long or UCI notation, with letters of either case or figurines, and with any marks after
/// it. A `b` is a pawn's file wherever that gives a legal move, and otherwise a bishop.
pub fn parse_move(position: &Chess, text: &str) -> Result<Move, NotationError> {
    if is_null_move(text) {
        return Err(NotationError::NullMove(excerpt(text)));
    }
    let patterns = patterns(&plain_dashes(text));
    if patterns.is_empty() {
        return Err(NotationError::NotAMove(excerpt(text)));
    }
    for pattern in patterns {
        let mut moves = position.legal_moves();
        moves.retain(|legal| pattern.fits(*legal));
        match moves[..] {
            [] => {}
            [only] => return Ok(only),
            _ => return Err(NotationError::Ambiguous { text: excerpt(text), fen: fen(position) }),
        }
    }
    Err(NotationError::Illegal { text: excerpt(text), fen: fen(position) })
}

/// Reads a list of moves that all start from this position. Move numbers and marks that stand apart are skipped.
pub fn parse_moves(position: &Chess, text: &str) -> Result<Vec<Move>, NotationError> {
    let mut moves = Vec::new();
    for word in text.split(|c: char| c.is_whitespace() || c == ',') {
        let dotted = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let word = if dotted.starts_with(['.', '…']) { dotted.trim_start_matches(['.', '…']) } else { word };
        if !is_mark(word) {
            moves.push(parse_move(position, word)?);
        }
    }
    Ok(moves)
}

pub fn is_castling(text: &str) -> bool {
    castle(&plain_dashes(text)).is_some()
}

/// The length of the `(Q)` that the text starts with, which in PGN looks like a variation.
pub fn promotion_in_parentheses(text: &str) -> Option<usize> {
    let mut letters = text.strip_prefix('(')?.chars();
    role(letters.next()?)?;
    Some(text.len() - letters.as_str().strip_prefix(')')?.len())
}

/// The ways to read the text, the likeliest first.
fn patterns(text: &str) -> Vec<Pattern> {
    let Some(first) = text.chars().next() else { return Vec::new() };
    // Fonts draw the black pawn as an emoji unless a selector follows it.
    let after_first = text[first.len_utf8()..].trim_start_matches(['\u{fe0e}', '\u{fe0f}']);
    let with_piece = role(first).and_then(|role| step(Some(role), after_first));
    let without_piece = step(None, text);
    let names_origin = matches!(without_piece, Some(Pattern::Step { role: None, .. }));
    let readings = match first {
        'b' => [without_piece, with_piece],
        // `B1C3` is UCI notation in capitals, but `Bxc3` is never a pawn's move.
        'B' if names_origin && !text.contains(char::is_lowercase) => [without_piece, with_piece],
        _ => [with_piece.or(without_piece), castle(text)],
    };
    readings.into_iter().flatten().collect()
}

fn role(letter: char) -> Option<Role> {
    match letter {
        '♔' | '♚' => Some(Role::King),
        '♕' | '♛' => Some(Role::Queen),
        '♖' | '♜' => Some(Role::Rook),
        '♗' | '♝' => Some(Role::Bishop),
        '♘' | '♞' => Some(Role::Knight),
        '♙' | '♟' => Some(Role::Pawn),
        _ => Role::from_char(letter),
    }
}

fn castle(text: &str) -> Option<Pattern> {
    const RINGS: [char; 3] = ['O', 'o', '0'];
    let end = text.find(|c| c != '-' && !RINGS.contains(&c)).unwrap_or(text.len());
    let side = match text[..end].matches(RINGS).count() {
        2 => CastlingSide::KingSide,
        3 => CastlingSide::QueenSide,
        _ => return None,
    };
    (text.starts_with(RINGS) && only_marks(&text[end..])).then_some(Pattern::Castle(side))
}

/// Reads what follows the piece's letter: any part of the origin, the target, a promotion and marks.
fn step(piece: Option<Role>, text: &str) -> Option<Pattern> {
    const CAPTURES: [char; 4] = ['x', 'X', '×', ':'];
    let is_link = |c: char| c == '-' || CAPTURES.contains(&c);
    let is_coordinate = |c: char| matches!(c, 'a'..='h' | 'A'..='H' | '1'..='8');
    let run = text.find(|c| !is_link(c) && !is_coordinate(c)).unwrap_or(text.len());
    let (squares, rest) = text.split_at(text[..run].rfind(|c: char| c.is_ascii_digit())? + 1);
    let coordinates = squares.replace(is_link, "").to_ascii_lowercase();
    let (origin, target) = coordinates.split_at(coordinates.len().checked_sub(2)?);
    let to: Square = target.parse().ok()?;
    let (mut file, rank) = match origin.chars().collect::<Vec<_>>()[..] {
        [] => (None, None),
        [either] => (File::from_char(either), Rank::from_char(either)),
        [file, rank] => (Some(File::from_char(file)?), Some(Rank::from_char(rank)?)),
        _ => return None,
    };
    let role = match (piece, file, rank) {
        (Some(_), ..) => piece,
        // UCI notation names no piece.
        (None, Some(_), Some(_)) => None,
        (None, None, None) if !squares.starts_with(is_link) => Some(Role::Pawn),
        (None, Some(file), None) if file != to.file() => Some(Role::Pawn),
        _ => return None,
    };
    if role == Some(Role::Pawn) && file.is_none() && !squares.contains(CAPTURES) {
        file = Some(to.file());
    }
    let may_promote = matches!(role, None | Some(Role::Pawn)) && matches!(to.rank(), Rank::First | Rank::Eighth);
    let (promotion, marks) = if may_promote { promotion(rest) } else { (None, rest) };
    only_marks(marks).then_some(Pattern::Step { role, file, rank, to, promotion })
}

/// Splits `=Q`, `Q`, `/Q` or `(Q` from the marks that follow.
fn promotion(text: &str) -> (Option<Role>, &str) {
    let mut letters = text.trim_start_matches(['=', '/', '(']).chars();
    match letters.next().and_then(role) {
        Some(role) => (Some(role), letters.as_str()),
        None => (None, text),
    }
}

impl Pattern {
    fn fits(self, legal: Move) -> bool {
        let (role, file, rank, to, promotion) = match self {
            Self::Castle(side) => return legal.castling_side() == Some(side),
            Self::Step { role, file, rank, to, promotion } => (role, file, rank, to, promotion),
        };
        let Some(from) = legal.from() else { return false };
        let arrives = match legal.castling_side() {
            // Only a move with its whole origin is taken for castling: `e1g1`, `Ke1-g1` or `e1h1`. In Chess960
            // `f1g1` is the king's plain step.
            Some(side) => {
                let is_leap = to == Square::from_coords(side.king_to_file(), from.rank()) && from.distance(to) > 1;
                file.is_some() && rank.is_some() && (to == legal.to() || is_leap)
            }
            None => legal.to() == to,
        };
        arrives
            && role.is_none_or(|role| role == legal.role())
            && file.is_none_or(|file| file == from.file())
            && rank.is_none_or(|rank| rank == from.rank())
            && promotion.is_none_or(|promotion| Some(promotion) == legal.promotion())
    }
}
