//! Chooses a move: the network orders, the table selects, and search is the fallback.

mod analyst;
mod exact;
mod external;
mod limits;
mod record;
mod settings;
mod stubborn;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

pub use analyst::Analyst;
pub use external::{EngineError, External};
pub use limits::{Limits, Signals};
pub use record::{Analysis, Record, Score};
pub use settings::Settings;
use shakmaty::{Move, Position};
pub use stubborn::play_on;

use crate::{
    network::Krk,
    rules::Game,
    search::{self, HashTable, Iteration, MAX_DEPTH, Request},
    table::{Judge, Material, Tables, Verdict},
};

pub const DEFAULT_HASH_MIB: usize = 16;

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
        let mut allowed = if limits.moves.is_empty() { legal.to_vec() } else { limits.moves.clone() };
        if self.settings.variety {
            fastrand::shuffle(&mut allowed);
        }
        if allowed.is_empty() {
            return Analysis::default();
        }
        let budget = limits.budget(position.turn(), self.settings.move_overhead);
        let task = Task { game, allowed: &allowed, limits, signals, budget };
        if let Some(analysis) = self.look_up(&task) {
            report(&analysis);
            return analysis;
        }
        Material::one_capture_from(position.board()).iter().for_each(|ending| self.tables.prepare(ending));
        match self.ranked_by_syzygy(&task) {
            Some(records) if records[0].score == Score::Proven(Verdict::Draw) => {
                let draws = records.iter().filter(|record| record.score == records[0].score);
                let drawing: Vec<Move> = draws.map(Record::first).collect();
                self.search(&Task { allowed: &drawing, ..task }, Some(records[0].score), report)
            }
            Some(records) => {
                let probes = records.len() as u64;
                let counts =
                    Analysis { depth: 1, deepest: 1, nodes: probes, table_hits: probes, ..Analysis::default() };
                let analysis = counts.showing(records, self.settings.lines);
                report(&analysis);
                analysis
            }
            None => self.search(&task, None, report),
        }
    }

    /// The winner heads for the next capture or pawn move, and the loser puts it off.
    fn ranked_by_syzygy(&self, &Task { game, allowed, .. }: &Task<'_>) -> Option<Vec<Record>> {
        let mut verdicts = self.settings.syzygy.as_ref()?.verdicts(game, self.settings.fifty_move_rule)?;
        verdicts.retain(|(legal, _)| allowed.contains(legal));
        verdicts.sort_by_key(|&(legal, verdict)| (Reverse(verdict), allowed.iter().position(|&other| other == legal)));
        let record = |(legal, verdict)| Record { score: Score::Proven(verdict), network: None, line: vec![legal] };
        Some(verdicts.into_iter().map(record).collect())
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
            let mut variety = self.settings.variety.then(fastrand::Rng::new);
            let ranked = exact::rank(&mut judge, allowed, opinion.as_ref(), variety.as_mut());
            let rival = exact::rival(&ranked).filter(|_| self.settings.wants_rival);
            analysis.rival = rival.map(|entry| exact::record(&mut judge, entry));
            let shown = ranked.into_iter().take(self.settings.lines);
            analysis.records = shown.map(|entry| exact::record(&mut judge, entry)).collect();
            analysis.table_hits = judge.probes();
        }
        analysis.depth = analysis.records.first()?.line.len();
        analysis.deepest = analysis.depth;
        analysis.nodes = analysis.table_hits.max(1);
        Some(analysis)
    }

    /// A `proven` score holds for all the allowed moves, so the search only picks among them.
    fn search(&mut self, task: &Task<'_>, proven: Option<Score>, report: &mut dyn FnMut(&Analysis)) -> Analysis {
        let &Task { game, allowed, limits, signals, budget } = task;
        let budget = budget.map(|budget| budget.after(signals.spent().unwrap_or_default()));
        // Pruning can hide a mate until well past its own depth.
        let mate_depth = limits.mate.map(|moves| moves.saturating_mul(3).saturating_add(8));
        let request = Request {
            game,
            moves: allowed,
            lines: self.settings.lines.max(1 + usize::from(self.settings.wants_rival)),
            depth: limits.depth.or(mate_depth).unwrap_or(MAX_DEPTH),
            nodes: limits.nodes.unwrap_or(u64::MAX),
            fifty_move_rule: self.settings.fifty_move_rule,
            shelf: &self.tables.shelf(),
            syzygy: self.settings.syzygy.as_deref(),
            must_stop: &|| signals.is_past(budget.map(|budget| budget.hard)),
        };
        let (mut latest, shown) = (Analysis::default(), self.settings.lines);
        search::search(&request, &mut self.hash, &mut |Iteration { depth, deepest, nodes, table_hits, lines }| {
            let scored = |record: Record| Record { score: proven.unwrap_or(record.score), ..record };
            let counts = Analysis { depth: depth as usize, deepest, nodes, table_hits, ..Analysis::default() };
            latest = counts.showing(lines.into_iter().map(Record::from).map(scored).collect(), shown);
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
