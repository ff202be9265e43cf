//! Judges the moves of a game.

mod grade;
mod look;
mod passage;
mod remark;
mod summary;
mod team;

use std::ops::Range;

use shakmaty::{ByColor, Chess, Position};
use torres_oracle::{Bounds, Outcome};
use torres_rules::{Game, pgn::Ply};

pub use self::{
    grade::Grade,
    passage::{Passage, passages},
    remark::Remark,
    summary::{GameSummary, Habits},
    team::{Pending, Team},
};
use self::{
    grade::lost_chances,
    look::{Effort, Look},
    passage::Step,
};
use super::{Explainer, error::CoachError, job::Job};
use crate::engine::{Record, Score};

/// A move that changes the winning chances by this much, either way, has both its positions searched again.
const SUSPECT: f64 = 0.09;
/// If it then seems to lose this much, the search's error could decide whether it is a mistake, so it gets a third.
const CLOSE_CALL: Range<f64> = 0.18..0.32;
/// A win is at risk if the next capture or pawn move comes with the fifty-move clock at this many plies.
const LATE_CLOCK: u32 = 90;
/// The plies that a move must waste to be blamed for that.
const WASTED_PLIES: u32 = 4;

/// Which moves are marked.
#[derive(Clone, Copy)]
pub struct Scope {
    pub sides: ByColor<bool>,
    /// Whether the moves that the oracle leaves open are judged too.
    pub searches: bool,
    /// Whether a slower win and a quicker loss are marked, in the tables.
    pub marks_slower: bool,
}

pub struct Judged {
    pub ply: Ply,
    /// Before the move.
    pub position: Chess,
    /// The mover's score with the best move, and with the one played.
    pub best: Option<Score>,
    pub played: Option<Score>,
    /// The opponent's score after the move, unless the game ends there.
    pub reply: Option<Score>,
    pub remark: Option<Remark>,
}

/// The looks at a passage's positions, and at the one after it. A game that is over gets none.
struct Survey<'a> {
    passage: &'a [Step],
    games: Vec<Game>,
    looks: Vec<Option<Look>>,
}

impl<'a> Survey<'a> {
    /// It goes backwards, so that the search knows what each move led to.
    fn new(passage: &'a [Step], explainer: &mut Explainer, scope: Scope, job: &Job<'_>) -> Result<Self, CoachError> {
        let mut games = Vec::from_iter(passage.iter().map(|step| step.game.clone()));
        games.extend(passage.last().map(|step| step.game.after(step.ply.legal)));
        let mut looks = Vec::new();
        for game in games.iter().rev() {
            job.reach(0.0)?;
            let is_over = look::ending(game).is_some();
            looks.push(if is_over { None } else { Some(Look::first(game, explainer, scope.searches)?) });
        }
        looks.reverse();
        Ok(Self { passage, games, looks })
    }

    fn record(&self, index: usize) -> Option<&Record> {
        self.looks[index].as_ref()?.record.as_ref()
    }

    fn bounds(&self, index: usize) -> Bounds {
        self.looks[index].as_ref().map_or(Bounds::OPEN, |look| look.bounds)
    }

    /// The move that was played, with the best play after it.
    fn played(&self, index: usize) -> (Option<Record>, Bounds) {
        let Step { game, ply } = &self.passage[index];
        match look::ending(&game.after(ply.legal)) {
            Some((score, bounds)) => (Some(Record::new(score, vec![ply.legal])), bounds),
            None => (self.record(index + 1).map(|reply| reply.before(ply.legal)), -self.bounds(index + 1)),
        }
    }

