//! The engine: asks its tables, the Syzygy files and the search, in that order.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use shakmaty::{Chess, Position, Square};
use torres_tablebase::{Error, MAX_MEN, Metric, Tablebase};

use super::{
    background::Background,
    deepening, exact,
    limits::{Limits, Signals},
    lookup::Lookup,
    proof,
    record::{Analysis, Record},
    settings::Settings,
    syzygy::Ranking,
    task::{Report, Task},
};
use crate::{
    endings::{QUICK_MEN, men},
    prover::{Bounds, Effort, Outcome, Proof, Prover, Shortfall},
    rules::{Game, is_pawn_ending},
    search::Search,
};

pub const DEFAULT_HASH_MIB: usize = 16;
/// How long the search runs before it leaves the processor to a solve that it will wait for.
const FIRST_LOOK: Duration = Duration::from_millis(100);

pub struct Engine {
    pub settings: Settings,
    pub tablebase: Tablebase,
    pub search: Search,
    pub prover: Prover,
    background: Background,
}

impl Engine {
    pub fn new(tablebase: Tablebase) -> Self {
        let search = Search::new(DEFAULT_HASH_MIB);
        Self {
            settings: Settings::default(),
            tablebase,
            search,
            prover: Prover::default(),
            background: Background::default(),
        }
    }

    /// Forgets what the search and the prover have found.
    pub fn new_game(&mut self) {
        self.search.clear();
        proof::forget(&mut self.prover);
    }

    /// Whether this is a pawn ending for the prover, as neither the tables nor the Syzygy files have it.
    pub fn proves(&self, position: &Chess) -> bool {
        let has_files = self.settings.syzygy.as_ref().is_some_and(|files| files.covers(position));
        is_pawn_ending(position) && !self.tablebase.covers(position) && !has_files
    }

