//! Iterative deepening over the root moves, with aspiration windows, and the lines that are reported.

use std::cmp::Reverse;

use shakmaty::{Move, Position};

use super::{
    node::{Move16, Node},
    reductions::root_reduction,
    request::{MATE, MATE_BOUND, MAX_DEPTH, Request, is_decisive},
    searcher::{Searcher, Stopped},
    visit::Visit,
};

/// Half the width of the first aspiration window.
const ASPIRATION: i32 = 11;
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
    /// The share of this thread's nodes that went to the best move.
    pub focus: f64,
    /// Best first.
    pub lines: Vec<Line>,
}

#[derive(Clone)]
struct Candidate {
    value: i32,
    line: Vec<Move>,
    nodes: u64,
}

/// Searches deeper for as long as `go_on`, which sees each iteration, returns true. An iteration cut
/// short is passed on too if it found a new best move. The first always completes.
pub fn deepen(searcher: &mut Searcher<'_>, go_on: &mut dyn FnMut(Iteration) -> bool) {
    let request = searcher.shared.request;
    let root = Node::root(request.game.position());
    let mut candidates: Vec<Candidate> =
        request.moves.iter().map(|&legal| Candidate { value: -MATE, line: vec![legal], nodes: 0 }).collect();
    let wanted = request.lines.clamp(1, candidates.len());
    searcher.frames[0].standing = Some(searcher.evaluation(&root, 0)).filter(|_| !root.is_check());
    searcher.frames[0].context = searcher.context(&root, 0);
    for depth in 1..=request.depth.clamp(1, MAX_DEPTH) {
        searcher.root_depth = depth as i32;
        let favourite = candidates[0].line[0];
        let outcome = (0..wanted).try_for_each(|rank| aspire(searcher, &root, &mut candidates[rank..]));
        if outcome.is_err() && (wanted > 1 || candidates[0].line[0] == favourite) {
            return;
        }
        searcher.may_stop = true;
        candidates[..wanted].sort_by_key(|candidate| Reverse(candidate.value));
        let iteration = Iteration {
            depth,
            deepest: searcher.deepest,
            nodes: searcher.total_nodes(),
            table_hits: searcher.tables.hits,
            focus: candidates[0].nodes as f64 / searcher.nodes.max(1) as f64,
            lines: candidates[..wanted].iter().map(|candidate| presentable(request, candidate)).collect(),
        };
        if !go_on(iteration) || outcome.is_err() {
            return;
        }
    }
}

/// Brings the best of `candidates` to the front, in a window around its last value that widens as needed.
fn aspire(searcher: &mut Searcher<'_>, root: &Node, candidates: &mut [Candidate]) -> Result<(), Stopped> {
    let (expected, mut depth) = (candidates[0].value, searcher.root_depth);
    let mut width = if depth < 4 || is_decisive(expected) { 2 * MATE } else { ASPIRATION + expected.abs() / 32 };
    let (mut alpha, mut beta) = ((expected - width).max(-MATE), (expected + width).min(MATE));
    loop {
        let value = raise_best(searcher, root, candidates, Visit { depth, ply: 0, alpha, beta, is_cut: false })?;
        width = if is_decisive(value) { 2 * MATE } else { width + width / 2 };
        if value <= alpha && alpha > -MATE {
            beta = if is_decisive(value) || is_decisive(beta) { beta } else { (alpha + beta + 1) / 2 };
            (alpha, depth) = ((value - width).max(-MATE), searcher.root_depth);
        } else if value >= beta && beta < MATE {
            beta = (value + width).min(MATE);
            depth = if is_decisive(value) { searcher.root_depth } else { (depth - 1).max(searcher.root_depth - 3) };
        } else {
            return Ok(());
        }
    }
}

/// The best value. Each move that raises alpha goes to the front, with its value and line.
fn raise_best(
    searcher: &mut Searcher<'_>,
    root: &Node,
    candidates: &mut [Candidate],
    mut visit: Visit,
) -> Result<i32, Stopped> {
    let mut most = -MATE;
    for tried in 0..candidates.len() {
        let (candidate, nodes) = (&mut candidates[tried], searcher.nodes);
        let first = Move16::of(candidate.line[0]);
        let child = searcher.play(root, first, 0);
        let is_late =
            tried > 2 && visit.depth > 2 && !root.is_noisy(first) && !child.is_check() && !root.is_king_hunt();
        let reduction = if is_late { root_reduction(visit, tried) } else { 0 };
        let value = searcher.search_child(&child, visit, (tried > 0).then_some(reduction), most, true)?;
        candidate.nodes += searcher.nodes - nodes;
        most = most.max(value);
        if value > visit.alpha {
            visit.alpha = value;
            (candidate.value, candidate.line) = (value, unpacked(root, first, &searcher.frames[1].line));
            candidates[..=tried].rotate_right(1);
        }
        if value >= visit.beta {
            break;
        }
    }
    Ok(most)
}

fn unpacked(root: &Node, first: Move16, rest: &[Move16]) -> Vec<Move> {
    let (mut node, mut line) = (root.clone(), Vec::with_capacity(1 + rest.len()));
    for &legal in [first].iter().chain(rest) {
        line.push(node.unpack(legal));
        node = node.after(legal);
    }
    line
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
        let mut next = candidate.line.get(moves.len()).copied();
        if next.is_none() && mate_plies.is_some_and(|plies| moves.len() < plies) {
            next = request.oracle.and_then(|oracle| oracle.fastest_move(game.position()));
        }
        let Some(legal) = next else { break };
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
