//! Finds where each game and each node of its main line lies in a file.
//!
//! `sgf-parse` reads the nodes, one at a time. Given a whole file, it would know no dialect, name no place for a fault,
//! nest without limit, and keep no text to write back.

use std::ops::Range;

use super::{
    document::Edit,
    fault::{Cause, Fault, Place},
};

const MOST_NODES: usize = 10_000;
const ROOT_PROPERTIES: [&str; 3] = ["GM[", "FF[", "CA["];
/// Fox leaves these escapes between properties, and what they stand for.
const ESCAPED_SPACES: [(&str, &str); 2] = [("\\r", "\r"), ("\\n", "\n")];

pub struct Node {
    /// Of its semicolon.
    pub place: Place,
    /// Its properties, with their names in capitals.
    pub text: String,
    /// The offsets after its last property, and of the `]` of its comment.
    pub end: usize,
    pub comment_end: Option<usize>,
    /// The offset of its first property, and the value of its `CA` with the brackets.
    start: usize,
    charset: Option<Range<usize>>,
    /// How many variations it lies within.
    pub depth: usize,
}

impl Node {
    /// At the head of a variation, such a node would pass for a new game.
    pub fn looks_like_root(&self) -> bool {
        is_root(format!(";{}", self.text).as_bytes())
    }
}

pub struct Outline {
    pub nodes: Vec<Node>,
    /// The offset of the `)` of each tree on the main line, by depth.
    pub ends: Vec<usize>,
    /// What makes standard SGF of a dialect.
    pub repairs: Vec<Edit>,
}

impl Outline {
    /// Without this, other programs would read the file as Latin-1, or by a stale `CA`.
    pub fn declare_utf_8(&mut self, text: &str) {
        match self.nodes[0].charset.clone() {
            Some(range) if text[range.clone()].eq_ignore_ascii_case("[UTF-8]") => {}
            Some(range) => self.repairs.push(Edit { range, text: "[UTF-8]".into() }),
            None => self.repairs.push(Edit::insert(self.nodes[0].start, "CA[UTF-8]")),
        }
    }
}

fn starts_with_any(bytes: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|start| bytes.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes())))
}

/// Whether a node with a property that only a root has starts here.
fn is_root(bytes: &[u8]) -> bool {
    bytes.strip_prefix(b";").is_some_and(|node| starts_with_any(node, &ROOT_PROPERTIES))
}

fn after_space(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = bytes.trim_ascii_start();
        match ESCAPED_SPACES.iter().find_map(|(escape, _)| bytes.strip_prefix(escape.as_bytes())) {
            Some(rest) => bytes = rest,
            None => return bytes,
        }
    }
}

/// Nihon Ki-in, Sina, Cyberoro and Tygem leave out the root's semicolon.
fn is_first_node(bytes: &[u8]) -> bool {
    match bytes {
        [b';', ..] => true,
        [first, second, b'[', ..] => first.is_ascii_alphabetic() && second.is_ascii_alphabetic(),
        _ => false,
    }
}

/// Whether a tree whose first node is such a root starts here.
fn opens_root(bytes: &[u8]) -> bool {
    let Some(node) = bytes.strip_prefix(b"(").map(after_space) else { return false };
    starts_with_any(node.strip_prefix(b";").unwrap_or(node), &ROOT_PROPERTIES)
}

/// The offset of the next game's `(`, or of its `;` if it has none.
pub fn game_start(bytes: &[u8], from: usize) -> Option<usize> {
    (from..bytes.len()).find(|&at| match bytes[at] {
        b'(' => is_first_node(after_space(&bytes[at + 1..])),
        _ => is_root(&bytes[at..]),
    })
}

/// Whether the inside of a value ends as in `能\];B[gc`. In the wrong charset, a last character has then escaped or
/// swallowed the closing bracket, and the next property would be lost.
fn runs_on(value: &str) -> bool {
    let Some((head, tail)) = value.rsplit_once('[') else { return false };
    let Some((_, after)) = head.rsplit_once(|letter: char| !letter.is_ascii()) else { return false };
    let mut rest = after_space(after.strip_prefix("\\]").unwrap_or(after).as_bytes());
    let mut opens_node = false;
    while let [b';' | b'(' | b')', more @ ..] = rest {
        opens_node = true;
        rest = after_space(more);
    }
    let name = rest.trim_ascii_end();
    let is_name = !name.is_empty() && name.iter().all(u8::is_ascii_alphanumeric);
    is_name && (opens_node || name.len() <= 2) && !tail.contains(']')
}

pub struct Outlines<'a> {
    text: &'a str,
    place: Place,
    /// Of the game in hand.
    repairs: Vec<Edit>,
}

