//! Choosing in a table ending: the network orders the moves, and the table selects.

use std::cmp::Reverse;

use shakmaty::Move;
use torres_tablebase::{Error, Metric, Probe, ProbedMove, Tablebase, Verdict, Wdl};

use super::{
    record::{Analysis, Record, Score},
    stubborn::{Resistance, resistance},
    task::Task,
};
use crate::{
    network::{Krk, Opinion},
    nnue::Evaluator,
    rules::Game,
    search::in_centipawns,
};

/// A move with its verdict, before any line is worked out.
#[derive(Clone, Copy)]
pub struct Ranked {
    pub probed: ProbedMove,
    pub network: Option<f32>,
}

pub fn analyse(task: &Task<'_>, tablebase: &Tablebase, metric: Metric) -> Result<Analysis, Error> {
    let mut probe = tablebase.probe_game(task.game, metric)?;
    let mut moves = probe.moves().to_vec();
    moves.retain(|probed| task.allowed.contains(&probed.legal));
    let mut variety = task.settings.variety.then(fastrand::Rng::new);
    let ranked = rank(task.game, &tablebase.solved_only(), &moves, opinion(task).as_ref(), variety.as_mut());
    let mut analysis = Analysis::default();
    for &entry in ranked.iter().take(task.settings.lines) {
        analysis.records.push(record(&mut probe, entry)?);
    }
    if let Some(entry) = rival(&ranked).filter(|_| task.settings.wants_rival) {
        analysis.rival = Some(record(&mut probe, entry)?);
    }
    analysis.table_hits = probe.hits();
    Ok(analysis.unsearched())
}

fn opinion(task: &Task<'_>) -> Option<Opinion> {
    let position = task.game.position();
    Krk::of(position)?;
    let opinion = task.settings.network().opinion(position)?;
    opinion.inspect_err(|error| task.say(&format!("the table chose alone, for the model failed: {error}"))).ok()
}

/// The moves, best first. Equally fast wins stay in the network's order, and other ties go to the most stubborn
/// move. With `variety`, chance has a say in both.
pub fn rank(
    game: &Game,
    solved: &Tablebase,
    moves: &[ProbedMove],
    opinion: Option<&Opinion>,
    mut variety: Option<&mut fastrand::Rng>,
) -> Vec<Ranked> {
    let ordered = opinion.map_or(&[][..], |opinion| &opinion.moves);
    let place = |legal: Move| ordered.iter().position(|&(scored, _)| scored == legal);
    // Where the clock makes a draw of everything, the distance still says which move tries hardest.
    let worth = |probed: &ProbedMove| (probed.verdict, probed.wdl, probed.dtm, probed.dtz);
    let best = moves.iter().map(worth).max();
    let mut keyed = Vec::new();
    for &probed in moves {
        let needs_guile = Some(worth(&probed)) == best && probed.wdl != Wdl::Win;
        let mut resistance = if needs_guile { resistance(game, solved, probed.legal) } else { Resistance::default() };
        let mut order = place(probed.legal);
        let network = order.map(|place| ordered[place].1);
        if let Some(rng) = &mut variety {
            (resistance.errors, order) = (resistance.errors * rng.u32(70..=100), Some(rng.usize(..)));
        }
        keyed.push(((Reverse((worth(&probed), resistance)), order), Ranked { probed, network }));
    }
    keyed.sort_by_key(|(key, _)| *key);
    keyed.into_iter().map(|(_, ranked)| ranked).collect()
}

impl From<ProbedMove> for Record {
    fn from(probed: ProbedMove) -> Self {
        Self { standing: Some(probed.into()), ..Self::new(Score::Proven(probed.verdict), vec![probed.legal]) }
    }
}

fn record(probe: &mut Probe, Ranked { probed, network }: Ranked) -> Result<Record, Error> {
    Ok(Record { network, line: probe.line(probed)?, ..probed.into() })
}

/// Adds the distances to zeroing.
pub fn with_dtz(mut records: Vec<Record>, tablebase: &Tablebase, game: &Game) -> Result<Vec<Record>, Error> {
    let by_zeroing = tablebase.probe_game(game, Metric::Dtz)?;
    for record in &mut records {
        let probed = by_zeroing.moves().iter().find(|probed| probed.legal == record.first());
        if let Some((standing, probed)) = record.standing.as_mut().zip(probed) {
            standing.dtz = probed.dtz;
        }
    }
    Ok(records)
}

/// The best move that is worse than the first or, if all are equal, the second.
fn rival(ranked: &[Ranked]) -> Option<Ranked> {
    let score = |entry: &Ranked| Score::Proven(entry.probed.verdict);
    let best = score(ranked.first()?);
    ranked.iter().find(|entry| best.beats(score(entry))).or(ranked.get(1)).copied()
}

/// The move network's own order, with no table behind it and so with no claim of a mate.
pub fn unaided(task: &Task<'_>) -> Option<Analysis> {
    let score = Score::Centipawns(in_centipawns(Evaluator::new().evaluate(task.game.position())));
    let mut analysis = Analysis::default();
    for (legal, network) in opinion(task)?.moves {
        if task.allowed.contains(&legal) && analysis.records.len() < task.settings.lines {
            analysis.records.push(Record { network: Some(network), ..Record::new(score, vec![legal]) });
        }
    }
    (!analysis.records.is_empty()).then(|| analysis.unsearched())
}

/// Every legal move with its verdict. It waits for the tables.
pub fn verdicts(tablebase: &Tablebase, game: &Game) -> Result<Vec<(Move, Verdict)>, Error> {
    Ok(tablebase.probe_game(game, Metric::Dtm)?.moves().iter().map(|probed| (probed.legal, probed.verdict)).collect())
}