    /// Does `work` on a task that has no clock, and that nobody can stop.
    fn unhurried<T>(
        &self,
        game: &Game,
        limits: &Limits,
        report: &dyn Fn(Report<'_>),
        work: impl FnOnce(&Task<'_>) -> T,
    ) -> T {
        let (allowed, signals) = (&limits.allowed(game.position()), &Signals::new(false));
        work(&Task { game, allowed, settings: &self.settings, limits, signals, budget: None, proof: None, report })
    }

    /// The tablebase, under the rules that the user chose.
    fn tables(&self) -> Tablebase {
        self.tablebase.with_fifty_move_rule(self.settings.fifty_move_rule)
    }

    /// Tries for a proof of every move of a pawn ending, with nobody watching.
    pub fn prove(&self, game: &Game) -> Proof {
        let is_patient = self.settings.patient_men == MAX_MEN;
        self.unhurried(game, &Limits::default(), &|_| (), |task| {
            proof::prove(task, &self.tablebase, &self.prover, is_patient)
        })
    }

    /// For White, the results of positions that have the same men and fresh clocks. A proof ends by the deadline.
    pub fn results(&self, positions: &[Chess], deadline: Instant) -> Result<(Vec<Bounds>, Option<Shortfall>), Error> {
        if positions.first().is_some_and(|position| self.proves(position)) {
            let is_late = &|| Instant::now() >= deadline;
            let mut effort = Effort::new(u64::MAX, proof::memory_mib(&self.tablebase), is_late);
            effort.has_skirmishes = positions.len() <= 2 * Square::ALL.len();
            return Ok(self.prover.prove_all(positions, &self.tablebase, &effort));
        }
        let mut results = Vec::new();
        for position in positions {
            let files = self.settings.syzygy.as_ref().filter(|_| !self.tablebase.covers(position));
            let outcome = match files.and_then(|files| files.result(position, true)) {
                Some(sign) => [Outcome::Loss, Outcome::Draw, Outcome::Win][(sign + 1) as usize],
                None => self.tablebase.probe_wdl_after_zeroing(position)?.into(),
            };
            results.push(position.turn().fold_wb(outcome, -outcome).into());
        }
        Ok((results, None))
    }

    /// Ends any solve in the background. What it has finished is kept.
    pub fn stop_solving(&mut self) {
        self.background.cancel();
    }

    /// Ends a solve in the background, unless this position needs it.
    pub fn follow(&mut self, position: &Chess) {
        self.background.follow(position);
    }

    /// Whether [`Engine::analyse`] solves this position's table, whatever its limits.
    pub fn waits_for(&self, position: &Chess) -> bool {
        men(position) <= self.settings.patient_men && self.tablebase.covers(position)
    }

    /// Thinks with nobody watching.
    pub fn analyse(&mut self, game: &Game, limits: &Limits) -> Result<Analysis, Error> {
        if !self.waits_for(game.position()) || self.settings.network_plays {
            return Ok(self.think(game, limits, &Signals::new(false), &|_| ()));
        }
        self.background.cancel();
        self.unhurried(game, limits, &|_| (), |task| exact::analyse(task, &self.tables(), Metric::Dtm))
    }

    /// The moves as the tables rank them or, beyond the tables, as the Syzygy files do. It never searches.
    /// With [`Metric::Dtm`] they have both distances.
    pub fn probe(&self, game: &Game, metric: Metric, report: &dyn Fn(Report<'_>)) -> Result<Vec<Record>, Error> {
        self.unhurried(game, &Limits::default(), report, |task| {
            if !self.tablebase.covers(game.position())
                && let Some(ranking) = Ranking::of(task)
            {
                return Ok(ranking.merged(Vec::new()));
            }
            let tablebase = self.tables();
            exact::with_dtz(exact::analyse(task, &tablebase, metric)?.records, &tablebase, game)
        })
    }

    /// The same in far less time, with no lines, no network and no order among equal moves.
    pub fn probe_briefly(
        &self,
        game: &Game,
        metric: Metric,
        report: &dyn Fn(Report<'_>),
    ) -> Result<Vec<Record>, Error> {
        if !self.tablebase.covers(game.position()) {
            return self.probe(game, metric, report);
        }
        let tablebase = self.tables();
        let records = tablebase.probe_game(game, metric)?.moves().iter().map(|&probed| probed.into()).collect();
        if metric == Metric::Dtz { Ok(records) } else { exact::with_dtz(records, &tablebase, game) }
    }

    /// Returns the final analysis. `report` sees each one on the way, the final one included.
    pub fn think(&mut self, game: &Game, limits: &Limits, signals: &Signals, report: &dyn Fn(Report<'_>)) -> Analysis {
        let proves = self.proves(game.position()) && !self.settings.proof_time.is_zero();
        let tablebase = self.tables();
        let Self { settings, search, prover, background, .. } = self;
        let mut allowed = limits.allowed(game.position());
        if settings.variety {
            fastrand::shuffle(&mut allowed);
        }
        if allowed.is_empty() {
            return Analysis::default();
        }
        let budget = limits.budget(game.position().turn(), settings.move_overhead);
        let task = Task { game, allowed: &allowed, settings, limits, signals, budget, proof: None, report };
        if settings.network_plays
            && let Some(analysis) = exact::unaided(&task)
        {
            report(Report::Analysis(&analysis));
            return analysis;
        }
        if settings.strength.is_some() {
            background.cancel();
            return deepening::deepen(&task, None, search, None, &|| false);
        }
        let analysis = if proves {
            background.follow(game.position());
            if limits.waits_for_tables() {
                deepening::deepen(&task, Some(&tablebase), search, None, &|| signals.elapsed() > FIRST_LOOK);
            }
            let proof = proof::prove(&task, &tablebase, prover, limits.waits_for_tables());
            proof::announce(&task, &proof);
            deepening::deepen(&Task { proof: Some(&proof), ..task }, Some(&tablebase), search, None, &|| false)
        } else {
            // A five-man solve may need the whole memory budget.
            if men(game.position()) > QUICK_MEN && tablebase.covers(game.position()) {
                proof::forget(prover);
            }
            choose(&task, &tablebase, search, background)
        };
        background.pause(!settings.solves_in_background);
        analysis
    }
}

fn choose(task: &Task<'_>, tablebase: &Tablebase, search: &mut Search, background: &mut Background) -> Analysis {
    let position = task.game.position();
    let (is_quick, waits) = (men(position) <= QUICK_MEN, task.limits.waits_for_tables());
    let has_files = || task.settings.syzygy.as_ref().is_some_and(|files| files.covers(position));
    let mut lookup = Lookup::new(task, tablebase, background, is_quick || waits || !has_files());
    lookup.poll();
    if is_quick {
        lookup.wait(task.table_time());
    }
    let (mut searched, lookup) = (Analysis::default(), RefCell::new(lookup));
    let ranking = if lookup.borrow().has_answer() { None } else { Ranking::of(task) };
    // With several lines the user wants to see the other moves too.
    let keeps =
        ranking.is_none() && task.settings.lines == 1 && tablebase.covers(position) && !lookup.borrow().has_answer();
    let keeping = keeps.then(|| lookup.borrow().keeping_result()).flatten();
    let task = &Task { allowed: keeping.as_deref().unwrap_or(task.allowed), ..*task };
    let is_overtaken = || {
        let mut lookup = lookup.borrow_mut();
        lookup.poll();
        lookup.has_answer()
    };
    if waits && !lookup.borrow().is_done() {
        if !lookup.borrow().has_answer() {
            let has_looked = || is_overtaken() || task.signals.elapsed() > FIRST_LOOK;
            searched = deepening::deepen(task, Some(tablebase), search, ranking.as_ref(), &has_looked);
        }
        lookup.borrow_mut().wait(None);
    }
    if !lookup.borrow().has_answer() && (searched.records.is_empty() || !task.signals.is_stopped()) {
        searched = deepening::deepen(task, Some(tablebase), search, ranking.as_ref(), &is_overtaken);
    }
    lookup.into_inner().into_answer().unwrap_or(searched)
}