impl<'a> Outlines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, place: Place { offset: 0, line: 1, column: 1 }, repairs: Vec::new() }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.place.offset..]
    }

    fn take(&mut self) -> Option<u8> {
        let byte = *self.rest().first()?;
        self.place.offset += 1;
        self.place.column += usize::from(self.text.is_char_boundary(self.place.offset));
        if byte == b'\n' || byte == b'\r' && !self.rest().starts_with(b"\n") {
            (self.place.line, self.place.column) = (self.place.line + 1, 1);
        }
        Some(byte)
    }

    fn skip_while(&mut self, skips: impl Fn(&Self) -> bool) {
        while skips(self) && self.take().is_some() {}
    }

    fn skip_space(&mut self) {
        let start = self.place.offset;
        let end = self.text.len() - after_space(self.rest()).len();
        self.skip_while(|outlines| outlines.place.offset < end);
        if self.text[start..end].contains('\\') {
            let mut text = self.text[start..end].to_owned();
            for (escape, space) in ESCAPED_SPACES {
                text = text.replace(escape, space);
            }
            self.repairs.push(Edit { range: start..end, text });
        }
    }

    fn stray(&self, place: Place) -> Fault {
        let shown = self.text[place.offset..].chars().take(12).take_while(|letter| !letter.is_ascii_whitespace());
        Fault { place, cause: Cause::Stray(torres_text::excerpt(&String::from_iter(shown))) }
    }

    /// With its brackets.
    fn value(&mut self) -> Result<Range<usize>, Fault> {
        let place = self.place;
        let mut is_escaped = false;
        while let Some(byte) = self.take() {
            if byte == b']' && !is_escaped {
                if runs_on(&self.text[place.offset + 1..self.place.offset - 1]) {
                    return Err(Fault { place, cause: Cause::RunsOn });
                }
                return Ok(place.offset..self.place.offset);
            }
            is_escaped = byte == b'\\' && !is_escaped;
        }
        Err(Fault { place, cause: Cause::OpenValue })
    }

    fn node(&mut self, depth: usize) -> Result<Node, Fault> {
        let place = self.place;
        if self.rest().starts_with(b";") {
            self.take();
        } else {
            self.repairs.push(Edit::insert(place.offset, ";"));
        }
        let start = self.place.offset;
        let mut node = Node { place, text: String::new(), start, end: start, comment_end: None, charset: None, depth };
        loop {
            self.skip_space();
            let start = self.place;
            self.skip_while(|outlines| outlines.rest().first().is_some_and(u8::is_ascii_alphanumeric));
            let mut name = self.text[start.offset..self.place.offset].to_owned();
            self.skip_space();
            if name.is_empty() {
                return Ok(node);
            } else if !self.rest().starts_with(b"[") {
                return Err(self.stray(start));
            }
            // Old files pad a name with small letters, as in `AddBlack`.
            if name.contains(|letter: char| letter.is_ascii_uppercase()) {
                name.retain(|letter| !letter.is_ascii_lowercase());
            }
            node.text += &name.to_ascii_uppercase();
            while self.rest().starts_with(b"[") {
                let value = self.value()?;
                node.text += &self.text[value.clone()];
                node.end = value.end;
                if name.eq_ignore_ascii_case("CA") {
                    node.charset = Some(value);
                }
                self.skip_space();
            }
            if name.eq_ignore_ascii_case("C") {
                node.comment_end = Some(node.end - 1);
            }
        }
    }

    fn game(&mut self) -> Result<Outline, Fault> {
        let start = self.place;
        self.repairs.clear();
        // Some of Fox's files have lost their first byte.
        if self.rest().starts_with(b";") {
            self.repairs.push(Edit::insert(start.offset, "("));
        } else {
            self.take();
        }
        // The main line runs to the first `)`. Only a `(` may follow a `)` within a tree.
        let mut nodes = Vec::new();
        let mut ends = Vec::new();
        let mut depth = 0;
        let mut follows_end = false;
        let mut main_depth = None;
        loop {
            self.skip_space();
            let (place, rest) = (self.place, self.rest());
            match rest.first() {
                Some(&first) if first == b';' && !follows_end || nodes.is_empty() => {
                    let node = self.node(depth)?;
                    nodes.extend(main_depth.is_none().then_some(node));
                    if nodes.len() > MOST_NODES {
                        return Err(Fault { place, cause: Cause::TooMany(MOST_NODES, "nodes in its main line") });
                    }
                    continue;
                }
                Some(b'(') if !opens_root(rest) => (depth, follows_end) = (depth + 1, false),
                Some(b')') => {
                    if main_depth.is_none_or(|closed| depth < closed) {
                        main_depth = Some(depth);
                        ends.push(place.offset);
                    }
                    if depth == 0 {
                        break;
                    }
                    (depth, follows_end) = (depth - 1, true);
                }
                Some(b'(') | None => return Err(Fault { place: start, cause: Cause::OpenGame }),
                Some(_) => return Err(self.stray(place)),
            }
            self.take();
        }
        self.take();
        let repairs = std::mem::take(&mut self.repairs);
        self.skip_space();
        // A `)` too many has cut the game short.
        if starts_with_any(self.rest(), &[";B[", ";W["]) {
            return Err(self.stray(self.place));
        }
        ends.reverse();
        Ok(Outline { nodes, ends, repairs })
    }
}

impl Iterator for Outlines<'_> {
    type Item = Result<Outline, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = game_start(self.text.as_bytes(), self.place.offset)?;
        self.skip_while(|outlines| outlines.place.offset < start);
        let outline = self.game();
        if outline.is_err() {
            // The variations of a broken game must not pass for games.
            self.skip_while(|outlines| !opens_root(outlines.rest()));
        }
        Some(outline)
    }
}
