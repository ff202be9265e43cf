//! Chooses a move: the network orders, the table selects, and search is the fallback.

mod exact;
mod limits;
mod record;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

pub use limits::{Limits, Signals};
pub use record::{Analysis, Record, Score};
use shakmaty::{Move, Position};

use crate::{
    network::{Kind, Krk, Network},
    rules::Game,
    search::{self, HashTable, Iteration, MAX_DEPTH, Request},
    table::{Judge, Material, Tables},
};

pub const DEFAULT_HASH_MIB: usize = 16;

#[derive(Clone)]
pub struct Settings {
    /// How many moves get a score and a line.
    pub lines: usize,
    pub move_overhead: Duration,
    pub fifty_move_rule: bool,
    /// Which embedded network orders the moves.
    pub network: Kind,
    /// The user's model, which takes its place.
    pub own_network: Option<Arc<Network>>,
    /// Whether the move network plays KRK without the table.
    pub network_plays: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lines: 1,
            move_overhead: Duration::from_millis(20),
            fifty_move_rule: true,
            network: Kind::Sigmoid,
            own_network: None,
            network_plays: false,
        }
    }
}

impl Settings {
    /// The network in use. Only a move network can play alone.
    pub fn network(&self) -> Arc<Network> {
        let own = self.own_network.clone().filter(|own| !self.network_plays || own.kind == Kind::Policy);
        own.unwrap_or_else(|| Network::embedded(if self.network_plays { Kind::Policy } else { self.network }))
    }
}

pub struct Engine {
    pub settings: Settings,
    pub tables: Tables,
    pub hash: HashTable,
}

/// One call of [`Engine::think`].
struct Task<'a> {
    game: &'a Game,
    allowed: &'a [Move],
    limits: &'a Limits,
    signals: &'a Signals,
    budget: Option<limits::Budget>,
}

impl Engine {
    pub fn new(tables: Tables) -> Self {
        Self { settings: Settings::default(), tables, hash: HashTable::new(DEFAULT_HASH_MIB) }
    }

    /// Thinks to the end of its limits, with nobody watching.
    pub fn analyse(&mut self, game: &Game, limits: &Limits) -> Analysis {
        self.think(game, limits, &Signals::new(false), &mut |_| ())
    }

    /// Returns the final analysis. `report` sees each one on the way, the final one included.
    pub fn think(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        report: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let position = game.position();
        let legal = position.legal_moves();
        let allowed = if limits.moves.is_empty() { &legal[..] } else { &limits.moves };
        if allowed.is_empty() {
            return Analysis::default();
        }
        let budget = limits.budget(position.turn(), self.settings.move_overhead);
        let task = Task { game, allowed, limits, signals, budget };
        if let Some(analysis) = self.look_up(&task) {
            report(&analysis);
            return analysis;
        }
        Material::one_capture_from(position.board()).iter().for_each(|ending| self.tables.prepare(ending));
        self.search(&task, report)
    }

    fn look_up(&mut self, &Task { game, allowed, signals, budget, .. }: &Task<'_>) -> Option<Analysis> {
        let position = game.position();
        let mut analysis = Analysis::default();
        let opinion = Krk::of(position).and_then(|_| {
            let failed =
                |error: &_| analysis.warning = Some(format!("the table chose alone, for the model failed: {error}"));
            self.settings.network().opinion(position)?.inspect_err(failed).ok()
        });
        if let Some(opinion) = opinion.as_ref().filter(|_| self.settings.network_plays) {
            analysis.records = exact::unaided(position, allowed, opinion);
            analysis.records.truncate(self.settings.lines);
        } else {
            // Waiting for a table may take the time that the move would have had; searching takes the rest.
            let give_up = || signals.is_past(budget.map(|budget| budget.hard * 2 / 3));
            let mut judge = Judge::new(game, &self.tables, self.settings.fifty_move_rule, &give_up).ok()?;
            let ranked = exact::rank(&mut judge, allowed, opinion.as_ref());
            let shown = ranked.into_iter().take(self.settings.lines);
            analysis.records = shown.map(|entry| exact::record(&mut judge, entry)).collect();
            analysis.table_hits = judge.probes();
        }
        analysis.depth = analysis.records.first()?.line.len();
        analysis.deepest = analysis.depth;
        analysis.nodes = analysis.table_hits.max(1);
        Some(analysis)
    }

    fn search(&mut self, task: &Task<'_>, report: &mut dyn FnMut(&Analysis)) -> Analysis {
        let &Task { game, allowed, limits, signals, budget } = task;
        // Pruning can hide a mate until well past its own depth.
        let mate_depth = limits.mate.map(|moves| moves.saturating_mul(3).saturating_add(8));
        let request = Request {
            game,
            moves: allowed,
            lines: self.settings.lines,
            depth: limits.depth.or(mate_depth).unwrap_or(MAX_DEPTH),
            nodes: limits.nodes.unwrap_or(u64::MAX),
            fifty_move_rule: self.settings.fifty_move_rule,
            shelf: &self.tables.shelf(),
            must_stop: &|| signals.is_past(budget.map(|budget| budget.hard)),
        };
        let mut latest = Analysis::default();
        search::search(&request, &mut self.hash, &mut |Iteration { depth, deepest, nodes, table_hits, lines }| {
            let records = lines.into_iter().map(Record::from).collect();
            latest = Analysis { records, depth: depth as usize, deepest, nodes, table_hits, warning: None };
            report(&latest);
            let mate = latest.records[0].score.mate();
            let has_mate_asked_for =
                mate.zip(limits.mate).is_some_and(|(found, asked)| found > 0 && found as u32 <= asked);
            let is_settled = allowed.len() == 1 || mate.is_some_and(|moves| depth > 2 * moves.unsigned_abs() + 8);
            let saves_clock = is_settled && budget.is_some() && limits.move_time.is_none() && !signals.is_pondering();
            !(has_mate_asked_for || saves_clock || signals.is_past(budget.map(|budget| budget.soft)))
        });
        latest
    }
}
