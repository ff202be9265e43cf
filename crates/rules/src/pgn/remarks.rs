//! The glyphs and comments that a move has already: where ours would go, and whether they are there.

use std::ops::Range;

use shakmaty::{ByColor, Color};

use super::token::{Token, tokens};
use crate::{judges_move, side_name};

/// Names the command that marks a comment as ours: `[%torres note]`, or `[%torres summary White Black]`.
pub const MARK: &str = "torres";

/// Offsets in a chunk.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Where a glyph goes, unless the move has one.
    pub(super) glyph_at: Option<usize>,
    /// The end of the move's own glyphs and comments.
    pub(super) note_at: usize,
    pub(super) has_evaluation: bool,
}

pub struct Remarks {
    pub place: Place,
    pub has_our_note: bool,
    /// The sides whose moves up to here a summary of ours covers.
    pub summarized: ByColor<bool>,
}

impl Remarks {
    /// The remarks on the move that lies at `word`.
    pub fn after(bytes: &[u8], word: Range<usize>) -> Self {
        let rest = &bytes[word.end..];
        let mut is_judged = judges_move(&String::from_utf8_lossy(&bytes[word.clone()]));
        let (mut glyph_at, mut note_at) = (word.end, word.end);
        let place = Place { glyph_at: None, note_at, has_evaluation: false };
        let mut remarks = Self { place, has_our_note: false, summarized: ByColor::default() };
        for (token, range) in tokens(rest) {
            let (text, end) = (String::from_utf8_lossy(&rest[range.clone()]), word.end + range.end);
            match token {
                Token::Comment => remarks.take_commands(&text),
                Token::Glyph => {
                    is_judged |= judges_move(&text);
                    // A `+` or an `e.p.` that stands apart stays next to its move.
                    if glyph_at == note_at && !text.starts_with('$') {
                        glyph_at = end;
                    }
                }
                _ => break,
            }
            note_at = end;
        }
        remarks.place = Place { glyph_at: (!is_judged).then_some(glyph_at), note_at, ..remarks.place };
        remarks
    }

    /// Another program may have wrapped the comment anew, or joined it to the one before.
    fn take_commands(&mut self, comment: &str) {
        for (command, _) in comment.split("[%").skip(1).filter_map(|rest| rest.split_once(']')) {
            match Vec::from_iter(command.split_whitespace())[..] {
                ["eval", ..] => self.place.has_evaluation = true,
                [MARK, "note"] => self.has_our_note = true,
                [MARK, "summary", ref sides @ ..] => {
                    for side in Color::ALL {
                        self.summarized[side] |= sides.contains(&side_name(side));
                    }
                }
                _ => {}
            }
        }
    }
}
