//! Shares one move's time among the solver, the prover and the search.

use std::{cell::RefCell, time::Duration};

use torres_oracle::{Detail, Outcome, Source};
use torres_rules::{Game, men};
use torres_search::Search;
use torres_tablebase::MAX_MEN;

use super::{
    background::{Background, MOST_CAPTURES_AHEAD, Step},
    deepening::deepen,
    limits::Limits,
    lookup::Lookup,
    proof::{prove_and_search, prove_beside_search},
    record::{Analysis, Record},
    report::Reporter,
    task::Task,
};

/// An unlimited search runs this long, to have something to show, before it leaves the processor to a solve.
const FIRST_LOOK: Duration = Duration::from_millis(100);
/// The limits of the search for a mate in a win that is proven without one.
const MATE_DEPTH: u32 = 8;
const MATE_NODES: u64 = 20_000;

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
    if lookup.wants_proof() && waits {
        lookup.give_way_to_proof();
        return prove_beside_search(task, search, answer.as_ref());
    } else if lookup.wants_proof() {
        return prove_and_search(task, search, !lookup.is_solving_ahead());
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
    match lookup.into_inner().into_complete() {
        Some(proven) => with_short_mate(task, search, proven),
        None => searched,
    }
}

/// The quickest way to a capture or pawn move may pass over a mate in a few moves, so a short search looks for one.
fn with_short_mate(task: &Task<'_>, search: &mut Search, mut proven: Analysis) -> Analysis {
    let lacks_mate = |best: &Record| best.score.result() == Some(Outcome::Win) && best.score.mate().is_none();
    if !proven.records.first().is_some_and(lacks_mate) {
        return proven;
    }
    let limits = Limits { depth: Some(MATE_DEPTH), nodes: Some(MATE_NODES), ..task.limits.clone() };
    let quiet = Task::new(task.game, task.oracle, task.settings, &limits, task.signals, Reporter::new(&|_| ()));
    let found = deepen(&quiet, search, None, &|| false).records.into_iter().next();
    if let Some(mating) = found.filter(|record| record.score.mate().is_some_and(|moves| moves > 0)) {
        proven.rival.take_if(|rival| rival.first() == mating.first());
        proven.records.retain(|record| record.first() != mating.first());
        proven.records.insert(0, mating);
        proven.records.truncate(task.settings.lines);
        task.reporter.show(&mut proven);
    }
    proven
}

/// In a game with a clock, spends the opponent's time on the ending that the main lines lead to.
pub fn solve_ahead(task: &Task<'_>, analysis: &Analysis, background: &mut Background) {
    let position = task.game.position();
    let is_near = (MAX_MEN + 1..=MAX_MEN + MOST_CAPTURES_AHEAD).contains(&men(position));
    let has_clock = task.limits.clock.iter().any(Option::is_some);
    // A proof guides on into the ending, and a solve would take its memory.
    let is_proven = analysis.records.first().is_some_and(|best| {
        best.proven.is_some_and(|proven| proven.source == Some(Source::Prover) && proven.verdict.is_some())
    });
    if is_near
        && !is_proven
        && has_clock
        && task.settings.solves_in_background
        && let Some(ending) =
            analysis.records.iter().find_map(|record| task.oracle.first_unsolved(position, &record.line))
    {
        let step = Step::Game(Box::new(Game::new(ending.clone())), Detail::Results);
        background.start(task.oracle, &ending, vec![step]);
    }
}
