//! Choosing in a pawn ending beyond the tables: the prover rules moves out, and the search picks among the rest.

use std::{cmp::Reverse, time::Instant};

use shakmaty::Move;
use torres_tablebase::{MAX_MEN, Tablebase, Verdict, Wdl};

use super::{
    record::{Record, Score},
    standing::Standing,
    task::Task,
};
use crate::prover::{Effort, Outcome, Proof, ProvenMove, Prover};

/// In about microseconds: the most work for a search to a depth or a node count,
const COUNTED_WORK: u64 = 300_000;
/// and what the other moves get once the best is known, where the user waits and where not.
const THOROUGH_WORK: u64 = 1_500_000;
const HASTY_WORK: u64 = 30_000;
/// In centipawns: what the search must see in an open move, to give up a proven draw for it.
const WORTH_THE_RISK: i32 = 300;
/// Where the tables are capped below five men, the user wants a small footprint.
const SMALL_MEMORY_MIB: usize = 128;

pub fn memory_mib(tablebase: &Tablebase) -> usize {
    let options = tablebase.options();
    options.memory_mib.min(if options.max_men < MAX_MEN { SMALL_MEMORY_MIB } else { usize::MAX })
}

/// It solves tables of five men only if it `is_patient`.
pub fn prove(task: &Task<'_>, tablebase: &Tablebase, prover: &Prover, is_patient: bool) -> Proof {
    let &Task { game, allowed, settings, limits, signals, .. } = task;
    let (deadline, own_time) = (Instant::now() + settings.proof_time, task.budget.map(|budget| budget.soft / 3));
    let must_stop = &|| signals.is_past(own_time) || Instant::now() >= deadline;
    let cancel = signals.token(own_time);
    let is_counted = limits.depth.is_some() || limits.nodes.is_some();
    let mut effort = Effort::new(if is_counted { COUNTED_WORK } else { u64::MAX }, memory_mib(tablebase), must_stop);
    if is_patient && tablebase.options().max_men == MAX_MEN {
        cancel.cancel_at(deadline);
        effort.allow_five_men(tablebase, cancel.clone());
    }
    let thoroughness = if limits.waits_for_tables() { THOROUGH_WORK } else { HASTY_WORK };
    prover.prove(game, allowed, &tablebase.with_cancel(cancel), settings.fifty_move_rule, &effort, thoroughness)
}

/// Frees the prover's memory, which takes too long for a running clock.
pub fn forget(prover: &mut Prover) {
    if !prover.is_empty() {
        let old = std::mem::take(prover);
        drop(std::thread::Builder::new().spawn(move || drop(old)));
    }
}

pub fn announce(task: &Task<'_>, proof: &Proof) {
    match (proof.bounds().exact(), proof.shortfall) {
        (Some(outcome), _) => task.say(&format!("the pawn ending is a proven {outcome}")),
        (None, Some(cause)) if task.limits.waits_for_tables() => {
            task.say(&format!("the pawn ending is {}, as {cause}; the search plays on", proof.bounds()));
        }
        _ => {}
    }
}

/// The moves to search: the candidates, and as many of the next best as fill the lines.
pub fn choices(proof: &Proof, lines: usize) -> Vec<Move> {
    let mut moves = proof.candidates();
    for proven in &proof.moves {
        if moves.len() < lines && !moves.contains(&proven.legal) {
            moves.push(proven.legal);
        }
    }
    moves
}

/// The moves that are proven not to lose, if there are some, and the search's choice risks a loss for no clear win.
pub fn safer_than(proof: &Proof, choice: &Record) -> Option<Vec<Move>> {
    let safe = proof.moves.iter().filter(|proven| proven.bounds.at_least >= Outcome::Draw);
    let safe: Vec<Move> = safe.map(|proven| proven.legal).collect();
    let is_rash = !safe.contains(&choice.first()) && choice.score.centipawns() < WORTH_THE_RISK;
    (is_rash && !safe.is_empty()).then_some(safe)
}

/// The searched lines, with what is proven of them. A mate that the search has found stands.
pub fn merged(proof: &Proof, mut records: Vec<Record>) -> Vec<Record> {
    for record in &mut records {
        let Some(proven) = proof.moves.iter().find(|proven| proven.legal == record.first()) else { continue };
        let known = Record::proven(proven);
        (record.bounds, record.standing) = (known.bounds, known.standing);
        record.score = match (record.score, known.score) {
            (Score::Centipawns(_), Score::Proven(_)) => known.score,
            (Score::Centipawns(value), _) if proven.bounds.at_least == Outcome::Draw => Score::Centipawns(value.max(0)),
            (Score::Centipawns(value), _) if proven.bounds.at_most == Outcome::Draw => Score::Centipawns(value.min(0)),
            (searched, _) => searched,
        };
    }
    let candidates = proof.candidates();
    let is_lost = |record: &Record| record.score.result() == Some(Outcome::Loss);
    records.sort_by_key(|record| {
        (
            !candidates.contains(&record.first()),
            Reverse(if is_lost(record) { i32::MIN } else { record.score.centipawns() }),
        )
    });
    records
}

impl Record {
    /// A move whose result is not exact has a level score.
    pub fn proven(&ProvenMove { legal, bounds, plies }: &ProvenMove) -> Self {
        let known = bounds.exact().map(|outcome| match outcome {
            Outcome::Win => (Verdict::Wins(plies), Wdl::Win),
            Outcome::Draw => (Verdict::Draw, Wdl::Draw),
            Outcome::Loss => (Verdict::Loses(plies), Wdl::Loss),
        });
        let score = known.map_or(Score::Centipawns(0), |(verdict, _)| Score::Proven(verdict));
        let standing = known.map(|(_, wdl)| Standing { wdl, dtm: None, dtz: None });
        Self { bounds: Some(bounds), standing, ..Self::new(score, vec![legal]) }
    }
}
