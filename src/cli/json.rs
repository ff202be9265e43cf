//! The JSON shapes that several subcommands share.

use serde::Serialize;
use shakmaty::{Bitboard, Chess};
use torres_oracle::{Bounds, Obstacle, Source};
use torres_rules::{numbered_line, san, uci};
use torres_tablebase::{Dtm, Dtz, Wdl};

use crate::engine::Record;

pub fn square_names(squares: Bitboard) -> Vec<String> {
    squares.into_iter().map(|square| square.to_string()).collect()
}

/// Why a result is open.
pub fn obstacle_name(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Time => "time",
        Obstacle::Memory => "memory",
        Obstacle::Promotion => "promotion",
        Obstacle::Rules => "rules",
        Obstacle::Tables(_) => "tables",
        Obstacle::Files(_) => "syzygy",
    }
}

fn source_name(source: Source) -> &'static str {
    match source {
        Source::Rules => "rules",
        Source::Tables => "tables",
        Source::Syzygy => "syzygy",
        Source::Prover => "prover",
    }
}

/// The names are lichess's.
fn category(wdl: Wdl) -> &'static str {
    match wdl {
        Wdl::Win => "win",
        Wdl::CursedWin => "cursed-win",
        Wdl::Draw => "draw",
        Wdl::BlessedLoss => "blessed-loss",
        Wdl::Loss => "loss",
    }
}

#[derive(Serialize)]
pub struct BoundsJson {
    at_most: String,
    at_least: String,
}

impl From<Bounds> for BoundsJson {
    fn from(bounds: Bounds) -> Self {
        Self { at_most: bounds.at_most.to_string(), at_least: bounds.at_least.to_string() }
    }
}

#[derive(Serialize)]
pub struct RecordJson {
    san: String,
    uci: String,
    result: Option<String>,
    mate: Option<i32>,
    pub centipawns: Option<i32>,
    network: Option<f64>,
    category: Option<&'static str>,
    /// This and the next are in plies, and negative for the loser.
    dtm: Option<i32>,
    dtz: Option<i32>,
    #[serde(flatten)]
    bounds: Option<BoundsJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'static str>,
    line: String,
}

impl RecordJson {
    pub fn new(position: &Chess, record: &Record) -> Self {
        let proven = record.proven;
        let result = record.score.result();
        let signed = |plies: u32, wins: bool| if wins { plies as i32 } else { -(plies as i32) };
        Self {
            san: san(position, record.first()),
            uci: uci(record.first()),
            result: result.map(|outcome| outcome.to_string()),
            mate: record.score.mate(),
            centipawns: result.is_none().then(|| record.score.centipawns()),
            network: record.network.map(f64::from),
            category: proven.and_then(|proven| proven.wdl()).map(category),
            dtm: proven.and_then(|proven| proven.dtm).and_then(|dtm| Some(signed(dtm.plies()?, dtm > Dtm::Draw))),
            dtz: proven.and_then(|proven| proven.dtz).and_then(|dtz| Some(signed(dtz.plies()?, dtz > Dtz::Draw))),
            bounds: proven.map(|proven| proven.bounds.into()),
            source: proven.and_then(|proven| proven.source).map(source_name),
            line: numbered_line(position, &record.line),
        }
    }
}
