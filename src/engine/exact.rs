//! Choosing in a table ending: the network orders the moves, and the table selects.

use std::cmp::Reverse;

use shakmaty::{Chess, Move};

use super::record::{Record, Score};
use crate::{
    network::Opinion,
    table::{Judge, Verdict},
};

/// A move with its verdict, before any line is worked out.
#[derive(Clone, Copy)]
pub struct Ranked {
    pub legal: Move,
    pub verdict: Verdict,
    pub network: Option<f32>,
}

/// The `allowed` moves, best first. Equally good ones stay in the network's order.
pub fn rank(judge: &mut Judge<'_>, allowed: &[Move], opinion: Option<&Opinion>) -> Vec<Ranked> {
    let ordered = opinion.map_or(&[][..], |opinion| &opinion.moves);
    let place = |legal: Move| ordered.iter().position(|&(scored, _)| scored == legal);
    let mut ranked: Vec<Ranked> = judge
        .verdicts()
        .into_iter()
        .filter(|(legal, _)| allowed.contains(legal))
        .map(|(legal, verdict)| Ranked { legal, verdict, network: place(legal).map(|place| ordered[place].1) })
        .collect();
    // Where the clock makes a draw of everything, the distance still says which move tries hardest.
    ranked
        .sort_by_cached_key(|entry| (Reverse((entry.verdict, judge.distance_after(entry.legal))), place(entry.legal)));
    ranked
}

pub fn record(judge: &mut Judge<'_>, Ranked { legal, verdict, network }: Ranked) -> Record {
    Record { score: Score::Proven(verdict), network, line: judge.line(legal, verdict) }
}

/// The move network's own order, with no table behind it and so with no claim of a mate.
pub fn unaided(position: &Chess, allowed: &[Move], opinion: &Opinion) -> Vec<Record> {
    let score = Score::Centipawns(crate::search::evaluate(position));
    let moves = opinion.moves.iter().filter(|(legal, _)| allowed.contains(legal));
    moves.map(|&(legal, network)| Record { score, network: Some(network), line: vec![legal] }).collect()
}
