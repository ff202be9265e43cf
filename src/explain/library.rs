//! A library of motifs, and its file.

use std::{collections::BTreeMap, io, path::Path};

use once_cell::sync::Lazy;
use serde::{Deserialize, Serialize};

use super::{
    error::ExplainError,
    motif::{Flaw, Motif, Source},
    pool::{GAMES, Rates, TACTICS, is_defence},
};
use crate::{formats, rules::excerpt};

const VERSION: u32 = 1;
const LARGEST_FILE_MIB: u64 = 8;
pub const MOST_MOTIFS: usize = 1000;

static KRK: Lazy<Library> = Lazy::new(|| embedded(include_str!("../../models/motifs-krk.toml")));
static ENDINGS: Lazy<Library> = Lazy::new(|| embedded(include_str!("../../models/motifs-endings.toml")));
static DEFENCES: Lazy<Library> = Lazy::new(|| embedded(include_str!("../../models/motifs-defences.toml")));
static GENERAL: Lazy<Library> = Lazy::new(|| embedded(include_str!("../../models/motifs-general.toml")));

fn embedded(text: &str) -> Library {
    Library::parse(text).expect("the tests open every embedded library")
}

#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is not a motif library: {0}")]
    Toml(String),
    #[error("the library has format version {0}, and this release reads version {VERSION}")]
    Version(u32),
    #[error("the library has {0} motifs, and the limit is {MOST_MOTIFS}")]
    TooMany(usize),
    #[error("the rates of the motif '{0}' are not between 0 and 1")]
    Rates(String),
    #[error(transparent)]
    Motif(#[from] ExplainError),
}

/// Two positions, with White as the player.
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
    /// By the pools that accepted it.
    #[serde(default)]
    pub rates: BTreeMap<String, Rates>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u32,
    #[serde(default)]
    rounds: u32,
    #[serde(default)]
    motif: Vec<Stored>,
}

/// The parser's own message would repeat the whole of the faulty line, however long.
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
pub struct Entry {
    pub stored: Stored,
    pub motif: Motif,
}

impl Entry {
    pub fn name(&self) -> &str {
        &self.stored.source.name
    }

    pub fn rejection(&self, cause: Flaw) -> ExplainError {
        ExplainError::Motif { name: self.name().into(), cause }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Library {
    /// How many rounds of discovery made it.
    pub rounds: u32,
    pub entries: Vec<Entry>,
}

impl Library {
    /// The embedded library for the pool with this name.
    pub fn embedded(pool: &str) -> &'static Self {
        match pool {
            GAMES | TACTICS => &GENERAL,
            "KRvK" => &KRK,
            _ if is_defence(pool) => &DEFENCES,
            _ => &ENDINGS,
        }
    }

    pub fn open(path: &Path) -> Result<Self, LibraryError> {
        Self::parse(&formats::read_text(path, LARGEST_FILE_MIB)?)
    }

    pub fn parse(text: &str) -> Result<Self, LibraryError> {
        let file: File = toml::from_str(text).map_err(|error| unreadable(text, &error))?;
        if file.version != VERSION {
            return Err(LibraryError::Version(file.version));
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
            let motif = stored.source.compile().map_err(|cause| ExplainError::Motif { name, cause })?;
            entries.push(Entry { stored, motif });
        }
        Ok(Self { rounds: file.rounds, entries })
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        let motif = self.entries.iter().map(|entry| entry.stored.clone()).collect();
        let text = toml::to_string(&File { version: VERSION, rounds: self.rounds, motif }).map_err(io::Error::other)?;
        formats::replace(path, &text)
    }

    /// The pool whose motifs explain a mistake in general chess.
    pub fn pool_for_mistakes(&self) -> &'static str {
        if self.entries.iter().any(|entry| entry.stored.rates.contains_key(TACTICS)) { TACTICS } else { GAMES }
    }

    pub fn has_defences(&self) -> bool {
        self.entries.iter().flat_map(|entry| entry.stored.rates.keys()).any(|pool| is_defence(pool))
    }

    /// The motifs that serve a pool, each with its delta. In a pool that none was measured on, all serve,
    /// with their mean delta. One that was never measured serves everywhere, after the others.
    pub fn serving(&self, pool: &str) -> Vec<(&Entry, f64)> {
        let is_known = self.entries.iter().any(|entry| entry.stored.rates.contains_key(pool));
        let delta = |rates: &BTreeMap<String, Rates>| match rates.len() {
            0 => Some(1e-3),
            _ if is_known => rates.get(pool).map(|rates| rates.delta()),
            pools => Some(rates.values().map(|rates| rates.delta()).sum::<f64>() / pools as f64),
        };
        self.entries.iter().filter_map(|entry| Some((entry, delta(&entry.stored.rates)?))).collect()
    }
}
