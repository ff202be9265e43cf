//! Reads the main line of a game.

use std::ops::Range;

use shakmaty::{ByColor, CastlingMode, Chess, Color, EnPassantMode, Move, Position};
use torres_text::excerpt;

use super::{
    Chunk,
    remarks::{Place, Remarks},
    split::{Extent, LARGEST_GAME_MIB},
    token::{Token, double_forfeit, tag, tokens},
    variant::Variant,
};
use crate::{NotationError, from_setup, has_chess960_rights, is_castling, is_null_move, parse_fen_in, parse_move};

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Broken {
    pub line: usize,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error("the variant '{0}' has other rules")]
    Variant(String),
    #[error("the variant has a start of its own, but the game has no FEN tag")]
    NoStart,
    #[error("the game has the castling of Chess960, but no tag [Variant \"Chess960\"]")]
    Chess960,
    #[error("a null move leaves the king in check")]
    NullInCheck,
    #[error("a comment is not closed")]
    OpenComment,
    #[error("a variation is not closed")]
    OpenVariation,
    #[error("a parenthesis closes no variation")]
    StrayParenthesis,
    #[error("the game is over the limit of {LARGEST_GAME_MIB} MiB")]
    Oversized,
}

/// Legal moves in a row: a game's main line, or a stretch of it between null moves.
#[derive(Debug, Default)]
pub struct MainLine {
    pub start: Chess,
    pub plies: Vec<Ply>,
}

#[derive(Clone, Copy, Debug)]
pub struct Ply {
    pub legal: Move,
    /// Counts from 1 at the start of the game, null moves included.
    pub number: usize,
    pub mover: Color,
    /// Whether it has a note of ours already, or a summary of ours covers it.
    pub is_annotated: bool,
    pub place: Place,
}

impl Chunk {
    /// The main line up to the first null move. `None` for text that is no game, such as a title.
    pub fn main_line(&self) -> Option<Result<MainLine, Broken>> {
        Some(self.stretches()?.map(|mut stretches| stretches.swap_remove(0)))
    }

    /// The whole main line, cut at its null moves. `None` for text that is no game.
    pub fn stretches(&self) -> Option<Result<Vec<MainLine>, Broken>> {
        match self.extent {
            Extent::Whole => {}
            Extent::OversizedStart => return Some(Err(self.broken(0, Cause::Oversized))),
            Extent::OversizedRest => return None,
        }
        let mut reader = Reader { bytes: &self.bytes, ..Reader::default() };
        let outcome = reader.read();
        let mut stretches = reader.finished;
        stretches.push(reader.line);
        for ply in stretches.iter_mut().flat_map(|stretch| &mut stretch.plies) {
            ply.is_annotated |= ply.number <= reader.summarized[ply.mover];
        }
        let is_game = stretches.iter().any(|stretch| !stretch.plies.is_empty())
            || tokens(&self.bytes).any(|(token, _)| matches!(token, Token::Tag | Token::Result));
        match outcome {
            _ if !is_game => None,
            Ok(()) => Some(Ok(stretches)),
            Err((offset, cause)) => Some(Err(self.broken(offset, cause))),
        }
    }

    /// The value of a tag, with a replacement character for each byte that is not UTF-8.
    pub fn tag(&self, name: &str) -> Option<String> {
        let mut tags =
            tokens(&self.bytes).filter(|(token, _)| *token == Token::Tag).map(|(_, at)| tag(&self.bytes[at]));
        let (_, value) = tags.find(|(found, _)| found.eq_ignore_ascii_case(name.as_bytes()))?;
        Some(String::from_utf8_lossy(value).into_owned())
    }

    fn broken(&self, offset: usize, cause: Cause) -> Broken {
        Broken { line: self.first_line + self.bytes[..offset].iter().filter(|&&byte| byte == b'\n').count(), cause }
    }
}

