//! A position of chess as one player sees it.

use std::sync::Arc;

use once_cell::sync::Lazy;
use rhai::{Dynamic, Scope};
use shakmaty::{Bitboard, Chess, Color, EnPassantMode, Position};
use torres_motifs::{Language, Player};
use torres_rules::{fen, from_setup, key, parse_fen};

use super::{
    side::{self, Side},
    squares::{self, CONSTANTS},
    words,
};

static LANGUAGE: Lazy<Language<Scene>> = Lazy::new(|| {
    let mut language = Language::new("chess", include_str!("api.md"), 64, CONSTANTS.len());
    language.topics =
        &["material", "confinement", "approach", "edge", "centre", "activity", "attack", "safety", "pawns"];
    language.forms = &words::FORMS;
    squares::register(&mut language.engine);
    side::register(&mut language.engine);
    language
});

thread_local! {
    /// Copying these is cheaper than making their names anew.
    static FIXED_SETS: Scope<'static> = CONSTANTS.into_iter().map(|(name, set)| (name, Dynamic::from(set))).collect();
}

#[derive(Clone, Debug)]
pub struct Scene {
    position: Arc<Chess>,
    player: Color,
}

impl Scene {
    pub fn new(position: &Chess, player: Color) -> Self {
        let swapped = || from_setup(position.to_setup(EnPassantMode::Legal).into_mirrored());
        let position = if player.is_white() { position.clone() } else { swapped().expect("the rules are symmetric") };
        Self { position: position.into(), player }
    }

    /// With the player as White.
    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// The scene as it would be if the player really were White.
    pub fn into_white(self) -> Self {
        Self { player: Color::White, ..self }
    }

    /// The squares that a king could walk to. The player's is White's.
    pub fn room(&self, color: Color) -> Bitboard {
        Side { position: &self.position, color }.room()
    }
}

impl torres_motifs::Scene for Scene {
    type Set = Bitboard;

    const GAME: Option<&'static str> = None;
    const SYMMETRIES: u8 = 2;

    fn language() -> &'static Language<Self> {
        &LANGUAGE
    }

    fn constants(&self) -> Scope<'static> {
        FIXED_SETS.with(Scope::clone)
    }

    fn parse(notation: &str, player: Player) -> Result<Self, String> {
        let position = parse_fen(notation).map_err(|error| error.to_string())?;
        let player = match player {
            Player::White => Color::White,
            Player::Black => Color::Black,
            Player::Last => !position.turn(),
        };
        Ok(Self::new(&position, player).into_white())
    }

    fn notation(&self) -> String {
        fen(&self.position)
    }

    fn sketch(&self) -> String {
        let men = self.position.board().iter().map(|(square, man)| (man.char(), square));
        let men: std::collections::BTreeSet<_> = men.collect();
        men.iter().map(|(letter, square)| format!("{letter}{square}")).collect::<Vec<_>>().join(" ")
    }

    fn key(&self) -> u64 {
        key(&self.position)
    }

    /// Left to right, without castling rights, which motifs do not see.
    fn image(&self, _: u8) -> Self {
        let mut setup = self.position.to_setup(EnPassantMode::Legal);
        setup.board.flip_horizontal();
        setup.castling_rights = Bitboard::EMPTY;
        setup.ep_square = setup.ep_square.map(|square| square.flip_horizontal());
        let position = from_setup(setup).expect("the rules are symmetric").into();
        Self { position, player: self.player }
    }

    fn set_image(&self, set: Bitboard, _: u8) -> Bitboard {
        set.flip_horizontal()
    }

    fn real(&self, set: Bitboard) -> Bitboard {
        self.player.fold_wb(set, set.flip_vertical())
    }

    fn is_really_white(&self) -> bool {
        self.player.is_white()
    }

    fn objection(&self, set: Bitboard, form: &str) -> Option<&'static str> {
        let names_nobody = form == "men" && !set.is_subset(self.position.board().occupied());
        names_nobody.then_some("':men' is used on an empty square")
    }

    fn words(&self, set: Bitboard, form: Option<&str>) -> String {
        words::say(set, form, self)
    }
}
