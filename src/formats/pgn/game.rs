//! Reads the main line of a game.

use shakmaty::{Chess, Move, Position};

use super::{
    Chunk,
    token::{Token, tag, tokens},
    write::SIGNATURE,
};
use crate::rules::{excerpt, parse_fen, parse_move};

const VARIANTS: [&str; 7] = ["", "standard", "normal", "chess", "from position", "chess960", "fischerandom"];

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Broken {
    pub line: usize,
    pub cause: String,
}

#[derive(Debug, Default)]
pub struct MainLine {
    pub start: Chess,
    pub plies: Vec<Ply>,
}

#[derive(Debug)]
pub struct Ply {
    pub legal: Move,
    /// Whether it has a note of ours already.
    pub is_annotated: bool,
    /// Where a glyph goes, unless the move has one.
    pub(super) glyph_at: Option<usize>,
    /// The end of the move's own glyphs and comments.
    pub(super) note_at: usize,
}

impl Chunk {
    /// `None` for text that is no game, such as a title.
    pub fn main_line(&self) -> Option<Result<MainLine, Broken>> {
        let mut line = MainLine::default();
        let outcome = self.read_into(&mut line);
        let has = |wanted| tokens(&self.bytes).any(|(token, _)| token == wanted);
        (!line.plies.is_empty() || has(Token::Tag) || has(Token::Result)).then(|| {
            outcome.map(|()| line).map_err(|(at, cause)| Broken {
                line: self.first_line + self.bytes[..at].iter().filter(|&&byte| byte == b'\n').count(),
                cause,
            })
        })
    }

    /// The error is an offset and a cause.
    fn read_into(&self, line: &mut MainLine) -> Result<(), (usize, String)> {
        let mut position = Chess::default();
        let (mut depth, mut opened_at) = (0, 0);
        let mut follows_move = false;
        for (token, range) in tokens(&self.bytes) {
            let text = String::from_utf8_lossy(&self.bytes[range.clone()]);
            let fail = |cause: &dyn ToString| (range.start, cause.to_string());
            follows_move &= matches!(token, Token::Glyph | Token::Comment);
            match token {
                Token::Tag => {
                    let (name, value) = tag(text.as_bytes());
                    let value = String::from_utf8_lossy(value);
                    if name.eq_ignore_ascii_case(b"FEN") && !value.is_empty() {
                        position = parse_fen(&value).map_err(|error| fail(&error))?;
                        line.start = position.clone();
                    } else if name.eq_ignore_ascii_case(b"Variant") && !VARIANTS.contains(&&*value.to_lowercase()) {
                        return Err(fail(&format!("the variant '{}' has other rules", excerpt(&value))));
                    }
                }
                Token::UnclosedComment => return Err(fail(&"a comment is not closed")),
                Token::Open if depth == 0 => (depth, opened_at) = (1, range.start),
                Token::Open => depth += 1,
                Token::Close if depth == 0 => return Err(fail(&"a parenthesis closes no variation")),
                Token::Close => depth -= 1,
                Token::Word if depth == 0 => {
                    let legal = parse_move(&position, &text).map_err(|error| fail(&error))?;
                    position.play_unchecked(legal);
                    let glyph_at = (!text.ends_with(['!', '?'])).then_some(range.end);
                    line.plies.push(Ply { legal, is_annotated: false, glyph_at, note_at: range.end });
                    follows_move = true;
                }
                _ => {
                    if let Some(ply) = line.plies.last_mut().filter(|_| follows_move) {
                        ply.note_at = range.end;
                        ply.is_annotated |= token == Token::Comment && text.contains(SIGNATURE);
                        ply.glyph_at.take_if(|_| judges_move(&text));
                    }
                }
            }
        }
        if depth > 0 { Err((opened_at, "a variation is not closed".into())) } else { Ok(()) }
    }
}

fn judges_move(glyph: &str) -> bool {
    glyph.starts_with(['!', '?']) || ["$1", "$2", "$3", "$4", "$5", "$6"].contains(&glyph)
}
