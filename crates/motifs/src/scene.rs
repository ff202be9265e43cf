//! The trait that a board game implements so that motifs can be run on its positions.

use std::{
    fmt::Debug,
    ops::{BitAnd, BitOr, BitXor},
};

use rhai::Scope;

use crate::Language;

/// The side from whose view a position is parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    White,
    Black,
    /// The one who has just moved.
    Last,
}

/// A position as one player sees it. It shows the player as White, so that no motif can tell the colours apart.
pub trait Scene: Clone + Debug + Send + Sync + 'static {
    /// A set of places: squares in chess, points in Go.
    type Set: Copy
        + Debug
        + Default
        + Eq
        + BitAnd<Output = Self::Set>
        + BitOr<Output = Self::Set>
        + BitXor<Output = Self::Set>
        + IntoIterator
        + FromIterator<<Self::Set as IntoIterator>::Item>
        + Send
        + Sync;

    /// The value of the `game` key in library and pool files. `None` for chess, whose files have no such key.
    const GAME: Option<&'static str>;
    /// How many board symmetries motifs must respect, including the identity.
    const SYMMETRIES: u8;

    fn language() -> &'static Language<Self>;

    /// The sets of places that motif code can use as constants.
    fn constants(&self) -> Scope<'static>;

    /// Parses a position from `player`'s view. The real colours are forgotten: the player becomes White.
    fn parse(notation: &str, player: Player) -> Result<Self, String>;

    /// The position as one line of text, with the player as White.
    fn notation(&self) -> String;

    /// The notation for prompts that list many positions in a row.
    fn sketch(&self) -> String {
        self.notation()
    }

    /// A hash: equal scenes have equal keys.
    fn key(&self) -> u64;

    /// The scene mirrored or rotated by a symmetry. They are numbered from 1, leaving out the identity.
    fn image(&self, symmetry: u8) -> Self;

    fn set_image(&self, set: Self::Set, symmetry: u8) -> Self::Set;

    /// Where the scene's places are on the real board.
    fn real(&self, set: Self::Set) -> Self::Set;

    fn is_really_white(&self) -> bool;

    /// Why the set cannot be put into words in `form`, or `None` if it can. See [`Language::forms`].
    fn objection(&self, set: Self::Set, form: &str) -> Option<&'static str>;

    /// Puts a non-empty set into words, in `form` or else in the default wording.
    fn words(&self, set: Self::Set, form: Option<&str>) -> String;
}
