//! Follows the tables through one `go`: takes what is solved, and has the rest solved in the background.

use std::time::Duration;

use shakmaty::{Move, Position};
use torres_tablebase::{Error, Metric, Tablebase, Wdl};

use super::{
    background::{Background, Step},
    exact,
    record::Analysis,
    task::{Report, Task},
};
use crate::endings::{QUICK_MEN, men, one_capture_from};

const PROGRESS_EVERY: Duration = Duration::from_secs(1);
/// One job can be for an earlier position, and its successor is for this one.
const MOST_JOBS: u32 = 2;

pub struct Lookup<'a> {
    task: &'a Task<'a>,
    tablebase: &'a Tablebase,
    background: &'a mut Background,
    may_solve: bool,
    /// The background's changes at the last look.
    seen: Option<u32>,
    jobs: u32,
    said_at: Duration,
    /// The best answer so far.
    found: Option<Analysis>,
    /// Whether no better answer will come.
    is_done: bool,
}

impl<'a> Lookup<'a> {
    pub fn new(task: &'a Task<'a>, tablebase: &'a Tablebase, background: &'a mut Background, may_solve: bool) -> Self {
        let position = task.game.position();
        background.follow(position);
        let is_done = !tablebase.covers(position);
        let endings = one_capture_from(position.board());
        if is_done && !endings.is_empty() && tablebase.options().max_men >= QUICK_MEN {
            background.start(tablebase, position, vec![Step::Endings(endings)]);
        }
        let said_at = Duration::ZERO;
        Self { task, tablebase, background, may_solve, seen: None, jobs: 0, said_at, found: None, is_done }
    }

    pub fn has_answer(&self) -> bool {
        self.found.is_some()
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub fn into_answer(self) -> Option<Analysis> {
        self.found
    }

    /// Polls until the last stage has come, thinking is stopped, or it has had `allowed` of our own time.
    pub fn wait(&mut self, allowed: Option<Duration>) {
        while !self.is_done && !self.task.signals.is_past(allowed) {
            self.background.wait(self.seen.unwrap_or(0));
            self.poll();
        }
    }

    /// Reports whatever is new: an answer, progress or a failure.
    pub fn poll(&mut self) {
        let Task { settings, signals, .. } = self.task;
        self.background.pause(!settings.solves_in_background && signals.is_pondering());
        if self.is_done {
            return;
        }
        let status = self.background.status();
        if let Some(progress) = status.progress.filter(|_| signals.elapsed() >= self.said_at + PROGRESS_EVERY) {
            self.said_at = signals.elapsed();
            let goal = if progress.metric == Metric::Dtm { "mate distance" } else { "result" };
            self.task.say(&format!("solving for the {goal}: {:.0}%, at {}", 100.0 * progress.done, progress.ending));
        }
        if self.seen.replace(status.changes) == Some(status.changes) {
            return;
        }
        let failure = self.look().err().or(status.failure);
        if status.is_running && status.steps_done > 0 && self.jobs == 0 && !self.has_answer() {
            // A job for an earlier position has gone on to mate distances, and this one still lacks its result.
            self.background.cancel();
            self.seen = Some(0);
        } else if self.is_done || status.is_running {
            return;
        }
        if let Some(failure) = &failure {
            let fallback = if self.has_answer() { "there is no mate distance" } else { "the search plays on" };
            self.task.say(&format!("{failure}; {fallback}"));
        }
        self.is_done = failure.is_some() || self.jobs == MOST_JOBS || !self.may_solve;
        if !self.is_done {
            self.jobs += 1;
            self.background.start(self.tablebase, self.task.game.position(), self.steps());
            self.background.pause(!settings.solves_in_background && signals.is_pondering());
        }
    }

    fn is_quick(&self) -> bool {
        men(self.task.game.position()) <= QUICK_MEN
    }

    fn steps(&self) -> Vec<Step> {
        let game = |metric| Step::Game(Box::new(self.task.game.clone()), metric);
        if self.is_quick() {
            return vec![game(Metric::Dtm)];
        }
        vec![game(Metric::Dtz), game(Metric::Dtm)]
    }

    fn announce(&self, analysis: &Analysis, metric: Metric) {
        let standing = analysis.records.first().and_then(|best| best.standing);
        if let Some(sentence) = standing.and_then(|standing| standing.spoiled_sentence()) {
            self.task.say(&format!("the best move {sentence}"));
        }
        (self.task.report)(Report::Analysis(analysis));
        if metric != Metric::Dtm && self.task.limits.waits_for_tables() {
            self.task.say("the result is proven, and the mate distance comes next");
        }
    }

    /// The allowed moves that keep the result, if the tables have results for them all but not yet distances.
    pub fn keeping_result(&self) -> Option<Vec<Move>> {
        let (solved, mut results) = (self.tablebase.solved_only(), Vec::new());
        for &legal in self.task.allowed {
            let next = self.task.game.after(legal);
            let is_drawn = next.is_drawn_by_rule(self.task.settings.fifty_move_rule);
            results.push(if is_drawn { Wdl::Draw } else { -solved.probe_wdl_after_zeroing(next.position()).ok()? });
        }
        let best = results.iter().max()?;
        Some(self.task.allowed.iter().zip(&results).filter(|(_, wdl)| *wdl == best).map(|(legal, _)| *legal).collect())
    }

    /// Takes the furthest stage that is solved.
    fn look(&mut self) -> Result<(), Error> {
        let tablebase = match men(self.task.game.position()) {
            // Three men take less time than starting a thread would save.
            ..=3 => self.tablebase.clone(),
            _ => self.tablebase.solved_only().with_cancel(self.task.signals.token(self.task.table_time())),
        };
        for metric in [Metric::Dtm, Metric::Dtz] {
            if metric == Metric::Dtz && (self.is_quick() || self.has_answer()) {
                break;
            }
            match exact::analyse(self.task, &tablebase, metric) {
                Ok(analysis) => {
                    self.announce(&analysis, metric);
                    (self.found, self.is_done) = (Some(analysis), metric == Metric::Dtm);
                    break;
                }
                Err(Error::NotSolved | Error::Cancelled) => {}
                Err(failure) => return Err(failure),
            }
        }
        Ok(())
    }
}
