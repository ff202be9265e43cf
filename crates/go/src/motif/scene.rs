//! A position of Go as one player sees it.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use once_cell::sync::{Lazy, OnceCell};
use rhai::Scope;
use torres_motifs::{Language, Player};

use super::{
    survey::{Survey, survey},
    terms, words,
};
use crate::rules::{Color, LARGEST_BOARD, Points, Position};

static LANGUAGE: Lazy<Language<Scene>> = Lazy::new(|| {
    let mut language =
        Language::new("Go", include_str!("api.md"), Points::board(LARGEST_BOARD).count(), terms::CONSTANTS);
    language.forms = &["stones", "area"];
    language.topics = &[
        "captures",
        "liberties",
        "danger",
        "attack",
        "strength",
        "connection",
        "eyes",
        "territory",
        "influence",
        "shape",
    ];
    terms::register(&mut language.engine);
    language
});

#[derive(Clone, Debug)]
pub struct Scene {
    /// The survey is slow, so it is made once, when a motif first asks.
    board: Arc<(Position, OnceCell<[Survey; 2]>)>,
    player: Color,
}

impl Scene {
    pub fn new(position: &Position, player: Color) -> Self {
        let position = if player == Color::White { *position } else { position.swapped() };
        Self { board: Arc::new((position, OnceCell::new())), player }
    }

    /// With the player as White.
    pub fn position(&self) -> &Position {
        &self.board.0
    }

    pub(super) fn survey(&self) -> &[Survey; 2] {
        self.board.1.get_or_init(|| survey(self.position()))
    }
}

impl torres_motifs::Scene for Scene {
    type Set = Points;

    const GAME: Option<&'static str> = Some("go");
    const SYMMETRIES: u8 = 8;

    fn language() -> &'static Language<Self> {
        &LANGUAGE
    }

    fn constants(&self) -> Scope<'static> {
        terms::constants(self.position())
    }

    fn parse(notation: &str, player: Player) -> Result<Self, String> {
        let position: Position = notation.parse()?;
        let player = match player {
            Player::White => Color::White,
            Player::Black => Color::Black,
            Player::Last => !position.turn,
        };
        Ok(Self { player: Color::White, ..Self::new(&position, player) })
    }

    fn notation(&self) -> String {
        self.position().to_string()
    }

    fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.position().hash(&mut hasher);
        hasher.finish()
    }

    fn image(&self, symmetry: u8) -> Self {
        Self { player: self.player, ..Self::new(&self.position().image(symmetry), Color::White) }
    }

    fn set_image(&self, set: Points, symmetry: u8) -> Points {
        set.image(symmetry, self.position().size)
    }

    fn real(&self, set: Points) -> Points {
        set
    }

    fn is_really_white(&self) -> bool {
        self.player == Color::White
    }

    fn objection(&self, set: Points, form: &str) -> Option<&'static str> {
        (form == "stones" && set.meets(self.position().vacant())).then_some("':stones' is used on an empty point")
    }

    fn words(&self, set: Points, form: Option<&str>) -> String {
        match form {
            Some("stones") => words::stones(set),
            Some("area") => words::area(set),
            _ => words::points(set),
        }
    }
}
