//! Choosing without a search: the network orders the moves, and what is proven of them selects.

use std::cmp::Reverse;

use shakmaty::Move;
use torres_oracle::{Answer, Oracle, ProvenMove};
use torres_rules::Game;
use torres_search::{in_centipawns, nnue::Evaluator};
use torres_tablebase::{Error, Wdl};

use super::{
    record::{Analysis, Record, Score},
    stubborn::{Resistance, resistance},
    task::Task,
};
use crate::network::{Krk, Opinion};

/// The answer's best moves, as many as the settings ask for, with their lines.
pub fn analyse(task: &Task<'_>, answer: &mut Answer) -> Result<Analysis, Error> {
    let mut variety = task.settings.variety.then(fastrand::Rng::new);
    let ranked = rank(task.game, task.oracle, &answer.moves, opinion(task).as_ref(), variety.as_mut());
    let mut analysis = Analysis::default();
    for record in ranked.iter().take(task.settings.lines) {
        analysis.records.push(with_line(record, answer)?);
    }
    if task.settings.wants_rival
        && let Some(record) = rival(&ranked)
    {
        analysis.rival = Some(with_line(record, answer)?);
    }
    analysis.table_hits = answer.hits();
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
    oracle: &Oracle,
    moves: &[ProvenMove],
    opinion: Option<&Opinion>,
    mut variety: Option<&mut fastrand::Rng>,
) -> Vec<Record> {
    let ordered = opinion.map_or(&[][..], |opinion| &opinion.moves);
    let place = |legal: Move| ordered.iter().position(|&(scored, _)| scored == legal);
    // Of two moves that mate equally soon, the one that resets the clock sooner is no better.
    let worth = |proven: &ProvenMove| {
        ProvenMove { dtz: if proven.dtm.is_some() { None } else { proven.dtz }, ..*proven }.rank()
    };
    let best = moves.iter().map(worth).max();
    let mut keyed = Vec::new();
    for proven in moves {
        let needs_guile = Some(worth(proven)) == best && proven.on_board.is_some() && proven.wdl() != Some(Wdl::Win);
        let mut resistance = if needs_guile { resistance(game, oracle, proven.legal) } else { Resistance::default() };
        let mut order = place(proven.legal);
        let network = order.map(|place| ordered[place].1);
        if let Some(rng) = &mut variety {
            resistance.errors *= rng.u32(70..=100);
            order = Some(rng.usize(..));
        }
        keyed.push(((Reverse((worth(proven), resistance)), order), Record { network, ..Record::from(*proven) }));
    }
    keyed.sort_by_key(|(key, _)| *key);
    keyed.into_iter().map(|(_, record)| record).collect()
}

fn with_line(record: &Record, answer: &mut Answer) -> Result<Record, Error> {
    Ok(Record { line: answer.line(record.first())?, is_line_proven: answer.is_complete(), ..*record })
}

/// The best move that is worse than the first or, if all are equal, the second.
fn rival(ranked: &[Record]) -> Option<&Record> {
    let best = ranked.first()?.score;
    ranked.iter().find(|record| best.beats(record.score)).or(ranked.get(1))
}

/// The move network's own order, with no table behind it and so with no claim of a mate.
pub fn unaided(task: &Task<'_>) -> Option<Analysis> {
    let score = Score::Centipawns(in_centipawns(Evaluator::widest().evaluate(task.game.position())));
    let mut analysis = Analysis::default();
    for (legal, network) in opinion(task)?.moves {
        if task.allowed.contains(&legal) && analysis.records.len() < task.settings.lines {
            analysis.records.push(Record { network: Some(network), ..Record::new(score, vec![legal]) });
        }
    }
    (!analysis.records.is_empty()).then(|| analysis.unsearched())
}
