//! The glyphs and comments that a move has already: where ours would go, and whether they are there.

use std::ops::Range;

use shakmaty::{Chess, Move};

use super::token::{Token, tokens};
use crate::{judges_move, parse_move, san};

/// Starts each comment of ours.
pub const SIGNATURE: &str = "Torres:";

/// Offsets in a chunk.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Where a glyph goes, unless the move has one.
    pub(super) glyph_at: Option<usize>,
    /// The end of the move's own glyphs and comments.
    pub(super) note_at: usize,
}

pub struct Remarks<'a> {
    bytes: &'a [u8],
    comments: Vec<&'a [u8]>,
    pub place: Place,
}

impl<'a> Remarks<'a> {
    /// The remarks on the move that lies at `word`.
    pub fn after(bytes: &'a [u8], word: Range<usize>) -> Self {
        let rest = &bytes[word.end..];
        let mut is_judged = judges_move(&String::from_utf8_lossy(&bytes[word.clone()]));
        let (mut glyph_at, mut note_at, mut comments) = (word.end, word.end, Vec::new());
        for (token, range) in tokens(rest) {
            let (text, end) = (&rest[range.clone()], word.end + range.end);
            match token {
                Token::Comment => comments.push(text),
                Token::Glyph => {
                    is_judged |= judges_move(&String::from_utf8_lossy(text));
                    // A `+` or an `e.p.` that stands apart stays next to its move.
                    if glyph_at == note_at && !text.starts_with(b"$") {
                        glyph_at = end;
                    }
                }
                _ => break,
            }
            note_at = end;
        }
        Self { bytes, comments, place: Place { glyph_at: (!is_judged).then_some(glyph_at), note_at } }
    }

    /// Torres is also a name, so the signature alone proves nothing. A note of ours comes with a glyph and a
    /// variation, and after the signature it names both the move played and the variation's, one of them first.
    /// That stays true when another program wraps the comment anew, or joins it to the one before.
    pub fn hold_our_note(&self, position: &Chess, played: Move) -> bool {
        if self.place.glyph_at.is_some() || self.comments.is_empty() {
            return false;
        }
        let Some(better) = self.first_move_of_variation(position) else { return false };
        let names = [played, better].map(|legal| san(position, legal));
        for comment in &self.comments {
            for signed in String::from_utf8_lossy(comment).split(SIGNATURE).skip(1) {
                let words = signed.split_whitespace().map(|word| word.trim_end_matches([',', '.', ';', ':', '}']));
                let words: Vec<&str> = words.collect();
                let names_both = names.iter().all(|name| words.contains(&name.as_str()));
                if names_both && names.iter().any(|name| name == words[0]) {
                    return true;
                }
            }
        }
        false
    }

    fn first_move_of_variation(&self, position: &Chess) -> Option<Move> {
        let rest = &self.bytes[self.place.note_at..];
        let mut following = tokens(rest).filter(|(token, _)| *token != Token::Number);
        let ((Token::Open, _), (Token::Word, word)) = (following.next()?, following.next()?) else { return None };
        parse_move(position, &String::from_utf8_lossy(&rest[word])).ok()
    }
}
