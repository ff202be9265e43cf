//! Runs the search for one task, and decides when it has had enough.

use torres_tablebase::Tablebase;

use super::{
    pace::Pace,
    proof,
    record::{Analysis, Record},
    syzygy::Ranking,
    task::{Report, Task},
};
use crate::search::{Iteration, MAX_DEPTH, Noise, Request, Search};

/// How deep a move with a proven distance to zeroing waits for the search to find a mate, when a clock runs.
const MATE_HUNT_DEPTH: u32 = 12;

/// For the searches beside the main one: of a rival, and of a safe move.
const SIDE_HASH_MIB: usize = 4;

/// The best of the moves besides `best`. It has a search and a table of its own, so that it cannot sway the choice.
fn rival(
    request: &Request<'_>,
    search: &mut Search,
    must_stop: &dyn Fn() -> bool,
    best: &Record,
    earlier: Analysis,
) -> Option<Record> {
    let others: Vec<_> = request.moves.iter().copied().filter(|&legal| legal != best.first()).collect();
    if others.is_empty() {
        return None;
    }
    // The earlier iteration's answer stands until this search is as deep, for time may run out first.
    let mut rival = earlier.records.into_iter().chain(earlier.rival).find(|record| record.first() != best.first());
    search.run(&Request { moves: &others, lines: 1, threads: 1, ..*request }, must_stop, &mut |iteration| {
        if rival.is_none() || iteration.depth == request.depth {
            rival = iteration.lines.into_iter().next().map(Record::from);
        }
        true
    });
    // The main search has found every other move to be no better.
    let rival = rival?;
    Some(if rival.score.centipawns() > best.score.centipawns() { Record { score: best.score, ..rival } } else { rival })
}

/// The best of the request's moves, as far as time allows.
fn best_of(request: &Request<'_>, search: &mut Search, must_stop: &dyn Fn() -> bool) -> Option<Record> {
    let mut best = None;
    search.run(&Request { lines: 1, threads: 1, ..*request }, must_stop, &mut |iteration| {
        best = iteration.lines.into_iter().next().map(Record::from);
        true
    });
    best
}

/// Searches until a limit is reached or `is_overtaken` says that a better answer has come. With a `ranking`, it
/// searches only the moves that keep the result. With no `tablebase`, it uses no Syzygy files either.
pub fn deepen(
    task: &Task<'_>,
    tablebase: Option<&Tablebase>,
    search: &mut Search,
    ranking: Option<&Ranking>,
    is_overtaken: &dyn Fn() -> bool,
) -> Analysis {
    let &Task { game, settings, limits, signals, .. } = task;
    let budget = task.budget.map(|budget| budget.after(signals.spent().unwrap_or_default()));
    let moves = match (ranking, task.proof) {
        (Some(ranking), _) => ranking.keeping(),
        (_, Some(proof)) => proof::choices(proof, settings.lines),
        _ => task.allowed.to_vec(),
    };
    // Pruning can hide a mate until well past its own depth.
    let mate_depth = limits.mate.map(|moves| moves.saturating_mul(3).saturating_add(8));
    let request = Request {
        game,
        moves: &moves,
        lines: settings.lines,
        depth: limits.depth.or(mate_depth).unwrap_or(MAX_DEPTH),
        nodes: limits.nodes.unwrap_or(u64::MAX).min(settings.strength.map_or(u64::MAX, |strength| strength.nodes)),
        threads: if settings.strength.is_some() { 1 } else { settings.search_threads },
        fifty_move_rule: settings.fifty_move_rule,
        tablebase,
        // A result from the files would end a line short of its mate.
        syzygy: settings
            .syzygy
            .as_deref()
            .filter(|_| tablebase.is_some() && ranking.is_none_or(Ranking::lacks_distances)),
        noise: settings.strength.map_or(Noise::default(), |strength| strength.noise),
    };
    let must_stop = &|| signals.is_past(budget.map(|budget| budget.hard)) || is_overtaken();
    let (mut latest, mut pace) = (Analysis::default(), Pace::default());
    let (mut rival_search, mut safe_search) = (None, None);
    search.run(&request, must_stop, &mut |Iteration { depth, deepest, nodes, table_hits, focus, lines }| {
        if !latest.records.is_empty() && is_overtaken() {
            return false;
        }
        let mut records: Vec<Record> = lines.into_iter().map(Record::from).collect();
        let mut counts = Analysis { depth: depth as usize, deepest, nodes, table_hits, ..Analysis::default() };
        if let Some(ranking) = ranking {
            records = ranking.merged(records);
            counts.table_hits += records.len() as u64;
        }
        if let Some(proof) = task.proof {
            records = proof::merged(proof, records);
            if let Some(moves) = &proof::safer_than(proof, &records[0]) {
                let search = safe_search.get_or_insert_with(|| Search::new(SIDE_HASH_MIB));
                let safe = best_of(&Request { depth, moves, ..request }, search, must_stop);
                for safe in proof::merged(proof, Vec::from_iter(safe)) {
                    records.retain(|record| record.first() != safe.first());
                    records.insert(0, safe);
                }
            }
        }
        let earlier = std::mem::replace(&mut latest, counts.showing(records, settings.lines));
        (task.report)(Report::Analysis(&latest));
        if settings.wants_rival && latest.rival.is_none() {
            let search = rival_search.get_or_insert_with(|| Search::new(SIDE_HASH_MIB));
            let moves = if task.proof.is_some() { task.allowed } else { request.moves };
            latest.rival = rival(&Request { depth, moves, ..request }, search, must_stop, &latest.records[0], earlier);
            if let Some(proof) = task.proof {
                latest.rival = proof::merged(proof, Vec::from_iter(latest.rival.take())).pop();
            }
        }
        let mate = latest.records[0].score.mate();
        let has_mate_asked_for = mate.zip(limits.mate).is_some_and(|(found, asked)| found > 0 && found as u32 <= asked);
        let is_settled = moves.len() == 1
            || mate.is_some_and(|moves| depth > 2 * moves.unsigned_abs() + 8)
            || ranking.is_some_and(Ranking::is_decisive) && depth >= MATE_HUNT_DEPTH;
        let saves_clock = is_settled && budget.is_some() && limits.move_time.is_none() && !signals.is_pondering();
        let factor = pace.after(latest.records[0].first(), latest.records[0].score.centipawns(), focus);
        let factor = if limits.move_time.is_some() { 1.0 } else { factor };
        let soft = budget.map(|budget| budget.soft.mul_f64(factor).min(budget.hard));
        !(has_mate_asked_for || saves_clock || signals.is_past(soft))
    });
    latest
}