#[derive(Default)]
struct Reader<'a> {
    bytes: &'a [u8],
    /// The stretches that a null move has ended.
    finished: Vec<MainLine>,
    line: MainLine,
    position: Chess,
    plies: usize,
    /// For each side, the last ply that a summary of ours covers.
    summarized: ByColor<usize>,
    variant: Variant,
    /// The value of the FEN tag.
    fen: String,
}

impl Reader<'_> {
    /// The error comes with its offset.
    fn read(&mut self) -> Result<(), (usize, Cause)> {
        let (mut depth, mut opened_at) = (0_usize, 0);
        let forfeit = double_forfeit(self.bytes);
        for (token, range) in tokens(self.bytes) {
            let at = range.start;
            match token {
                Token::Word if Some(at) == forfeit => {}
                Token::Tag => self.take_tag(range).map_err(|cause| (at, cause))?,
                Token::Word if depth == 0 => self.take_move(range).map_err(|cause| (at, cause))?,
                Token::UnclosedComment => return Err((at, Cause::OpenComment)),
                Token::Open if depth == 0 => (depth, opened_at) = (1, at),
                Token::Open => depth += 1,
                Token::Close if depth == 0 => return Err((at, Cause::StrayParenthesis)),
                Token::Close => depth -= 1,
                _ => {}
            }
        }
        if depth > 0 { Err((opened_at, Cause::OpenVariation)) } else { Ok(()) }
    }

    fn take_tag(&mut self, range: Range<usize>) -> Result<(), Cause> {
        let (name, value) = tag(&self.bytes[range]);
        let value = String::from_utf8_lossy(value);
        if name.eq_ignore_ascii_case(b"FEN") && !value.is_empty() {
            self.fen = value.into_owned();
        } else if name.eq_ignore_ascii_case(b"Variant") {
            self.variant = Variant::named(&value).ok_or_else(|| Cause::Variant(excerpt(&value)))?;
        } else {
            return Ok(());
        }
        // The two tags come in either order.
        if !self.fen.is_empty() {
            self.position = parse_fen_in(CastlingMode::from_chess960(self.variant == Variant::Chess960), &self.fen)?;
            self.line.start = self.position.clone();
        }
        Ok(())
    }

    fn take_move(&mut self, range: Range<usize>) -> Result<(), Cause> {
        let text = String::from_utf8_lossy(&self.bytes[range.clone()]);
        if self.variant == Variant::OwnStart && self.fen.is_empty() {
            return Err(Cause::NoStart);
        }
        self.plies += 1;
        if is_null_move(&text) {
            self.position = after_null_move(&self.position).ok_or(Cause::NullInCheck)?;
            let next = MainLine { start: self.position.clone(), plies: Vec::new() };
            let ended = std::mem::replace(&mut self.line, next);
            if self.finished.is_empty() || !ended.plies.is_empty() {
                self.finished.push(ended);
            }
            return Ok(());
        }
        let legal = match parse_move(&self.position, &text) {
            Err(_) if self.variant != Variant::Chess960 && is_castling(&text) && has_chess960_rights(&self.fen) => {
                return Err(Cause::Chess960);
            }
            read => read?,
        };
        let Remarks { place, has_our_note, summarized } = Remarks::after(self.bytes, range);
        for side in Color::ALL.into_iter().filter(|&side| summarized[side]) {
            self.summarized[side] = self.plies;
        }
        let mover = self.position.turn();
        self.line.plies.push(Ply { legal, number: self.plies, mover, is_annotated: has_our_note, place });
        self.position.play_unchecked(legal);
        Ok(())
    }
}

/// `None` if the side to move is in check.
fn after_null_move(position: &Chess) -> Option<Chess> {
    let mut setup = position.to_setup(EnPassantMode::Legal).into_swapped_turn();
    setup.halfmoves = setup.halfmoves.saturating_add(1);
    setup.fullmoves = setup.fullmoves.saturating_add(u32::from(position.turn().is_black()));
    from_setup(setup)
}
