//! Random positions of an ending, by difficulty.

use serde::Deserialize;
use shakmaty::{Chess, Color, EnPassantMode, Position};
use torres_oracle::{Detail, Oracle, Outcome, Patience, QUICK_MEN};
use torres_rules::{after, from_setup, material_lead, random_position, settled_lead};
use torres_tablebase::Material;

use super::Goal;
use crate::{
    coach::{Job, Knowledge, error::CoachError},
    engine::EngineError,
};

/// How many suitable positions are ranked, and how many are drawn at most to find them.
const SAMPLE: usize = 45;
const MOST_DRAWN: usize = 20_000;

/// A third of the sample.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

/// To win, the pupil has the ending's first side; to draw, its second. Either colour may come up.
///
/// # Errors
///
/// If the ending has no such position, its table cannot be had, or the job is stopped.
pub fn fresh(
    ending: &Material,
    goal: Goal,
    difficulty: Difficulty,
    knowledge: &Knowledge,
    rng: &mut fastrand::Rng,
    job: &Job<'_>,
) -> Result<Chess, CoachError> {
    let (oracle, patience) = (knowledge.oracle(ending.men()), Knowledge::patience(job, Detail::Results));
    let solved = oracle.tablebase().with_cancel(job.stop.clone()).solve_results(std::slice::from_ref(ending));
    job.reach(0.5)?;
    solved.map_err(EngineError::from)?;
    let mut sample = Vec::new();
    for _ in 0..MOST_DRAWN {
        let position = random_position(ending, Color::from_white(goal == Goal::Win), rng);
        sample.extend(hardness(&position, goal, oracle, &patience).map(|hardness| (hardness, position)));
        if sample.len() == SAMPLE {
            break;
        }
    }
    job.reach(1.0)?;
    sample.sort_by_key(|&(hardness, _)| hardness);
    let place = (difficulty as usize * sample.len() + rng.usize(..sample.len().max(1))) / 3;
    let (_, position) = sample.get(place).ok_or_else(|| CoachError::NoSuchPosition(ending.to_string()))?;
    let mirrored = from_setup(position.to_setup(EnPassantMode::Legal).into_mirrored());
    Ok(mirrored.filter(|_| rng.bool()).unwrap_or_else(|| position.clone()))
}

/// It grows with the share of moves that spoil the result, and with the length of the mate. `None` unless the position
/// is quiet, has the goal as its result and, in a draw, can be lost by more than hanging a man.
fn hardness(position: &Chess, goal: Goal, oracle: &Oracle, patience: &Patience) -> Option<usize> {
    let result = |position: &Chess| Some(Outcome::of(oracle.wdl(position, patience).ok()?, true));
    let (pupil, moves) = (position.turn(), position.legal_moves());
    let lead = material_lead(position.board(), pupil);
    let is_quiet = !position.is_check()
        && !moves.iter().any(|legal| legal.is_promotion())
        && settled_lead(position, pupil) == lead;
    if !is_quiet || position.is_game_over() || result(position)? != goal.outcome() {
        return None;
    }
    let spoils = |next: &Chess| result(next) != Some(-goal.outcome()) && settled_lead(next, pupil) >= lead;
    let errors = moves.iter().filter(|&&legal| spoils(&after(position, legal))).count();
    let has_distance = position.board().occupied().count() <= QUICK_MEN;
    let plies = if has_distance { oracle.dtm(position, patience).ok()?.plies().unwrap_or(0) } else { 0 };
    (goal == Goal::Win || errors > 0).then_some(100 * errors / moves.len() + 2 * plies as usize)
}
