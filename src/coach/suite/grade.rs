//! Grades an engine's answer to one entry of a suite.

use shakmaty::{Chess, Move};
use torres_oracle::{Answer, DEFAULT_PROOF_TIME, Oracle, Patience, ProvenMove, Wait};
use torres_rules::{Game, epd::Entry, san};
use torres_text::{counted, listed};

use crate::engine::{Analyst, EngineError, Limits, Record, Score};

#[derive(Default)]
pub struct Graded {
    pub played: Option<String>,
    /// Why it failed, if it did.
    pub failure: Option<String>,
    /// By the oracle: how many moves later the mate comes, or for the loser, sooner.
    pub wasted: Option<u32>,
    /// By the oracle: whether the move gave away a win or a draw.
    pub changed_result: Option<bool>,
}

impl Graded {
    pub fn failed(cause: impl ToString) -> Self {
        Self { failure: Some(cause.to_string()), ..Self::default() }
    }
}

fn patience() -> Patience {
    Patience { proof_time: DEFAULT_PROOF_TIME, thoroughness: 0, ..Patience::for_tables(Wait::Fully) }
}

/// With an `oracle`, what is proven decides; without, the entry does.
///
/// # Errors
///
/// If the engine is of no more use.
pub fn grade(
    entry: &Entry,
    analyst: &mut dyn Analyst,
    limits: &Limits,
    oracle: Option<&Oracle>,
) -> Result<Graded, EngineError> {
    let game = Game::new(entry.position.clone());
    let truth = oracle.map(|oracle| oracle.ask(&game, &patience()));
    match &truth {
        Some(Answer { source: None, open: Some(cause), .. }) => return Ok(Graded::failed(cause)),
        None if entry.best.is_empty() && entry.avoid.is_empty() && entry.mate.is_none() => {
            return Ok(Graded::failed("there is no bm, am or dm to grade by; --optimal needs none"));
        }
        _ => {}
    }
    analyst.new_game()?;
    let answer = match analyst.best(&game, limits) {
        Err(error @ (EngineError::BadMove { .. } | EngineError::GameOver(_))) => return Ok(Graded::failed(error)),
        answer => answer?,
    };
    let played = Some(san(&entry.position, answer.first()));
    Ok(match oracle.zip(truth) {
        Some((oracle, truth)) => Graded { played, ..by_oracle(oracle, &game, &truth, answer.first()) },
        None => Graded { played, failure: failure_by_entry(entry, &answer), ..Graded::default() },
    })
}

/// The move with what is proven of it.
fn described(position: &Chess, proven: &ProvenMove) -> String {
    let name = san(position, proven.legal);
    proven.verdict.map_or_else(|| format!("{name} is {}", proven.bounds), |verdict| format!("{name} {verdict}"))
}

fn by_oracle(oracle: &Oracle, game: &Game, truth: &Answer, chosen: Move) -> Graded {
    let position = game.position();
    let best = truth.moves.iter().max_by_key(|proven| (proven.bounds.at_least, proven.verdict));
    let best = best.expect("the engine had a move");
    let mut own = *truth.of(chosen).expect("the engine's move is legal");
    let mut open = truth.open.clone();
    if own.verdict.is_none() {
        let answer = oracle.ask_among(game, &[chosen], &patience());
        own = answer.moves[0];
        open = answer.open.or(open);
    }
    let changed_result = own.bounds.at_most < truth.bounds.at_least;
    if let Some(cause) = open
        && !changed_result
        && own.bounds.at_least < truth.bounds.at_most
    {
        return Graded::failed(format!("it is not proven that {} keeps the result, as {cause}", san(position, chosen)));
    }
    let mate = |proven: &ProvenMove| proven.verdict?.mate();
    let wasted = match (mate(best), mate(&own)) {
        (Some(best), Some(own)) if !changed_result => best.abs_diff(own),
        _ => 0,
    };
    let cost = if changed_result {
        "changes the result".into()
    } else {
        format!("wastes {}", counted(wasted as usize, "move"))
    };
    let failure = (changed_result || wasted > 0)
        .then(|| format!("{}, which {cost}; {}", described(position, &own), described(position, best)));
    Graded { played: None, failure, wasted: Some(wasted), changed_result: Some(changed_result) }
}

fn failure_by_entry(entry: &Entry, answer: &Record) -> Option<String> {
    let (chosen, score) = (answer.first(), answer.score);
    let name = san(&entry.position, chosen);
    if !entry.best.is_empty() && !entry.best.contains(&chosen) {
        let best = listed(entry.best.iter().map(|&legal| san(&entry.position, legal)), "or");
        return Some(format!("played {name}, not {best}"));
    } else if entry.avoid.contains(&chosen) {
        return Some(format!("played {name}, a move to avoid"));
    }
    match (entry.mate?, score.mate()) {
        // `dm 0` marks a draw.
        (0, None) => None,
        (0, Some(_)) => Some(format!("said that {name} {score}, not that there is no mate")),
        // Suites give the shortest mate known, so a shorter one passes.
        (asked, Some(found)) if found.signum() == asked.signum() && found.abs() <= asked.abs() => None,
        (asked, _) => Some(format!("said that {name} {score}, not that it {}", Score::Mate(asked))),
    }
}

#[cfg(test)]
mod tests {
    use torres_rules::{epd, parse_move};
    use torres_tablebase::Verdict;

    use super::*;

    #[test]
    fn a_mate_passes_if_it_is_the_same_sides_and_no_longer_and_zero_asks_for_none() {
        let (_, entry) = epd::entries(&b"k7/8/8/8/8/8/P7/K7 w - - bm a3;"[..], shakmaty::CastlingMode::Standard)
            .next()
            .unwrap()
            .unwrap();
        let mut entry = entry.unwrap();
        let line = vec![parse_move(&entry.position, "a3").unwrap()];
        let scores =
            [Score::Centipawns(90), Score::Proven(Verdict::Draw), Score::Mate(2), Score::Mate(4), Score::Mate(-2)];
        for (asked, passes) in [
            (0, [true, true, false, false, false]),
            (3, [false, false, true, false, false]),
            (-2, [false, false, false, false, true]),
        ] {
            entry.mate = Some(asked);
            let answers = scores.map(|score| Record::new(score, line.clone()));
            assert_eq!(answers.map(|answer| failure_by_entry(&entry, &answer).is_none()), passes, "dm {asked}");
        }
    }
}
