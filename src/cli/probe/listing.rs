//! A position's moves as JSON.

use serde::Serialize;
use shakmaty::{Chess, Position};

use crate::{
    engine::{Record, RecordJson},
    prover::{Proof, ProvenMove, Shortfall},
    rules::fen,
};

#[derive(Serialize)]
pub struct Listing {
    fen: String,
    /// Of an EPD line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    over: Option<&'static str>,
    /// Why the prover left some moves open.
    #[serde(skip_serializing_if = "Option::is_none")]
    open: Option<Shortfall>,
    moves: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    record: RecordJson,
    best: bool,
}

pub fn ending(position: &Chess) -> Option<&'static str> {
    position.legal_moves().is_empty().then_some(if position.is_check() { "checkmate" } else { "stalemate" })
}

pub fn is_best(records: &[Record], record: &Record) -> bool {
    !records[0].score.beats(record.score)
}

pub fn is_proven_best(proof: &Proof, proven: &ProvenMove) -> bool {
    proven.bounds.at_least >= proof.bounds().at_most
}

impl Listing {
    pub fn probed(position: &Chess, records: &[Record]) -> Self {
        let entry = |record: &Record| Entry { record: record.json(position), best: is_best(records, record) };
        let moves = records.iter().map(entry).collect();
        Self { fen: fen(position), id: None, over: ending(position), open: None, moves }
    }

    pub fn proven(position: &Chess, proof: &Proof) -> Self {
        let mut moves = Vec::new();
        for proven in &proof.moves {
            let mut record = Record::proven(proven).json(position);
            record.centipawns = None;
            moves.push(Entry { record, best: is_proven_best(proof, proven) });
        }
        Self { fen: fen(position), id: None, over: ending(position), open: proof.shortfall, moves }
    }
}
