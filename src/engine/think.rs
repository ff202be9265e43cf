//! The engine: its settings, and what it keeps from move to move.

use std::time::Duration;

use shakmaty::{Chess, Move};
use torres_oracle::{Answer, Obstacle, Oracle, Patience, Wait};
use torres_rules::Game;
use torres_search::Search;
use torres_tablebase::{Error, Options};

use super::{
    analyst::{Analyst, EngineError, require_a_move},
    background::Background,
    choice::{choose, solve_ahead},
    deepening::deepen,
    exact,
    limits::{Limits, Signals},
    record::{Analysis, Record},
    report::{Report, Reporter},
    settings::Settings,
    task::Task,
};

pub const DEFAULT_HASH_MIB: usize = 16;

pub struct Engine {
    settings: Settings,
    oracle: Oracle,
    search: Search,
    background: Background,
}

impl Engine {
    pub fn new(oracle: Oracle) -> Self {
        Self::with_settings(oracle, Settings::default())
    }

    pub fn with_settings(oracle: Oracle, settings: Settings) -> Self {
        Self { settings, oracle, search: Search::new(DEFAULT_HASH_MIB), background: Background::default() }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings, and drops whatever the old ones have left that would now be wrong.
    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) {
        let old = self.settings.clone();
        change(&mut self.settings);
        // At a limited strength, the hash table holds evaluations with their errors.
        if self.settings.strength != old.strength {
            self.search.clear();
        }
        if self.settings.solves_in_background != old.solves_in_background {
            self.stop_solving();
        }
    }

    pub fn oracle(&self) -> &Oracle {
        &self.oracle
    }

    /// For other rules, or other Syzygy files.
    pub fn set_oracle(&mut self, oracle: Oracle) {
        self.oracle = oracle;
        self.search.clear();
    }

    /// A solve under other options starts again, and may then succeed where it had failed.
    pub fn configure_tables(&mut self, change: impl FnOnce(&mut Options)) {
        let old = self.oracle.tablebase().options();
        let mut options = old.clone();
        change(&mut options);
        if options != old {
            self.stop_solving();
            self.oracle.tablebase().set_options(options);
        }
    }

    /// Returns the size that the system has granted, which may be smaller.
    pub fn resize_hash(&mut self, mebibytes: usize) -> usize {
        self.search.resize(mebibytes);
        self.search.hash_mib()
    }

    /// Forgets what the search and the prover have found.
    pub fn forget(&mut self) {
        self.search.clear();
        // Freeing the proofs takes too long for a running clock.
        if let Some(proofs) = self.oracle.take_proofs() {
            drop(std::thread::Builder::new().spawn(move || drop(proofs)));
        }
    }

    /// Ends any solve in the background. What it has finished is kept.
    pub fn stop_solving(&mut self) {
        self.background.cancel();
    }

    /// Ends a solve in the background, unless this position needs it.
    pub fn follow(&mut self, position: &Chess) {
        self.background.follow(position);
    }

    /// Returns the final analysis. `report` sees each one on the way, the final one included.
    pub fn think(&mut self, game: &Game, limits: &Limits, signals: &Signals, report: &dyn Fn(Report<'_>)) -> Analysis {
        let Self { settings, oracle, search, background } = self;
        let task = Task::new(game, oracle, settings, limits, signals, Reporter::new(report));
        if task.allowed.is_empty() {
            return Analysis::default();
        }
        if settings.network_plays
            && let Some(mut analysis) = exact::unaided(&task)
        {
            task.reporter.show(&mut analysis);
            return analysis;
        }
        if settings.strength.is_some() {
            background.cancel();
            return deepen(&task, search, None, &|| false);
        }
        let mut analysis = choose(&task, search, background);
        task.reporter.finish(&mut analysis);
        solve_ahead(&task, &analysis, background);
        background.pause(!settings.solves_in_background);
        analysis
    }

    /// Thinks with nobody watching. First it waits for the tables that [`Settings::wait`] allows, whatever its limits.
    ///
    /// # Errors
    ///
    /// If those tables fail, and no other source has the position.
    pub fn analyse(&mut self, game: &Game, limits: &Limits) -> Result<Analysis, Error> {
        if !self.settings.network_plays {
            self.follow(game.position());
            let patience = Patience { stop: limits.stop.clone(), ..Patience::for_tables(self.settings.wait) };
            let mut answer = self.oracle.ask_among(game, &limits.allowed(game.position()), &patience);
            if answer.is_complete() && answer.next.is_none() {
                match self.list(game, &mut answer) {
                    Err(Error::NotSolved | Error::Cancelled) => {}
                    outcome => return outcome,
                }
            } else if let (None, Some(Obstacle::Tables(failure))) = (answer.source, answer.trouble.first()) {
                return Err(failure.clone());
            }
        }
        Ok(self.think(game, limits, &Signals::until(&limits.stop), &|_| ()))
    }

    /// The search's best `count` moves, with no long solve and no proof. The game must have a legal move.
    pub fn estimate(&mut self, game: &Game, limits: &Limits, count: usize) -> Vec<Record> {
        let settings = Settings { lines: count, proof_time: Duration::ZERO, ..self.settings.clone() };
        let signals = Signals::until(&limits.stop);
        let task = Task::new(game, &self.oracle, &settings, limits, &signals, Reporter::new(&|_| ()));
        let patience = Patience { stop: limits.stop.clone(), ..Patience::for_tables(Wait::Briefly) };
        let answer = self.oracle.ask_among(game, &task.allowed, &patience);
        deepen(&task, &mut self.search, Some(&answer), &|| false).records
    }

    /// The answer's moves in the order in which the engine prefers them, with their lines. It never searches.
    ///
    /// # Errors
    ///
    /// If a line leads into a table that cannot be had.
    pub fn list(&self, game: &Game, answer: &mut Answer) -> Result<Analysis, Error> {
        let limits = Limits::default();
        let signals = Signals::new(false);
        let task = Task::new(game, &self.oracle, &self.settings, &limits, &signals, Reporter::new(&|_| ()));
        exact::analyse(&task, answer)
    }
}

impl Analyst for Engine {
    fn name(&self) -> &str {
        "Torres"
    }

    fn new_game(&mut self) -> Result<(), EngineError> {
        self.forget();
        Ok(())
    }

    fn lines(&mut self, game: &Game, limits: &Limits, count: usize) -> Result<Vec<Record>, EngineError> {
        require_a_move(game)?;
        self.settings.lines = count;
        Ok(self.analyse(game, limits)?.records)
    }

    fn record(&mut self, game: &Game, limits: &Limits, legal: Move) -> Result<Record, EngineError> {
        self.best(game, &Limits { moves: vec![legal], ..limits.clone() })
    }
}
