//! Choosing in a table ending: the network orders the moves, and the table selects.

use std::cmp::Reverse;

use shakmaty::{Chess, Move};

use super::{
    record::{Record, Score},
    stubborn::{Trouble, trouble},
};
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

/// The `allowed` moves, best first. Equally fast wins stay in the network's order, and other ties go
/// to the most stubborn move. With `variety`, chance has a say in both.
pub fn rank(
    judge: &mut Judge<'_>,
    allowed: &[Move],
    opinion: Option<&Opinion>,
    mut variety: Option<&mut fastrand::Rng>,
) -> Vec<Ranked> {
    let ordered = opinion.map_or(&[][..], |opinion| &opinion.moves);
    let place = |legal: Move| ordered.iter().position(|&(scored, _)| scored == legal);
    let mut ranked: Vec<Ranked> = judge
        .verdicts()
        .into_iter()
        .filter(|(legal, _)| allowed.contains(legal))
        .map(|(legal, verdict)| Ranked { legal, verdict, network: place(legal).map(|place| ordered[place].1) })
        .collect();
    let best = ranked.iter().map(|entry| entry.verdict).max();
    ranked.sort_by_cached_key(|&Ranked { legal, verdict, .. }| {
        let needs_guile = Some(verdict) == best && verdict.result() <= 0;
        let mut trouble = if needs_guile { trouble(judge.game(), judge.shelf(), legal) } else { Trouble::default() };
        let mut place = place(legal);
        if let Some(rng) = &mut variety {
            (trouble.errors, place) = (trouble.errors * rng.u32(70..=100), Some(rng.usize(..)));
        }
        // Where the clock makes a draw of everything, the distance still says which move tries hardest.
        (Reverse((verdict, judge.distance_after(legal), trouble)), place)
    });
    ranked
}

pub fn record(judge: &mut Judge<'_>, Ranked { legal, verdict, network }: Ranked) -> Record {
    Record { score: Score::Proven(verdict), network, line: judge.line(legal, verdict) }
}

/// The best move that is worse than the first or, if all are equal, the second.
pub fn rival(ranked: &[Ranked]) -> Option<Ranked> {
    let best = Score::Proven(ranked.first()?.verdict);
    ranked.iter().find(|entry| best.beats(Score::Proven(entry.verdict))).or(ranked.get(1)).copied()
}

/// The move network's own order, with no table behind it and so with no claim of a mate.
pub fn unaided(position: &Chess, allowed: &[Move], opinion: &Opinion) -> Vec<Record> {
    let score = Score::Centipawns(crate::search::evaluate(position));
    let moves = opinion.moves.iter().filter(|(legal, _)| allowed.contains(legal));
    moves.map(|&(legal, network)| Record { score, network: Some(network), line: vec![legal] }).collect()
}
