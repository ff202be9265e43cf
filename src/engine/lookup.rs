//! Follows the oracle through one `go`: takes what it has at hand, and has the rest solved in the background.

use std::time::Duration;

use torres_oracle::{Answer, Detail, Obstacle, Patience, Work};
use torres_tablebase::{Error, Metric};

use super::{
    background::{Background, Step},
    exact,
    forecast::Forecast,
    record::Analysis,
    spoiled::spoiled_sentence,
    task::Task,
};

pub const PROGRESS_EVERY: Duration = Duration::from_secs(1);
/// Start at most this many solves for each `go`.
const MOST_JOBS: u32 = 2;

pub struct Lookup<'a> {
    task: &'a Task<'a>,
    background: &'a mut Background,
    /// The background's count of changes at the last look.
    seen: Option<u32>,
    jobs: u32,
    said_at: Duration,
    said_trouble: Vec<Obstacle>,
    /// The oracle's latest answer, until it is taken.
    answer: Option<Answer>,
    /// What would improve it.
    next: Option<Work>,
    /// Set once an answer has every move and its line, so that no search is needed.
    complete: Option<Analysis>,
    /// Whether some move is known to keep the result.
    has_result: bool,
    /// Whether no solve will bring a better answer.
    is_done: bool,
}

impl<'a> Lookup<'a> {
    /// Takes the first look, and starts any solve that is needed.
    pub fn start(task: &'a Task<'a>, background: &'a mut Background) -> Self {
        let position = task.game.position();
        background.follow(position);
        let mut lookup = Self {
            task,
            background,
            seen: None,
            jobs: 0,
            said_at: Duration::ZERO,
            said_trouble: Vec::new(),
            answer: None,
            next: None,
            complete: None,
            has_result: false,
            is_done: false,
        };
        lookup.poll();
        let endings = task.oracle.endings_ahead(position);
        if !endings.is_empty() && !lookup.wants_proof() {
            lookup.background.start(task.oracle, position, vec![Step::Endings(endings)]);
        }
        lookup
    }

