//! Adds marks, comments and variations to a game.

use sgf_parse::go::Prop;

use super::{Edit, Record, outline::Outline};
use crate::rules::{Color, Move};

const SIGNATURE: &str = "Torres: ";

/// Where things are added to a move's node, as offsets.
#[derive(Clone, Copy)]
pub struct Anchor {
    start: usize,
    end: usize,
    comment_end: Option<usize>,
    /// SGF allows a move one judgement.
    is_judged: bool,
    is_annotated: bool,
    variations: Variations,
}

#[derive(Clone, Copy)]
enum Variations {
    /// The root has no siblings, and a sibling of a node that sets stones up would lack them.
    Nowhere,
    /// The node starts a variation, so its siblings go before its parent's `)`.
    Beside(usize),
    /// The node, up to its tree's `)`, must first become a variation.
    AfterSplit(usize),
}

impl Anchor {
    pub(super) fn new(outline: &Outline, index: usize, properties: &[Prop]) -> Self {
        let node = &outline.nodes[index];
        let has = |test: fn(&Prop) -> bool| properties.iter().any(test);
        let sets_up = has(|property| matches!(property, Prop::AB(_) | Prop::AW(_) | Prop::AE(_)));
        let variations = match index.checked_sub(1).map(|parent| outline.nodes[parent].depth) {
            _ if sets_up || node.looks_like_root() => Variations::Nowhere,
            None => Variations::Nowhere,
            Some(depth) if depth < node.depth => Variations::Beside(outline.ends[depth]),
            Some(depth) => Variations::AfterSplit(outline.ends[depth]),
        };
        Self {
            start: node.place.offset,
            end: node.end,
            comment_end: node.comment_end,
            is_judged: has(|property| matches!(property, Prop::BM(_) | Prop::TE(_) | Prop::DO | Prop::IT)),
            is_annotated: has(|property| matches!(property, Prop::C(comment) if comment.text.contains(SIGNATURE))),
            variations,
        }
    }
}

/// What to say of a bad move.
pub struct Note {
    /// The index of its turn.
    pub turn: usize,
    pub is_very_bad: bool,
    pub comment: String,
    /// Each starts in place of the move, and has a comment of its own.
    pub variations: Vec<(Vec<Move>, String)>,
}

/// ASCII reads the same in every charset that a file may have.
fn escaped(text: &str) -> String {
    text.replace(|letter: char| !letter.is_ascii(), "?").replace('\\', "\\\\").replace(']', "\\]")
}

fn variation(first: Color, moves: &[Move], comment: &str, size: u8) -> String {
    let mut text = String::from("(");
    for (index, (played, color)) in moves.iter().zip(first.in_turn()).enumerate() {
        let lines = played.point().into_iter().flat_map(|point| [point.column, point.row_from_top(size)]);
        text += &format!(";{}[{}]", color.letter(), String::from_iter(lines.map(|line| char::from(b'a' + line))));
        if index == 0 {
            text += &format!("C[{}]", escaped(comment));
        }
    }
    text + ")"
}

/// The notes, and the repairs that the game needs. Those at the same offset are in their order. A move that Torres has
/// annotated before is left alone.
pub fn edits(record: &Record, notes: &[Note]) -> Vec<Edit> {
    let mut notes = Vec::from_iter(notes.iter().filter(|note| !record.turns[note.turn].anchor.is_annotated));
    notes.sort_by_key(|note| note.turn);
    let mut additions = Vec::new();
    let mut closings = Vec::new();
    for note in notes {
        let turn = &record.turns[note.turn];
        let (anchor, comment) = (turn.anchor, format!("{SIGNATURE}{}", escaped(&note.comment)));
        let write =
            |(moves, comment): &(Vec<Move>, String)| variation(turn.before.turn, moves, comment, turn.before.size);
        let variations = String::from_iter(note.variations.iter().map(write));
        match anchor.variations {
            Variations::Nowhere => {}
            Variations::Beside(offset) => closings.push((offset, variations)),
            Variations::AfterSplit(offset) => {
                additions.push((anchor.start, "(".into()));
                closings.push((offset, format!("){variations}")));
            }
        }
        additions.push(match anchor.comment_end {
            Some(offset) => (offset, format!("\n\n{comment}")),
            None => (anchor.end, format!("C[{comment}]")),
        });
        additions.extend((!anchor.is_judged).then(|| (anchor.end, format!("BM[{}]", 1 + u8::from(note.is_very_bad)))));
    }
    // The variations of a later move lie inside those of an earlier one.
    additions.extend(closings.into_iter().rev());
    let additions = additions.into_iter().map(|(offset, text)| Edit::insert(offset, text));
    record.repairs.iter().cloned().chain(additions).collect()
}
