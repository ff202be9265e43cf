//! A library of motifs, and its file.

use std::{collections::BTreeMap, io, path::Path};

use serde::{Deserialize, Serialize};
use torres_text::excerpt;

use crate::{
    Flaw, Motif, Scene, Source,
    pool::{GAMES, Rates, TACTICS},
};

const VERSION: u32 = 1;
const LARGEST_FILE_MIB: u64 = 8;
pub const MOST_MOTIFS: usize = 1000;

#[derive(Debug, thiserror::Error)]
#[error("the motif '{name}' is rejected: {cause}")]
pub struct Rejection {
    name: String,
    cause: Flaw,
}

#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is not a motif library: {0}")]
    Toml(String),
    #[error("the library has format version {0}, and this release reads version {VERSION}")]
    Version(u32),
    #[error("this is not a library of {0} motifs")]
    OtherGame(&'static str),
    #[error("the library has {0} motifs, and the limit is {MOST_MOTIFS}")]
    TooMany(usize),
    #[error("the rates of the motif '{0}' are not between 0 and 1")]
    Rates(String),
    #[error(transparent)]
    Motif(#[from] Rejection),
}

/// A position where the motif holds, its sentence there, and a position where it fails. White is the player.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Example {
    pub holds: String,
    pub says: String,
    pub fails: String,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Stored {
    #[serde(flatten)]
    pub source: Source,
    #[serde(default)]
    pub proposer: String,
    /// The round of discovery that found it.
    pub round: Option<u32>,
    pub example: Option<Example>,
    /// Its rates in each pool that accepted it, by the pool's name.
    #[serde(default)]
    pub rates: BTreeMap<String, Rates>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u32,
    game: Option<String>,
    #[serde(default)]
    rounds: u32,
    #[serde(default)]
    motif: Vec<Stored>,
}

/// Describes a TOML error briefly. The parser's own message would repeat the whole faulty line, however long.
fn unreadable(text: &str, error: &toml::de::Error) -> LibraryError {
    #[derive(Deserialize)]
    struct Head {
        version: u32,
    }
    // A later format may differ in any way, so its version is the thing to report.
    if let Ok(Head { version }) = toml::from_str(text)
        && version != VERSION
    {
        return LibraryError::Version(version);
    }
    let cause = excerpt(error.message());
    let Some(span) = error.span() else { return LibraryError::Toml(cause) };
    let earlier_lines = text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
    let line = excerpt(text.lines().nth(earlier_lines).unwrap_or_default());
    LibraryError::Toml(format!("{cause}, in line {}: '{line}'", earlier_lines + 1))
}

#[derive(Clone, Debug)]
pub struct Entry<S> {
    pub stored: Stored,
    pub motif: Motif<S>,
}

impl<S: Scene> Entry<S> {
    pub fn name(&self) -> &str {
        &self.stored.source.name
    }

    /// The motif's topic, if the language knows it. Any other value is ignored, as version 1 allows custom keys.
    pub fn topic(&self) -> Option<&'static str> {
        let written = self.stored.source.topic.as_ref()?.as_str()?;
        S::language().topics.iter().copied().find(|&topic| topic == written)
    }

    pub(crate) fn rejection(&self, cause: Flaw) -> Rejection {
        Rejection { name: self.name().into(), cause }
    }
}

#[derive(Clone, Debug)]
pub struct Library<S> {
    /// How many rounds of discovery made it.
    pub rounds: u32,
    pub entries: Vec<Entry<S>>,
}

impl<S: Scene> Library<S> {
    pub fn empty() -> Self {
        Self { rounds: 0, entries: Vec::new() }
    }

    pub fn open(path: &Path) -> Result<Self, LibraryError> {
        Self::parse(&torres_text::read_text(path, LARGEST_FILE_MIB)?)
    }

    pub fn parse(text: &str) -> Result<Self, LibraryError> {
        let file: File = toml::from_str(text).map_err(|error| unreadable(text, &error))?;
        if file.version != VERSION {
            return Err(LibraryError::Version(file.version));
        } else if file.game.as_deref() != S::GAME {
            return Err(LibraryError::OtherGame(S::language().name));
        } else if file.motif.len() > MOST_MOTIFS {
            return Err(LibraryError::TooMany(file.motif.len()));
        }
        let mut entries = Vec::new();
        for stored in file.motif {
            let name = excerpt(&stored.source.name);
            let is_share = |rate| (0.0..=1.0).contains(&rate);
            if !stored.rates.values().all(|rates| is_share(rates.good) && is_share(rates.bad)) {
                return Err(LibraryError::Rates(name));
            }
            let motif = stored.source.compile().map_err(|cause| Rejection { name, cause })?;
            entries.push(Entry { stored, motif });
        }
        Ok(Self { rounds: file.rounds, entries })
    }

    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        let motif = self.entries.iter().map(|entry| entry.stored.clone()).collect();
        let file = File { version: VERSION, game: S::GAME.map(String::from), rounds: self.rounds, motif };
        let text = toml::to_string(&file).map_err(io::Error::other)?;
        torres_text::replace(path, &text)
    }

    /// The pool whose motifs explain a mistake in an ordinary game.
    pub fn pool_for_mistakes(&self) -> &'static str {
        if self.pools().any(|pool| pool == TACTICS) { TACTICS } else { GAMES }
    }

    /// The pools that accepted its motifs, with repeats.
    pub fn pools(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().flat_map(|entry| entry.stored.rates.keys().map(String::as_str))
    }

    /// The motifs to use for a pool, each with its delta. If no motif was measured on the pool, all are used, each with
    /// its mean delta. A motif with no rates at all is used for every pool, with a tiny delta that ranks it last.
    pub fn serving(&self, pool: &str) -> Vec<(&Entry<S>, f64)> {
        let is_known = self.pools().any(|known| known == pool);
        let delta = |rates: &BTreeMap<String, Rates>| match rates.len() {
            0 => Some(1e-3),
            _ if is_known => rates.get(pool).map(|rates| rates.delta()),
            pools => Some(rates.values().map(|rates| rates.delta()).sum::<f64>() / pools as f64),
        };
        self.entries.iter().filter_map(|entry| Some((entry, delta(&entry.stored.rates)?))).collect()
    }
}
