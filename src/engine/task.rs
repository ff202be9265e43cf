//! One request to think, and what comes back on the way.

use std::time::Duration;

use shakmaty::Move;

use super::{
    limits::{Budget, Limits, Signals},
    record::Analysis,
    settings::Settings,
};
use crate::{prover::Proof, rules::Game};

pub enum Report<'a> {
    /// The best moves so far.
    Analysis(&'a Analysis),
    /// Progress or trouble that the user should hear of.
    Message(&'a str),
}

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    /// The moves to choose among; at least one.
    pub allowed: &'a [Move],
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    pub signals: &'a Signals,
    pub budget: Option<Budget>,
    /// What is proven of a pawn ending beyond the tables.
    pub proof: Option<&'a Proof>,
    pub report: &'a dyn Fn(Report<'_>),
}

impl Task<'_> {
    pub fn say(&self, message: &str) {
        (self.report)(Report::Message(message));
    }

    /// The tables may take the time that the move would have had; searching takes the rest.
    pub fn table_time(&self) -> Option<Duration> {
        self.budget.map(|budget| budget.hard * 2 / 3)
    }
}
