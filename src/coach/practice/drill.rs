//! A game against Torres, in which the pupil must keep a proven result.

use shakmaty::{Chess, Move, Position};
use torres_oracle::Outcome;
use torres_rules::{Game, after, settled_lead};

use super::{Goal, opponent::reply};
use crate::coach::{Job, Knowledge, error::CoachError};

/// In centipawns. Where nothing is proven, a search that finds the first has found a win. One that finds no more than
/// the second has found a draw. In between, the pupil gets the benefit of the doubt.
const SURE_WIN: i32 = 400;
const LEVEL: i32 = 60;
/// In points. With this lead after a promotion, the search is asked before any long solve.
const OVERWHELMING: i32 = 7;

/// The pupil has the side that moves first.
pub struct Drill {
    pub game: Game,
    pub goal: Goal,
}

pub enum Turn {
    /// The move changes the result to this. It has not been played.
    Mistake { result: Outcome, is_proven: bool, refutation: Option<Move> },
    /// The move and any reply have been played.
    Kept { is_proven: bool, end: Option<&'static str> },
}

impl Drill {
    /// Where the side to move is lost, Torres takes that side and moves first.
    ///
    /// # Errors
    ///
    /// If the game is over, or its result cannot be proven.
    pub fn from(
        position: Chess,
        knowledge: &Knowledge,
        rng: &mut fastrand::Rng,
        job: &Job<'_>,
    ) -> Result<Self, CoachError> {
        let game = Game::new(position);
        if game.is_over(true) {
            return Err(CoachError::GameOver);
        }
        let (answer, oracle) = knowledge.result(&game, job)?;
        match answer.bounds.exact() {
            Some(Outcome::Win) => Ok(Self { game, goal: Goal::Win }),
            Some(Outcome::Draw) => Ok(Self { game, goal: Goal::Draw }),
            Some(Outcome::Loss) => {
                let position = after(game.position(), reply(&game, &answer, oracle, rng, job));
                Ok(Self { game: Game::new(position), goal: Goal::Win })
            }
            None => Err(CoachError::NoGoal),
        }
    }

    /// Judges the pupil's move, and answers it.
    ///
    /// # Errors
    ///
    /// If the job is stopped.
    pub fn play(
        &mut self,
        legal: Move,
        knowledge: &Knowledge,
        rng: &mut fastrand::Rng,
        job: &Job<'_>,
    ) -> Result<Turn, CoachError> {
        let next = self.game.after(legal);
        let (result, is_proven, answer) = if next.is_over(true) || next.position().is_game_over() {
            (if next.position().is_checkmate() { Outcome::Win } else { Outcome::Draw }, true, None)
        } else {
            self.judge(&next, knowledge, rng, job)?
        };
        if result < self.goal.outcome() {
            return Ok(Turn::Mistake { result, is_proven, refutation: answer });
        }
        self.game = next;
        let mut end = self.goal.reached(&self.game);
        if let Some(answer) = answer.filter(|_| end.is_none()) {
            self.game.play(answer);
            end = self.goal.reached(&self.game);
        }
        Ok(Turn::Kept { is_proven, end })
    }

    /// The pupil's result with Torres to move, whether that is proven, and Torres's move.
    fn judge(
        &self,
        next: &Game,
        knowledge: &Knowledge,
        rng: &mut fastrand::Rng,
        job: &Job<'_>,
    ) -> Result<(Outcome, bool, Option<Move>), CoachError> {
        let pupil = self.game.start().turn();
        let estimate = || {
            let mut explainer = knowledge.explainer(next.position(), false);
            explainer.begin(job);
            explainer.quickly(|explainer| explainer.estimate(next, &[]))
        };
        let has_promoted = next.moves().last().is_some_and(|legal| legal.is_promotion());
        if has_promoted
            && knowledge.is_long_solve(next.position())
            && settled_lead(next.position(), pupil) >= OVERWHELMING
        {
            let record = estimate()?;
            if record.score.centipawns() <= -2 * SURE_WIN {
                return Ok((Outcome::Win, false, Some(record.first())));
            }
        }
        let (answer, oracle) = knowledge.result(next, job)?;
        let bounds = -answer.bounds;
        if bounds.at_least >= self.goal.outcome() || bounds.at_most < self.goal.outcome() {
            return Ok((
                bounds.at_least.max(bounds.at_most.min(self.goal.outcome())),
                true,
                Some(reply(next, &answer, oracle, rng, job)),
            ));
        }
        let record = estimate()?;
        let result = match -record.score.centipawns() {
            value if value <= -SURE_WIN => Outcome::Loss,
            ..=LEVEL => Outcome::Draw,
            _ => Outcome::Win,
        };
        Ok((result, false, Some(record.first())))
    }
}
