//! Finds where each game and each node of its main line lies in a file.
//!
//! `sgf-parse` reads the nodes, one at a time. Given a whole file, it would need valid UTF-8, name no place for a
//! fault, nest without limit, and keep no bytes to write back.

use encoding_rs::{BIG5, Encoding, GB18030, GBK, SHIFT_JIS};

use super::fault::{Cause, Fault, Place};

const MOST_NODES: usize = 10_000;
/// How far into a game its `CA` is looked for.
const HEAD_BYTES: usize = 4096;

pub struct Node {
    /// Of its semicolon.
    pub place: Place,
    /// Its properties, with a `?` for each character outside ASCII.
    pub text: String,
    /// The offsets after its last property, and of the `]` of its comment.
    pub end: usize,
    pub comment_end: Option<usize>,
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
    /// Some files have lost their first byte.
    pub lacks_opening: bool,
}

fn starts_with_any(bytes: &[u8], starts: &[&str]) -> bool {
    starts.iter().any(|start| bytes.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes())))
}

/// Whether a node with a property that only a root has starts here.
fn is_root(bytes: &[u8]) -> bool {
    starts_with_any(bytes, &[";GM[", ";FF[", ";CA["])
}

/// Whether a tree whose first node is such a root starts here.
fn opens_root(bytes: &[u8]) -> bool {
    bytes.strip_prefix(b"(").is_some_and(|tree| is_root(tree.trim_ascii_start()))
}

/// The offset of the next game's `(`, or of its `;` if it has none.
pub fn game_start(bytes: &[u8], from: usize) -> Option<usize> {
    (from..bytes.len()).find(|&at| match bytes[at] {
        b'(' => bytes[at + 1..].trim_ascii_start().starts_with(b";"),
        _ => is_root(&bytes[at..]),
    })
}

/// Only the root declares one, so the search ends where another node may begin.
fn declared_charset(game: &[u8]) -> Option<&'static Encoding> {
    let head = &game[..game.len().min(HEAD_BYTES)];
    let mut follows_value = false;
    for (at, &byte) in head.iter().enumerate() {
        if starts_with_any(&head[at..], &["CA["]) {
            return Encoding::for_label(head[at + 3..].split(|&byte| byte == b']').next()?);
        } else if follows_value && b";()".contains(&byte) {
            break;
        }
        follows_value = byte == b']' || follows_value && byte.is_ascii_whitespace();
    }
    None
}

/// Whether the byte starts a character whose second byte may look like `]` or `\`.
fn is_lead(byte: u8, charset: Option<&Encoding>) -> bool {
    match charset {
        Some(charset) if charset == SHIFT_JIS => matches!(byte, 0x81..=0x9f | 0xe0..=0xfc),
        Some(charset) => [GBK, GB18030, BIG5].contains(&charset) && byte > 0x80,
        None => false,
    }
}

pub struct Outlines<'a> {
    bytes: &'a [u8],
    place: Place,
    charset: Option<&'static Encoding>,
}

impl<'a> Outlines<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, place: Place { offset: 0, line: 1, column: 1 }, charset: None }
    }

    fn rest(&self) -> &'a [u8] {
        &self.bytes[self.place.offset..]
    }

    fn take(&mut self) -> Option<u8> {
        let byte = *self.rest().first()?;
        self.place.offset += 1;
        self.place.column += 1;
        if byte == b'\n' || byte == b'\r' && !self.rest().starts_with(b"\n") {
            (self.place.line, self.place.column) = (self.place.line + 1, 1);
        }
        Some(byte)
    }

    fn skip_while(&mut self, skips: impl Fn(&Self) -> bool) {
        while skips(self) && self.take().is_some() {}
    }

    fn skip_space(&mut self) {
        self.skip_while(|outlines| outlines.rest().first().is_some_and(u8::is_ascii_whitespace));
    }

    fn stray(&self, place: Place) -> Fault {
        let shown = self.bytes[place.offset..].iter().take(12).take_while(|byte| !byte.is_ascii_whitespace());
        Fault {
            place,
            cause: Cause::Stray(torres_text::excerpt(&String::from_utf8_lossy(&Vec::from_iter(shown.copied())))),
        }
    }

    /// Adds a value, with its brackets, to the text.
    fn value(&mut self, text: &mut String) -> Result<(), Fault> {
        let (place, mut is_escaped) = (self.place, false);
        while let Some(byte) = self.take() {
            if is_lead(byte, self.charset) {
                self.take();
            }
            text.push(if byte.is_ascii() { byte.into() } else { '?' });
            if byte == b']' && !is_escaped {
                return Ok(());
            }
            is_escaped = byte == b'\\' && !is_escaped;
        }
        Err(Fault { place, cause: Cause::OpenValue })
    }

    fn node(&mut self, depth: usize) -> Result<Node, Fault> {
        let place = self.place;
        self.take();
        let mut node = Node { place, text: String::new(), end: self.place.offset, comment_end: None, depth };
        loop {
            self.skip_space();
            let start = self.place;
            self.skip_while(|outlines| outlines.rest().first().is_some_and(u8::is_ascii_alphanumeric));
            let mut name = String::from_utf8_lossy(&self.bytes[start.offset..self.place.offset]).into_owned();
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
                self.value(&mut node.text)?;
                node.end = self.place.offset;
                self.skip_space();
            }
            if name.eq_ignore_ascii_case("C") {
                node.comment_end = Some(node.end - 1);
            }
        }
    }

    fn game(&mut self) -> Result<Outline, Fault> {
        let start = self.place;
        self.charset = declared_charset(self.rest());
        let lacks_opening = self.rest().starts_with(b";");
        if !lacks_opening {
            self.take();
        }
        // The main line runs to the first `)`. Only a `(` may follow a `)` within a tree.
        let (mut nodes, mut ends, mut depth, mut follows_end) = (Vec::new(), Vec::new(), 0, false);
        let mut main_depth = None;
        loop {
            self.skip_space();
            let (place, rest) = (self.place, self.rest());
            match rest.first() {
                Some(b';') if !follows_end => {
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
        self.skip_space();
        // A `)` too many has cut the game short.
        if starts_with_any(self.rest(), &[";B[", ";W["]) {
            return Err(self.stray(self.place));
        }
        ends.reverse();
        Ok(Outline { nodes, ends, lacks_opening })
    }
}

impl Iterator for Outlines<'_> {
    type Item = Result<Outline, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = game_start(self.bytes, self.place.offset)?;
        self.skip_while(|outlines| outlines.place.offset < start);
        let outline = self.game();
        if outline.is_err() {
            // The variations of a broken game must not pass for games.
            self.skip_while(|outlines| !opens_root(outlines.rest()));
        }
        Some(outline)
    }
}
