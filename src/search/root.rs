//! Iterative deepening over the root moves, and lines fit to be shown.

use std::cmp::Reverse;

use shakmaty::{Move, Position};

use super::{
    alphabeta::{Searcher, Stopped},
    request::{MATE, MATE_BOUND, MAX_DEPTH, Request},
    transposition::TranspositionTable,
};
use crate::{endings::fastest_move, rules::after};

/// Shown for a mate whose line does not hold under the rules.
const UNCONFIRMED_MATE: i32 = 9_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Estimate {
    Centipawns(i32),
    /// The line ends in mate.
    Mate,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub estimate: Estimate,
    pub moves: Vec<Move>,
}

pub struct Iteration {
    pub depth: u32,
    pub deepest: usize,
    pub nodes: u64,
    pub table_hits: u64,
    /// Best first.
    pub lines: Vec<Line>,
}

#[derive(Clone)]
struct Candidate {
    value: i32,
    line: Vec<Move>,
}

/// Searches deeper for as long as `go_on`, which sees each iteration, returns true. An iteration cut
/// short is passed on too if it found a new best move. The first always completes.
pub fn search(request: &Request<'_>, hash: &mut TranspositionTable, go_on: &mut dyn FnMut(Iteration) -> bool) {
    let mut searcher = Searcher::new(request, hash);
    let mut candidates: Vec<Candidate> =
        request.moves.iter().map(|&legal| Candidate { value: -MATE, line: vec![legal] }).collect();
    let wanted = request.lines.clamp(1, candidates.len());
    for depth in 1..=request.depth.clamp(1, MAX_DEPTH) {
        let favourite = candidates[0].line[0];
        let outcome =
            (0..wanted).try_for_each(|rank| raise_best(&mut searcher, request, &mut candidates[rank..], depth));
        if outcome.is_err() && (wanted > 1 || candidates[0].line[0] == favourite) {
            return;
        }
        searcher.may_stop = true;
        candidates[..wanted].sort_by_key(|candidate| Reverse(candidate.value));
        let lines = candidates[..wanted].iter().map(|candidate| presentable(request, candidate)).collect();
        let Searcher { deepest, nodes, table_hits, .. } = searcher;
        if !go_on(Iteration { depth, deepest, nodes, table_hits, lines }) || outcome.is_err() {
            return;
        }
    }
}

/// Brings the best of `candidates` to the front, with its value and line.
fn raise_best(
    searcher: &mut Searcher<'_>,
    request: &Request<'_>,
    candidates: &mut [Candidate],
    depth: u32,
) -> Result<(), Stopped> {
    let mut alpha = -MATE;
    for i in 0..candidates.len() {
        let first = candidates[i].line[0];
        let child = after(request.game.position(), first);
        let reduction = (i > 0).then_some(i32::from(i > 3 && depth > 3 && !first.is_capture()));
        let value = searcher.try_move(&child, depth as i32, 0, (alpha, MATE), reduction)?;
        if value > alpha {
            alpha = value;
            candidates[i] = Candidate { value, line: [&[first], &searcher.lines[1][..]].concat() };
            candidates[..=i].rotate_right(1);
        }
    }
    Ok(())
}

/// Cuts the line where the rules end the game, and finishes a mate from the table.
fn presentable(request: &Request<'_>, candidate: &Candidate) -> Line {
    let mate_plies = (candidate.value.abs() > MATE_BOUND).then(|| (MATE - candidate.value.abs()) as usize);
    let mut game = request.game.clone();
    if game.is_drawn_by_rule(request.fifty_move_rule) {
        return Line { estimate: Estimate::Centipawns(0), moves: vec![candidate.line[0]] };
    }
    let mut moves = Vec::new();
    while !game.is_drawn_by_rule(request.fifty_move_rule) {
        let from_table = || {
            mate_plies.filter(|&plies| moves.len() < plies)?;
            fastest_move(&request.tablebase.solved_only(), game.position())
        };
        let Some(legal) = candidate.line.get(moves.len()).copied().or_else(from_table) else { break };
        game.play(legal);
        moves.push(legal);
    }
    let estimate = match mate_plies {
        Some(plies) if plies == moves.len() && game.position().is_checkmate() => Estimate::Mate,
        Some(_) => Estimate::Centipawns(UNCONFIRMED_MATE * candidate.value.signum()),
        None => Estimate::Centipawns(candidate.value),
    };
    Line { estimate, moves }
}
