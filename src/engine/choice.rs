//! Shares one move's time among the solver, the prover and the search.

use std::{cell::RefCell, time::Duration};

use torres_oracle::Detail;
use torres_rules::{Game, men};
use torres_search::Search;
use torres_tablebase::MAX_MEN;

use super::{
    background::{Background, MOST_CAPTURES_AHEAD, Step},
    deepening::deepen,
    lookup::Lookup,
    proof,
    record::Analysis,
    task::Task,
};

/// An unlimited search runs this long, to have something to show, before it leaves the processor to a solve or a proof.
const FIRST_LOOK: Duration = Duration::from_millis(100);

pub fn choose(task: &Task<'_>, search: &mut Search, background: &mut Background) -> Analysis {
    let waits = task.limits.waits_for_tables();
    let has_looked = || task.signals.elapsed() > FIRST_LOOK;
    let mut lookup = Lookup::start(task, background);
    if lookup.is_quick() {
        lookup.wait(task.table_time());
    } else if !waits && (task.budget.is_some() || task.limits.waits_for_result) {
        lookup.wait_for_result();
    }
    let mut answer = lookup.take_answer();
    if lookup.wants_proof() {
        lookup.give_way_to_proof();
        if waits {
            deepen(task, search, answer.as_ref(), &has_looked);
        }
        return deepen(task, search, Some(&proof::prove(task)), &|| false);
    }
    let lookup = RefCell::new(lookup);
    let is_overtaken = || {
        let mut lookup = lookup.borrow_mut();
        lookup.poll();
        lookup.is_complete()
    };
    let mut searched = Analysis::default();
    if waits && !lookup.borrow().is_done() {
        if !lookup.borrow().is_complete() {
            searched = deepen(task, search, answer.as_ref(), &|| is_overtaken() || has_looked());
        }
        lookup.borrow_mut().wait(None);
        answer = lookup.borrow_mut().take_answer().or(answer);
    }
    if !lookup.borrow().is_complete() && (searched.records.is_empty() || !task.signals.is_stopped()) {
        searched = deepen(task, search, answer.as_ref(), &is_overtaken);
    }
    lookup.into_inner().into_complete().unwrap_or(searched)
}

/// In a game with a clock, spends the opponent's time on the ending that the main lines lead to.
pub fn solve_ahead(task: &Task<'_>, analysis: &Analysis, background: &mut Background) {
    let position = task.game.position();
    let is_near = (MAX_MEN + 1..=MAX_MEN + MOST_CAPTURES_AHEAD).contains(&men(position));
    let has_clock = task.limits.clock.iter().any(Option::is_some);
    if is_near
        && has_clock
        && task.settings.solves_in_background
        && let Some(ending) =
            analysis.records.iter().find_map(|record| task.oracle.first_unsolved(position, &record.line))
    {
        let step = Step::Game(Box::new(Game::new(ending.clone())), Detail::Results);
        background.start(task.oracle, &ending, vec![step]);
    }
}
