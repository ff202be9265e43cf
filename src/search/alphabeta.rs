//! Principal-variation search with quiescence.

use arrayvec::ArrayVec;
use shakmaty::{Chess, Move, Position, Role};
use torres_tablebase::Dtm;

use super::{
    evaluation::{evaluate, piece_value},
    ordering::{History, loses_material},
    request::{LIKELY_WIN, MATE, MATE_BOUND, MAX_PLY, Request},
    transposition::{Bound, Entry, TranspositionTable, code},
};
use crate::rules::{FIFTY_MOVE_PLIES, after, key};

const NODES_BETWEEN_CHECKS: u64 = 256;

/// The search was told to stop, and the value in hand means nothing.
pub struct Stopped;

pub struct Searcher<'a> {
    request: &'a Request<'a>,
    hash: &'a mut TranspositionTable,
    history: History,
    /// The key of the position at each ply of the current line.
    path: [u64; MAX_PLY],
    /// The best line from each ply.
    pub lines: Vec<Vec<Move>>,
    pub nodes: u64,
    pub table_hits: u64,
    pub deepest: usize,
    /// False until there is a move to play.
    pub may_stop: bool,
    has_repetitions: bool,
    /// Stands for the positions that this game has seen twice.
    repetitions_key: u64,
    /// How many values so far were owed to the clock or to this game's repetitions.
    circumstantial: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(request: &'a Request<'a>, hash: &'a mut TranspositionTable) -> Self {
        Self {
            request,
            hash,
            history: History::new(),
            path: [key(request.game.position()); MAX_PLY],
            lines: vec![Vec::new(); MAX_PLY + 1],
            nodes: 0,
            table_hits: 0,
            deepest: 0,
            may_stop: false,
            has_repetitions: request.game.seen_twice().next().is_some(),
            repetitions_key: request.game.seen_twice().fold(0, |all, position| all ^ key(position).rotate_left(1)),
            circumstantial: 0,
        }
    }

    fn enter(&mut self, ply: usize) -> Result<(), Stopped> {
        self.nodes += 1;
        self.deepest = self.deepest.max(ply);
        self.lines[ply].clear();
        let out_of_time = || self.nodes.is_multiple_of(NODES_BETWEEN_CHECKS) && (self.request.must_stop)();
        if self.may_stop && (self.nodes >= self.request.nodes || out_of_time()) { Err(Stopped) } else { Ok(()) }
    }

    fn extend_line(&mut self, ply: usize, first: Move) {
        let (here, below) = self.lines.split_at_mut(ply + 1);
        here[ply].clear();
        here[ply].push(first);
        here[ply].extend(&below[0]);
    }

    fn is_drawn(&mut self, position: &Chess, key: u64, ply: usize) -> bool {
        let clock = position.halfmoves();
        let mut reversible = self.path[1..ply].iter().rev().take(clock as usize);
        if position.is_insufficient_material() || key == self.path[0] || reversible.any(|&earlier| earlier == key) {
            return true;
        }
        let by_rule = self.request.fifty_move_rule && clock >= FIFTY_MOVE_PLIES && !position.is_checkmate()
            || self.has_repetitions && self.request.game.occurrences(key) >= 2;
        self.circumstantial += u64::from(by_rule);
        by_rule
    }

    /// The key for a value that holds only at this clock and with this game's repetitions.
    fn circumstantial_key(&self, position: &Chess, key: u64) -> u64 {
        key ^ self.repetitions_key ^ (u64::from(position.halfmoves()) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// The position's entry. One found where the clock did not matter gives only its move where the clock might.
    fn recall(&mut self, position: &Chess, key: u64, ply: usize) -> Option<Entry> {
        if self.circumstantial > 0
            && let Some(entry) = self.hash.get(self.circumstantial_key(position, key), ply)
        {
            self.circumstantial += 1;
            return Some(entry);
        }
        let entry = self.hash.get(key, ply)?;
        let is_mate = entry.value.abs() > MATE_BOUND;
        let reach = if is_mate { MATE - entry.value.abs() - ply as i32 } else { entry.depth };
        let outruns_clock = position.halfmoves().saturating_add(reach.unsigned_abs()) > FIFTY_MOVE_PLIES;
        Some(if self.request.fifty_move_rule && outruns_clock { Entry { depth: 0, ..entry } } else { entry })
    }

    /// The table's value. Where the game's history could spoil it, it serves only at the horizon.
    fn probe(&mut self, position: &Chess, ply: usize, at_horizon: bool) -> Option<i32> {
        let distance = self.request.tablebase.peek_dtm(position)?;
        self.table_hits += 1;
        let Some(plies) = distance.plies() else { return Some(0) };
        let sign = if distance > Dtm::Draw { 1 } else { -1 };
        let clock = position.halfmoves();
        let outruns_clock = self.request.fifty_move_rule && clock.saturating_add(plies) > FIFTY_MOVE_PLIES;
        if plies > 0 && (outruns_clock || self.has_repetitions && clock > 0) {
            self.circumstantial += 1;
            return at_horizon.then_some(sign * (LIKELY_WIN - plies as i32));
        }
        Some(sign * (MATE - ply as i32 - plies as i32))
    }

    /// The value of a position below the root.
    pub fn search(
        &mut self,
        position: &Chess,
        depth: i32,
        ply: usize,
        mut alpha: i32,
        beta: i32,
    ) -> Result<i32, Stopped> {
        self.enter(ply)?;
        let key = key(position);
        if self.is_drawn(position, key, ply) {
            return Ok(0);
        }
        let in_check = position.is_check();
        let depth = depth + i32::from(in_check && ply < MAX_PLY / 2);
        if depth <= 0 || ply + 1 >= MAX_PLY {
            return self.quiesce(position, ply, alpha, beta);
        }
        if let Some(value) = self.probe(position, ply, false) {
            return Ok(value);
        }
        if let Some(result) = self.request.syzygy.and_then(|files| files.result(position, self.request.fifty_move_rule))
            && !position.is_checkmate()
        {
            self.table_hits += 1;
            return Ok(result * (LIKELY_WIN - (MAX_PLY + ply) as i32));
        }
        // No line from here can beat a mate already found nearer the root.
        if alpha >= MATE - ply as i32 {
            return Ok(alpha);
        }
        self.path[ply] = key;
        let is_principal = beta - alpha > 1;
        let circumstantial = self.circumstantial;
        let entry = self.recall(position, key, ply);
        if let Some(Entry { value, bound, .. }) = entry.filter(|entry| !is_principal && entry.depth >= depth)
            && bound != if value >= beta { Bound::Upper } else { Bound::Lower }
        {
            return Ok(value);
        }
        let may_prune = !is_principal && !in_check && beta.abs() < LIKELY_WIN - 500;
        let standing = if may_prune { evaluate(position) } else { 0 };
        if may_prune && self.is_too_good(position, standing, depth, ply, beta)? {
            return Ok(beta);
        }

        let moves = position.legal_moves();
        if moves.is_empty() {
            return Ok(if in_check { ply as i32 - MATE } else { 0 });
        }
        let depth = depth - i32::from(entry.is_none() && depth > 4);
        let mut found = Entry { best: entry.map_or(0, |entry| entry.best), value: -MATE, depth, bound: Bound::Upper };
        let mut failed = ArrayVec::<Move, 32>::new();
        for (tried, legal) in self.history.ordered(position, moves, found.best, ply).enumerate() {
            let child = after(position, legal);
            let is_quiet = !legal.is_capture() && !legal.is_promotion();
            let is_dull = is_quiet && !in_check && found.value > -MATE_BOUND && !child.is_check();
            let is_hopeless = tried as i32 > 4 + 2 * depth * depth || standing + 60 + 90 * depth <= alpha;
            if may_prune && is_dull && depth <= 4 && is_hopeless {
                continue;
            }
            let late = if is_dull && depth > 2 {
                depth.ilog2() * (tried as u32 + 1).ilog2() / 3 + u32::from(tried > 2 && !is_principal)
            } else {
                0
            };
            let value = self.try_move(&child, depth, ply, (alpha, beta), (tried > 0).then_some(late as i32))?;
            found.value = found.value.max(value);
            if value > alpha {
                (alpha, found.best, found.bound) = (value, code(legal), Bound::Exact);
                self.extend_line(ply, legal);
            }
            if value >= beta {
                found.bound = Bound::Lower;
                if is_quiet {
                    self.history.reward(position, legal, &failed, depth, ply);
                }
                break;
            }
            if is_quiet && !failed.is_full() {
                failed.push(legal);
            }
        }
        let is_general = self.circumstantial == circumstantial;
        self.hash.put(if is_general { key } else { self.circumstantial_key(position, key) }, ply, found);
        Ok(found.value)
    }

    /// A move's value. With a `reduction`, a cheap search first tries to show that it is no better than alpha.
    pub fn try_move(
        &mut self,
        child: &Chess,
        depth: i32,
        ply: usize,
        (alpha, beta): (i32, i32),
        reduction: Option<i32>,
    ) -> Result<i32, Stopped> {
        if let Some(reduction) = reduction {
            let mut value = -self.search(child, depth - 1 - reduction, ply + 1, -alpha - 1, -alpha)?;
            if value > alpha && reduction > 0 {
                value = -self.search(child, depth - 1, ply + 1, -alpha - 1, -alpha)?;
            }
            if value <= alpha || beta - alpha == 1 {
                return Ok(value);
            }
        }
        Ok(-self.search(child, depth - 1, ply + 1, -beta, -alpha)?)
    }

    /// Whether the mover stays above beta by a wide margin, or even after passing.
    fn is_too_good(
        &mut self,
        position: &Chess,
        standing: i32,
        depth: i32,
        ply: usize,
        beta: i32,
    ) -> Result<bool, Stopped> {
        if depth <= 6 && standing - 85 * depth >= beta {
            return Ok(true);
        }
        // With only pawns, passing would often be the best move.
        let has_piece = (position.us() & !position.board().pawns()).more_than_one();
        if depth < 3 || standing < beta || !has_piece || position.board().occupied().count() <= 5 {
            return Ok(false);
        }
        let Ok(passed) = position.clone().swap_turn() else { return Ok(false) };
        Ok(-self.search(&passed, depth - 4 - depth / 4, ply + 1, -beta, 1 - beta)? >= beta)
    }

    fn quiesce(&mut self, position: &Chess, ply: usize, mut alpha: i32, beta: i32) -> Result<i32, Stopped> {
        if let Some(value) = self.probe(position, ply, true) {
            return Ok(value);
        }
        // Even the first iteration must end soon in a position with endless captures.
        if ply + 1 >= MAX_PLY || !self.may_stop && ply > 4 {
            return Ok(evaluate(position));
        }
        let in_check = position.is_check();
        let standing = if in_check { ply as i32 - MATE } else { evaluate(position) };
        if standing >= beta {
            return Ok(standing);
        }
        let mut moves = position.legal_moves();
        if !in_check {
            if moves.is_empty() {
                return Ok(0);
            }
            let could_matter = |victim| standing + piece_value(victim) + 200 > alpha;
            moves.retain(|legal| {
                legal.promotion() == Some(Role::Queen)
                    || legal.capture().is_some_and(could_matter) && !loses_material(position, *legal)
            });
        }
        let mut best = standing;
        alpha = alpha.max(standing);
        for legal in self.history.ordered(position, moves, 0, ply) {
            self.enter(ply + 1)?;
            let value = -self.quiesce(&after(position, legal), ply + 1, -beta, -alpha)?;
            best = best.max(value);
            if value > alpha {
                alpha = value;
                self.extend_line(ply, legal);
            }
            if value >= beta {
                break;
            }
        }
        Ok(best)
    }
}
