//! Grades an engine's answer to one entry of a suite.

use shakmaty::Move;
use torres_tablebase::Tablebase;

use crate::{
    engine::{Analyst, EngineError, Limits, Score, verdicts},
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
    let (chosen, name) = (answer.first(), san(&entry.position, answer.first()));
    let names = |moves: &[Move]| listed(moves.iter().map(|&legal| san(&entry.position, legal)), "or");
    let mut graded = Graded { played: Some(name.clone()), ..Graded::default() };
    if let Some(verdicts) = verdicts {
        let best = verdicts.iter().max_by_key(|(_, verdict)| *verdict).expect("the engine had a move");
        let (_, own) = verdicts.iter().find(|(legal, _)| *legal == chosen).expect("the engine's move is legal");
        let changed_result = own.result() != best.1.result();
        let wasted = best.1.mate().zip(own.mate()).filter(|_| !changed_result).map_or(0, |(a, b)| a.abs_diff(b));
        let cost = if changed_result {
            "changes the result".into()
        } else {
            format!("wastes {}", counted(wasted as usize, "move"))
        };
        let is_worse = Score::Proven(best.1).beats(Score::Proven(*own));
        graded.failure = is_worse.then(|| format!("{name} {own}, which {cost}; {} {}", names(&[best.0]), best.1));
        (graded.wasted, graded.changed_result) = (Some(wasted), Some(changed_result));
    } else if !entry.best.is_empty() && !entry.best.contains(&chosen) {
        graded.failure = Some(format!("played {name}, not {}", names(&entry.best)));
    } else if entry.avoid.contains(&chosen) {
        graded.failure = Some(format!("played {name}, a move to avoid"));
    } else if let Some(asked) = entry.mate {
        // Suites give the shortest mate known, so a shorter one passes.
        let is_found =
            answer.score.mate().is_some_and(|found| found.signum() == asked.signum() && found.abs() <= asked.abs());
        graded.failure =
            (!is_found).then(|| format!("said that {name} {}, not that it {}", answer.score, Score::Mate(asked)));
    }
    Ok(graded)
}
