//! What is recorded, as it is also exported. Times are in seconds since 1970.

use std::{num::NonZero, time::SystemTime};

use serde::{Deserialize, Serialize};
use shakmaty::{EnPassantMode, Move, Position};
use torres_rules::{Game, fen, from_setup, parse_any_fen, parse_uci_move, uci};
use torres_text::excerpt;

use super::store::StoreError;

pub const VERSION: u32 = 1;
const FORMAT: &str = "torres-practice";
/// The first second of the year 3000.
const LATEST: i64 = 32_503_680_000;
/// In plies. An earlier fifty-move clock is hardly ever what made a move a mistake.
const TELLING_CLOCK: u32 = 20;
/// In bytes.
const LONGEST_TEXT: usize = 2_000;

pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64)
}

/// Two stores can make their entries apart, and merge them later.
fn new_id() -> String {
    format!("{:032x}", fastrand::u128(..))
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Mistake {
    /// With the move number 1, so that a position is one mistake wherever it arises.
    pub fen: String,
    /// In UCI notation.
    pub played: String,
    /// Where it was made, such as a lesson's title.
    pub source: String,
    pub time: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rating {
    Failed,
    /// With a hint, or after taking a move back.
    Helped,
    Passed,
}

/// A later try at a mistake.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Try {
    pub id: String,
    pub fen: String,
    pub rating: Rating,
    pub time: i64,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct DrillRecord {
    pub id: String,
    /// The pupil's men first, such as `KRvKRP`.
    pub ending: String,
    pub lesson: Option<String>,
    pub rating: Rating,
    pub time: i64,
}

impl Mistake {
    /// `None` if a repetition may be what makes the move wrong, as the position alone would not show that.
    pub fn new(game: &Game, played: Move, source: &str) -> Option<Self> {
        if game.after(played).seen_twice().next().is_some() {
            return None;
        }
        let mut setup = game.position().to_setup(EnPassantMode::Legal);
        setup.fullmoves = NonZero::<u32>::MIN;
        if setup.halfmoves < TELLING_CLOCK {
            setup.halfmoves = 0;
        }
        Some(Self { fen: fen(&from_setup(setup)?), played: uci(played), source: source.into(), time: now() })
    }
}

impl Try {
    pub fn new(fen: String, rating: Rating) -> Self {
        Self { id: new_id(), fen, rating, time: now() }
    }
}

impl DrillRecord {
    pub fn new(ending: String, lesson: Option<String>, rating: Rating) -> Self {
        Self { id: new_id(), ending, lesson, rating, time: now() }
    }
}

/// Any number of entries. Each list is in the order of time.
#[derive(Debug, PartialEq, Deserialize, Serialize)]
pub struct Archive {
    format: String,
    version: u32,
    pub mistakes: Vec<Mistake>,
    pub tries: Vec<Try>,
    pub drills: Vec<DrillRecord>,
}

impl Default for Archive {
    fn default() -> Self {
        Self { format: FORMAT.into(), version: VERSION, mistakes: Vec::new(), tries: Vec::new(), drills: Vec::new() }
    }
}

impl Archive {
    /// # Errors
    ///
    /// If the text is no export of a version that this release reads, or any entry is unusable.
    pub fn parse(text: &[u8]) -> Result<Self, StoreError> {
        #[derive(Deserialize)]
        struct Heading {
            format: String,
            version: u32,
        }
        let unfit = |cause: &dyn ToString| StoreError::Unfit(excerpt(&cause.to_string()));
        match serde_json::from_slice(text).map_err(|error| unfit(&error))? {
            Heading { format, .. } if format != FORMAT => return Err(unfit(&format!("its format is '{format}'"))),
            Heading { version, .. } if version != VERSION => return Err(StoreError::Version(version)),
            _ => {}
        }
        let archive: Self = serde_json::from_slice(text).map_err(|error| unfit(&error))?;
        for mistake in &archive.mistakes {
            let position = parse_any_fen(&mistake.fen).map_err(|error| unfit(&error))?;
            parse_uci_move(&position, &mistake.played).map_err(|error| unfit(&error))?;
        }
        let mistakes = archive.mistakes.iter().map(|entry| (entry.time, entry.source.len()));
        let tries = archive.tries.iter().map(|entry| (entry.time, entry.id.len() + entry.fen.len()));
        let drills = archive.drills.iter().map(|entry| (entry.time, entry.id.len() + entry.ending.len()));
        if mistakes.chain(tries).chain(drills).any(|(time, text)| !(0..LATEST).contains(&time) || text > LONGEST_TEXT) {
            return Err(unfit(&"an entry has an impossible time, or too long a text"));
        }
        Ok(archive)
    }
}
