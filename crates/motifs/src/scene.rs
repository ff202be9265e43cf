//! What the method needs to know of a game.

use std::{
    fmt::Debug,
    ops::{BitAnd, BitOr, BitXor},
};

use rhai::Scope;

use crate::Language;

/// For whom a written position is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    White,
    Black,
    /// The one who has just moved.
    Last,
}

/// A position as one player sees it. It shows the player as White, so that no motif can tell the colours apart.
pub trait Scene: Clone + Debug + Send + Sync + 'static {
    /// A set of the board's places.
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

    /// The game's name in files. The first format had none, and its game has `None`.
    const GAME: Option<&'static str>;
    /// How many symmetries motifs must respect, counting the one that changes nothing.
    const SYMMETRIES: u8;

    fn language() -> &'static Language<Self>;

    /// The language's fixed sets.
    fn constants(&self) -> Scope<'static>;

    /// The scene as it would be if the player really were White.
    fn parse(notation: &str, player: Player) -> Result<Self, String>;

    /// One line, with the player as White.
    fn notation(&self) -> String;

    /// A notation for a proposer who must read many positions in a row.
    fn sketch(&self) -> String {
        self.notation()
    }

    /// The same for scenes that are the same.
    fn key(&self) -> u64;

    /// The scene under one of the symmetries, from 1.
    fn image(&self, symmetry: u8) -> Self;

    fn set_image(&self, set: Self::Set, symmetry: u8) -> Self::Set;

    /// Where the scene's places are on the real board.
    fn real(&self, set: Self::Set) -> Self::Set;

    fn is_really_white(&self) -> bool;

    /// Why the set cannot be said in this one of the language's forms.
    fn objection(&self, set: Self::Set, form: &str) -> Option<&'static str>;

    /// A set that is not empty, in one of the language's forms or else plainly.
    fn words(&self, set: Self::Set, form: Option<&str>) -> String;
}
