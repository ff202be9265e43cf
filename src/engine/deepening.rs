//! Runs the search for one task, and decides when it has had enough.

use torres_oracle::Answer;
use torres_search::{Iteration, MAX_DEPTH, Noise, Request, Search};

use super::{
    guide::Guide,
    limits::Budget,
    pace::Pace,
    record::{Analysis, Record},
    task::Task,
};

/// When a clock runs and the oracle has decided the move, the search looks for a mate only to this depth.
const MATE_HUNT_DEPTH: u32 = 12;
const SIDE_HASH_MIB: usize = 4;

/// A search beside the main one, for a rival or for a safe move. Its hash table is its own, so that it cannot sway
/// the main search.
#[derive(Default)]
struct SideSearch {
    search: Option<Search>,
    found: Option<Record>,
}

impl SideSearch {
    /// The best of the request's moves. If time runs out before its depth is reached, the last call's answer stands.
    fn best(&mut self, request: &Request<'_>, must_stop: &dyn Fn() -> bool) -> Option<Record> {
        if request.moves.is_empty() {
            return None;
        }
        let earlier = self.found.take().filter(|record| request.moves.contains(&record.first()));
        let has_earlier = earlier.is_some();
        self.found = earlier;
        let search = self.search.get_or_insert_with(|| Search::new(SIDE_HASH_MIB));
        search.run(&Request { lines: 1, threads: 1, ..*request }, must_stop, &mut |iteration| {
            if !has_earlier || iteration.depth == request.depth {
                self.found = iteration.lines.into_iter().next().map(Record::from);
            }
            true
        });
        self.found.clone()
    }
}

struct Deepening<'a> {
    task: &'a Task<'a>,
    guide: Option<Guide<'a>>,
    request: Request<'a>,
    budget: Option<Budget>,
    must_stop: &'a dyn Fn() -> bool,
    for_safe_move: SideSearch,
    for_rival: SideSearch,
    pace: Pace,
    latest: Analysis,
}

impl Deepening<'_> {
    /// Makes the iteration the latest analysis, and reports it.
    fn take(&mut self, Iteration { depth, deepest, nodes, mut table_hits, lines, .. }: Iteration) {
        let mut records = Vec::from_iter(lines.into_iter().map(Record::from));
        if let Some(guide) = &self.guide {
            let mut choice = records[0].clone();
            if !guide.accepts(&choice, depth) {
                let request = Request { depth, moves: &guide.safest, ..self.request };
                choice = self.for_safe_move.best(&request, self.must_stop).expect("some move is the safest");
            }
            records = guide.ranked(choice, records);
            table_hits += guide.hits();
        }
        let counts = Analysis { depth: depth as usize, deepest, nodes, table_hits, ..Analysis::default() };
        let earlier = std::mem::replace(&mut self.latest, counts.showing(records, self.task.settings.lines));
        self.task.reporter.show_iteration(&mut self.latest);
        if self.task.settings.wants_rival && self.latest.rival.is_none() {
            self.latest.rival = self.rival(depth, earlier);
        }
    }

    /// The best of the moves besides the chosen one.
    fn rival(&mut self, depth: u32, earlier: Analysis) -> Option<Record> {
        let best = &self.latest.records[0];
        let mut others = self.task.allowed.clone();
        others.retain(|&legal| legal != best.first());
        let mut known = earlier.records.into_iter().chain(earlier.rival);
        self.for_rival.found = known.find(|record| record.first() != best.first());
        let mut rival = self.for_rival.best(&Request { depth, moves: &others, ..self.request }, self.must_stop)?;
        if let Some(guide) = &self.guide {
            rival = guide.corrected(rival);
        }
        // The main search has found every other move to be no better.
        if rival.score.centipawns() > best.score.centipawns() {
            rival.score = if rival.score.result().is_none() { best.score.estimated() } else { rival.score };
        }
        Some(rival)
    }

    /// After an iteration that spent the share `focus` of its nodes on its best move.
    fn has_had_enough(&mut self, depth: u32, focus: f64) -> bool {
        let &Task { limits, signals, .. } = self.task;
        let best = &self.latest.records[0];
        let mate = best.score.mate();
        if mate.zip(limits.mate).is_some_and(|(found, asked)| found > 0 && found as u32 <= asked) {
            return true;
        }
        if limits.enough_nodes.is_some_and(|enough| self.latest.nodes >= enough) {
            return true;
        }
        let is_settled = self.request.moves.len() == 1
            || mate.is_some_and(|moves| depth > 2 * moves.unsigned_abs() + 8)
            || self.guide.as_ref().is_some_and(Guide::has_decided) && depth >= MATE_HUNT_DEPTH;
        let runs_on_clock = self.budget.is_some() && limits.move_time.is_none();
        if is_settled && runs_on_clock && !signals.is_pondering() {
            return true;
        }
        let factor = self.pace.after(best.first(), best.score.centipawns(), focus);
        let factor = if runs_on_clock { factor } else { 1.0 };
        signals.is_past(self.budget.map(|budget| budget.deserved(factor)))
    }
}

/// Searches until a limit is reached, or `is_overtaken` says that a better answer has come. The choice gives away
/// nothing that the `answer` proves. With no `answer`, the search does without the oracle altogether.
pub fn deepen(
    task: &Task<'_>,
    search: &mut Search,
    answer: Option<&Answer>,
    is_overtaken: &dyn Fn() -> bool,
) -> Analysis {
    let &Task { game, settings, limits, signals, .. } = task;
    if limits.depth.is_some_and(|depth| depth > MAX_DEPTH) {
        task.say(&format!("the search goes no deeper than its limit of {MAX_DEPTH} plies"));
    }
    let guide = answer.and_then(|answer| Guide::new(task, answer));
    let moves = guide.as_ref().map_or_else(|| task.allowed.clone(), Guide::candidates);
    // Pruning can hide a mate until well past its own depth.
    let mate_depth = limits.mate.map(|moves| moves.saturating_mul(3).saturating_add(8));
    let strength = settings.strength.map(|strength| strength.in_position(task.game.position()));
    let request = Request {
        game,
        moves: &moves,
        lines: settings.lines,
        depth: limits.depth.or(mate_depth).unwrap_or(MAX_DEPTH),
        nodes: limits.nodes.unwrap_or(u64::MAX).min(strength.map_or(u64::MAX, |strength| strength.nodes)),
        threads: if strength.is_some() { 1 } else { settings.search_threads },
        fifty_move_rule: task.oracle.fifty_move_rule(),
        oracle: answer.is_some().then_some(task.oracle),
        uses_results: guide.as_ref().is_none_or(Guide::lacks_distances),
        uses_proofs: !settings.proof_time.is_zero() && answer.is_some_and(|answer| answer.bounds.exact().is_none()),
        noise: strength.map_or(Noise::default(), |strength| strength.noise),
    };
    let budget = task.budget.map(|budget| budget.after(signals.spent().unwrap_or_default()));
    let must_stop = &|| signals.is_past(budget.map(|budget| budget.hard)) || is_overtaken();
    let mut deepening = Deepening {
        task,
        guide,
        request,
        budget,
        must_stop,
        for_safe_move: SideSearch::default(),
        for_rival: SideSearch::default(),
        pace: Pace::default(),
        latest: Analysis::default(),
    };
    search.run(&request, must_stop, &mut |iteration| {
        if is_overtaken() && !deepening.latest.records.is_empty() {
            return false;
        }
        let Iteration { depth, focus, .. } = iteration;
        deepening.take(iteration);
        !deepening.has_had_enough(depth, focus)
    });
    deepening.latest
}
