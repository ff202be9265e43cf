//! Grades an engine's answer to one entry of a suite.

use shakmaty::{Chess, Move};
use torres_tablebase::{Tablebase, Verdict};

use crate::{
    engine::{Analyst, EngineError, Limits, Record, Score, verdicts},
    formats::epd::Entry,
    rules::{Game, counted, listed, san},
};

#[derive(Default, serde::Serialize)]
pub struct Graded {
    #[serde(rename = "move")]
    pub played: Option<String>,
    /// Why it failed, if it did.
    pub failure: Option<String>,
    /// By the table: how many moves later the mate comes, or for the loser, sooner.
    pub wasted: Option<u32>,
    /// By the table: whether the move gave away a win or a draw.
    pub changed_result: Option<bool>,
}

impl Graded {
    pub fn failed(cause: impl ToString) -> Self {
        Self { failure: Some(cause.to_string()), ..Self::default() }
    }
}

/// With `tables`, they decide; without, the entry does. An error means that the engine is of no more use.
pub fn grade(
    entry: &Entry,
    analyst: &mut Analyst,
    limits: &Limits,
    tables: Option<&Tablebase>,
) -> Result<Graded, EngineError> {
    let game = Game::new(entry.position.clone());
    let verdicts = match tables.map(|tables| verdicts(tables, &game)) {
        Some(Ok(verdicts)) => Some(verdicts),
        Some(Err(unjudged)) => return Ok(Graded::failed(unjudged)),
        None if entry.best.is_empty() && entry.avoid.is_empty() && entry.mate.is_none() => {
            return Ok(Graded::failed("there is no bm, am or dm to grade by; --optimal needs none"));
        }
        None => None,
    };
    analyst.new_game()?;
    let answer = match analyst.best(&game, limits) {
        Err(error @ (EngineError::BadMove { .. } | EngineError::GameOver(_))) => return Ok(Graded::failed(error)),
        answer => answer?,
    };
    let played = Some(san(&entry.position, answer.first()));
    Ok(match verdicts {
        Some(verdicts) => Graded { played, ..by_table(&entry.position, answer.first(), &verdicts) },
        None => Graded { played, failure: failure_by_entry(entry, &answer), ..Graded::default() },
    })
}

fn by_table(position: &Chess, chosen: Move, verdicts: &[(Move, Verdict)]) -> Graded {
    let &(best_move, best) = verdicts.iter().max_by_key(|(_, verdict)| *verdict).expect("the engine had a move");
    let &(_, own) = verdicts.iter().find(|(legal, _)| *legal == chosen).expect("the engine's move is legal");
    let changed_result = own.result() != best.result();
    let wasted = match (best.mate(), own.mate()) {
        (Some(best), Some(own)) if !changed_result => best.abs_diff(own),
        _ => 0,
    };
    let cost = if changed_result {
        "changes the result".into()
    } else {
        format!("wastes {}", counted(wasted as usize, "move"))
    };
    let is_worse = Score::Proven(best).beats(Score::Proven(own));
    let failure =
        is_worse.then(|| format!("{} {own}, which {cost}; {} {best}", san(position, chosen), san(position, best_move)));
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
    use super::*;
    use crate::{formats::epd, rules::parse_move};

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
