//! The chess libraries in the binary.

use once_cell::sync::Lazy;
use torres_motifs::pool::{GAMES, TACTICS};

use super::{motif::Scene, pool::is_defence};

pub type Library = torres_motifs::Library<Scene>;

static KRK: Lazy<Library> = Lazy::new(|| parsed(include_str!("../../models/motifs-krk.toml")));
static ENDINGS: Lazy<Library> = Lazy::new(|| parsed(include_str!("../../models/motifs-endings.toml")));
static DEFENCES: Lazy<Library> = Lazy::new(|| parsed(include_str!("../../models/motifs-defences.toml")));
static GENERAL: Lazy<Library> = Lazy::new(|| parsed(include_str!("../../models/motifs-general.toml")));

fn parsed(text: &str) -> Library {
    Library::parse(text).expect("the tests open every embedded library")
}

/// The library for the pool with this name.
pub fn embedded(pool: &str) -> &'static Library {
    match pool {
        GAMES | TACTICS => &GENERAL,
        "KRvK" => &KRK,
        _ if is_defence(pool) => &DEFENCES,
        _ => &ENDINGS,
    }
}
