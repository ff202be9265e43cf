//! One request to think.

use std::time::Duration;

use shakmaty::{Move, Position};
use torres_oracle::Oracle;
use torres_rules::Game;

use super::{
    limits::{Budget, Limits, Signals},
    report::Reporter,
    settings::Settings,
};

pub struct Task<'a> {
    pub game: &'a Game,
    /// The moves to choose among.
    pub allowed: Vec<Move>,
    pub oracle: &'a Oracle,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    pub signals: &'a Signals,
    pub budget: Option<Budget>,
    pub reporter: Reporter<'a>,
}

impl<'a> Task<'a> {
    pub fn new(
        game: &'a Game,
        oracle: &'a Oracle,
        settings: &'a Settings,
        limits: &'a Limits,
        signals: &'a Signals,
        reporter: Reporter<'a>,
    ) -> Self {
        let mut allowed = limits.allowed(game.position());
        if settings.variety {
            fastrand::shuffle(&mut allowed);
        }
        let budget = limits.budget(game.position().turn(), settings.move_overhead);
        Self { game, allowed, oracle, settings, limits, signals, budget, reporter }
    }

    pub fn say(&self, message: &str) {
        self.reporter.say(message);
    }

    /// From now on, the tables may take two thirds of what the move has left, which leaves a third to the search.
    pub fn table_time(&self) -> Option<Duration> {
        let spent = self.signals.spent().unwrap_or_default();
        self.budget.map(|budget| spent + budget.after(spent).hard.saturating_sub(spent) * 2 / 3)
    }
}