    pub fn is_complete(&self) -> bool {
        self.complete.is_some()
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Whether what is missing takes only a moment to solve.
    pub fn is_quick(&self) -> bool {
        self.next == Some(Work::QuickSolve)
    }

    pub fn wants_proof(&self) -> bool {
        self.next == Some(Work::Proof) && !self.task.settings.proof_time.is_zero()
    }

    /// The oracle's answer, if there has been a look since this was last called.
    pub fn take_answer(&mut self) -> Option<Answer> {
        self.answer.take()
    }

    pub fn into_complete(self) -> Option<Analysis> {
        self.complete
    }

    /// Polls until no better answer will come, thinking is stopped, or it has had `allowed` of our own time.
    pub fn wait(&mut self, allowed: Option<Duration>) {
        while !self.is_done && !self.task.signals.is_past(allowed) {
            self.background.wait(self.seen.unwrap_or(0));
            self.poll();
        }
    }

    /// Polls until the result is proven, unless the solve's pace shows that the clock cannot spare that long.
    pub fn wait_for_result(&mut self) {
        let &Task { budget, signals, .. } = self.task;
        let mut forecast = Forecast::default();
        while !self.is_done && !self.has_result && !signals.is_past(budget.map(|budget| budget.proof)) {
            self.background.wait(self.seen.unwrap_or(0));
            self.poll();
            let (Some(budget), Some(spent)) = (budget, signals.spent()) else { continue };
            let Some(done) = self.background.status().progress.map(|progress| progress.done) else { continue };
            if forecast.rules_out(done, spent, budget) {
                return;
            }
        }
    }

    /// Whether a solve for a later position is under way, which would hold up any that a proof asked for.
    pub fn is_solving_ahead(&self) -> bool {
        self.background.is_ahead_of(self.task.game.position()) && self.background.status().is_running
    }

    /// Ends such a solve.
    pub fn give_way_to_proof(&mut self) {
        if self.is_solving_ahead() {
            self.background.cancel();
        }
    }

    /// Reports whatever is new: an answer, progress or a failure.
    pub fn poll(&mut self) {
        self.pause_if_due();
        if self.is_done {
            return;
        }
        let status = self.background.status();
        let now = self.task.signals.elapsed();
        if let Some(progress) = &status.progress
            && now >= self.said_at + PROGRESS_EVERY
        {
            self.said_at = now;
            let goal = if progress.metric == Metric::Dtm { "mate distance" } else { "result" };
            self.task.say(&format!("solving for the {goal}: {:.0}%, at {}", 100.0 * progress.done, progress.ending));
        }
        if self.seen.replace(status.changes) == Some(status.changes) {
            return;
        }
        let own_failure = self.look().err();
        self.is_done = !self.wants_solve();
        if self.is_done && own_failure.is_none() {
            return;
        }
        if status.is_running && status.steps_done > 0 && self.jobs == 0 && !self.has_result {
            // A job for an earlier position has gone on to mate distances, and this position still lacks its result.
            self.background.cancel();
            self.seen = Some(0);
        } else if status.is_running && !self.is_done {
            return;
        }
        if let Some(failure) = own_failure.or(status.failure) {
            let fallback = if self.is_complete() { "there is no mate distance" } else { "the search plays on" };
            self.task.say(&format!("{failure}; {fallback}"));
            self.is_done = true;
        } else if self.jobs == MOST_JOBS {
            self.is_done = true;
        } else {
            self.start_job();
        }
    }

    /// A solve for a later position never competes with the search, and any other only if the settings let it.
    fn pause_if_due(&self) {
        let is_idle = !self.task.settings.solves_in_background && self.task.signals.is_pondering();
        self.background.pause(is_idle || self.background.is_ahead_of(self.task.game.position()));
    }

    fn wants_solve(&self) -> bool {
        match self.next {
            Some(Work::QuickSolve | Work::LongSolve) => true,
            Some(Work::SpareSolve) => self.task.limits.waits_for_tables(),
            Some(Work::Proof) | None => false,
        }
    }

    fn start_job(&mut self) {
        let game = self.task.game;
        let details: &[Detail] = if self.is_quick() { &[Detail::Mates] } else { &[Detail::Results, Detail::Mates] };
        let steps = details.iter().map(|&detail| Step::Game(Box::new(game.clone()), detail)).collect();
        self.jobs += 1;
        self.background.start(self.task.oracle, game.position(), steps);
        self.pause_if_due();
    }

    /// Asks what the oracle has at hand. It fails if the tables do.
    fn look(&mut self) -> Result<(), Error> {
        let task = self.task;
        let mut patience = Patience { stop: task.signals.token(task.table_time()), ..Patience::at_hand() };
        // On a clock, a mate distance is worth little: the time is better saved for the solves to come.
        if task.limits.move_time.is_none() {
            patience.mate_time = task.budget.map(|budget| budget.soft / 8);
        }
        let mut answer = task.oracle.ask_among(task.game, &task.allowed, &patience);
        let mut outcome = Ok(());
        if answer.is_complete() && (answer.next.is_none() || !self.is_complete()) {
            match exact::analyse(task, &mut answer) {
                Ok(analysis) => self.announce(analysis, answer.next.is_none()),
                Err(Error::NotSolved | Error::Cancelled) => {}
                Err(failure) => outcome = Err(failure),
            }
        }
        for trouble in std::mem::take(&mut answer.trouble) {
            if let Obstacle::Tables(failure) = trouble {
                outcome = Err(failure);
            } else if !self.said_trouble.contains(&trouble) {
                task.say(&trouble.to_string());
                self.said_trouble.push(trouble);
            }
        }
        self.has_result = self.is_complete() || !answer.is_complete() && answer.has_a_sure_move();
        self.next = answer.next;
        self.answer = Some(answer);
        outcome
    }

    fn announce(&mut self, mut analysis: Analysis, is_final: bool) {
        let best = analysis.records.first().and_then(|best| best.proven);
        if let Some(sentence) = best.as_ref().and_then(spoiled_sentence) {
            self.task.say(&format!("the best move {sentence}"));
        }
        self.task.reporter.show(&mut analysis);
        if !is_final && self.task.limits.waits_for_tables() {
            self.task.say("the result is proven, and the mate distance comes next");
        }
        self.complete = Some(analysis);
    }
}