    /// A position beside a suspect move that deserves a longer search, and how long.
    fn doubtful(&self, scope: Scope) -> Option<(usize, Effort)> {
        for effort in [Effort::Steady, Effort::Full] {
            for (index, step) in self.passage.iter().enumerate().rev() {
                let Some((best, played)) = self.record(index).zip(self.played(index).0) else { continue };
                let lost = lost_chances(best.score, played.score);
                let is_suspect = match effort {
                    Effort::Full => CLOSE_CALL.contains(&lost) && best.first() != step.ply.legal,
                    _ => lost.abs() >= SUSPECT || Grade::of(best.score, played.score).is_some(),
                };
                let is_short = |&at: &usize| self.looks[at].as_ref().is_some_and(|look| look.effort < effort);
                if let Some(at) = [index + 1, index].into_iter().find(is_short)
                    && is_suspect
                    && scope.sides[step.ply.mover]
                {
                    return Some((at, effort));
                }
            }
        }
        None
    }

    /// Where the fifty-move clock will stand at the next capture or pawn move, with best play.
    fn clock_at_zeroing(&self, index: usize) -> Option<u32> {
        Some(self.games[index].position().halfmoves() + self.record(index)?.proven?.dtz?.plies()?)
    }

    fn risks_fifty_moves(&self, index: usize) -> bool {
        let clocks = self.clock_at_zeroing(index).zip(self.clock_at_zeroing(index + 1));
        self.played(index).1.at_least == Outcome::Win
            && clocks.is_some_and(|(due, reached)| reached >= LATE_CLOCK.max(due + WASTED_PLIES))
    }

    fn remark(&self, index: usize, explainer: &mut Explainer, scope: Scope) -> Result<Option<Remark>, CoachError> {
        let Step { game, ply } = &self.passage[index];
        let (played, bounds) = self.played(index);
        let is_refuted = bounds.at_most < self.bounds(index).at_least;
        let records = self.record(index).zip(played).filter(|(best, _)| best.first() != ply.legal);
        let is_proven = self.bounds(index).exact().is_some() && bounds.exact().is_some();
        let is_slower = records.as_ref().is_some_and(|(best, played)| is_proven && best.score.beats(played.score));
        if is_refuted {
            return Remark::proven(game, ply.legal, Grade::Blunder, explainer).map(Some);
        } else if self.risks_fifty_moves(index) {
            return Ok(Some(Remark::proven(game, ply.legal, Grade::Inaccuracy, explainer)?.on_the_clock()));
        } else if is_slower && scope.marks_slower {
            return Remark::proven(game, ply.legal, Grade::Inaccuracy, explainer).map(Some);
        }
        let Some((best, played)) = records else { return Ok(None) };
        let Some(grade) = Grade::of(best.score, played.score) else { return Ok(None) };
        Remark::searched(game, best.clone(), played, grade, explainer)
    }
}

/// Judges the moves of a passage. One that Torres has reviewed before gets no remark.
fn review(passage: &[Step], explainer: &mut Explainer, scope: Scope, job: &Job<'_>) -> Result<Vec<Judged>, CoachError> {
    let is_wanted = |ply: &Ply| scope.sides[ply.mover] && !ply.is_annotated;
    explainer.begin(job);
    explainer.new_game(scope.searches)?;
    let mut survey = Survey::new(passage, explainer, scope, job)?;
    while let Some((index, effort)) = survey.doubtful(scope) {
        job.reach(0.3)?;
        if let Some(look) = &mut survey.looks[index] {
            look.search(&survey.games[index], explainer, effort)?;
        }
    }
    let mut judged = Vec::new();
    for (index, Step { game, ply }) in passage.iter().enumerate() {
        job.reach(0.8)?;
        let remark = if is_wanted(ply) { survey.remark(index, explainer, scope)? } else { None };
        let played = survey.played(index).0.map(|played| played.score);
        let next = game.after(ply.legal);
        let reply = match look::ending(&next) {
            Some(_) if next.position().is_checkmate() => None,
            Some((draw, _)) => Some(draw),
            None => survey.record(index + 1).map(|reply| reply.score),
        };
        let best =
            survey.record(index).and_then(|best| if best.first() == ply.legal { played } else { Some(best.score) });
        judged.push(Judged { ply: *ply, position: game.position().clone(), best, played, reply, remark });
    }
    job.reach(1.0)?;
    Ok(judged)
}
