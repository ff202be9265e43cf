//! Answers "what if" by the oracle or else by a short search.

use std::{cell::RefCell, collections::HashMap, time::Duration};

use shakmaty::{Chess, Color, Move, Position};
use torres_oracle::{Oracle, Outcome, Patience, Wait};
use torres_rules::{Game, after, key};
use torres_search::{Request, Search};
use torres_tablebase::Dtm;

use crate::{
    coach::standing::WINNING,
    engine::{Record, Score, play_on},
};

const NODES: u64 = 60_000;
/// For each question, in about microseconds.
const PROOF_WORK: u64 = 30_000;
/// The same for the one ending that a trade leads to.
const TRADE_PROOF_WORK: u64 = 300_000;
const HASH_MIB: usize = 2;
const TABLE_PLIES: usize = 16;
/// In centipawns: a search has found a draw up to this.
const LEVEL: i32 = 60;

/// A fate is the result for one player, whether it is proven or a search's clear opinion. `None` if the score is
/// neither near level nor decisive.
pub fn fate_of(score: Score, is_for_mover: bool) -> Option<Outcome> {
    match if is_for_mover { score.centipawns() } else { -score.centipawns() } {
        WINNING.. => Some(Outcome::Win),
        value if value <= -WINNING => Some(Outcome::Loss),
        value => (value.abs() <= LEVEL).then_some(Outcome::Draw),
    }
}

/// The text follows "it would".
pub fn verb(fate: Outcome) -> &'static str {
    ["lose", "only draw", "win"][fate as usize]
}

pub struct WhatIf {
    oracle: Oracle,
    /// Once it is stopped no search runs, and what is not known by then stays unsaid.
    patience: Patience,
    trade_proof_time: Duration,
    searched: RefCell<HashMap<u64, Record>>,
}

impl WhatIf {
    pub fn new(oracle: &Oracle, patience: Patience, trade_proof_time: Duration) -> Self {
        let patience = Patience { proof_work: Some(PROOF_WORK), ..patience };
        Self { oracle: oracle.clone(), patience, trade_proof_time, searched: RefCell::default() }
    }

    pub fn dtm(&self, position: &Chess) -> Option<Dtm> {
        self.oracle.dtm_at_hand(position).or_else(|| self.oracle.dtm(position, &self.patience).ok())
    }

    pub fn proven_fate(&self, position: &Chess, player: Color) -> Option<Outcome> {
        let outcome = self.oracle.results(std::slice::from_ref(position), &self.patience).bounds[0].exact()?;
        Some(if position.turn() == player { outcome } else { -outcome })
    }

    /// The same for an ending that the line trades into, which is worth a proof of its own.
    pub fn proven_after_trade(&self, position: &Chess, player: Color) -> Option<Outcome> {
        let (proof_time, proof_work) = (self.trade_proof_time, Some(TRADE_PROOF_WORK));
        let patience =
            Patience { wait: Wait::Briefly, proof_time, proof_work, thoroughness: 0, ..self.patience.clone() };
        let outcome = self.oracle.ask(&Game::new(position.clone()), &patience).bounds.exact()?;
        Some(if position.turn() == player { outcome } else { -outcome })
    }

    /// A short search's opinion for the player, in centipawns.
    pub fn value(&self, position: &Chess, player: Color) -> Option<i32> {
        let value = if position.is_checkmate() { Score::Mate(0) } else { self.search(position)?.score }.centipawns();
        Some(if position.turn() == player { value } else { -value })
    }

    pub fn fate(&self, position: &Chess, player: Color) -> Option<Outcome> {
        if position.is_checkmate() {
            return Some(if position.turn() == player { Outcome::Loss } else { Outcome::Win });
        } else if position.is_game_over() {
            return Some(Outcome::Draw);
        }
        self.proven_fate(position, player).or_else(|| fate_of(self.search(position)?.score, position.turn() == player))
    }

    /// The moves that are proven to give the side to move this fate.
    pub fn moves_with(&self, position: &Chess, fate: Outcome) -> Vec<Move> {
        let keeps = |legal: &Move| self.proven_fate(&after(position, *legal), position.turn()) == Some(fate);
        position.legal_moves().into_iter().filter(keeps).collect()
    }

    /// The moves that mate soonest or resist longest, by the tables.
    pub fn optimal_moves(&self, position: &Chess) -> Vec<Move> {
        let Some(due) = self.dtm(position) else { return Vec::new() };
        let is_optimal = |legal: &Move| self.dtm(&after(position, *legal)).map(Dtm::before) == Some(due);
        position.legal_moves().into_iter().filter(is_optimal).collect()
    }

    /// Best play from here; empty if the game is over or time is up.
    pub fn line(&self, position: &Chess) -> Vec<Move> {
        if self.dtm(position).is_none() {
            return self.search(position).map(|record| record.line).unwrap_or_default();
        }
        let mut line = Vec::new();
        play_on(&Game::new(position.clone()), &self.oracle, &mut line, TABLE_PLIES, false);
        line
    }

    fn search(&self, position: &Chess) -> Option<Record> {
        if let Some(known) = self.searched.borrow().get(&key(position)) {
            return Some(known.clone());
        }
        let is_late = || self.patience.stop.is_cancelled();
        let (game, moves, mut found) = (Game::new(position.clone()), position.legal_moves(), None);
        if moves.is_empty() || is_late() {
            return None;
        }
        let request = Request { nodes: NODES, oracle: Some(&self.oracle), ..Request::new(&game, &moves) };
        Search::new(HASH_MIB).run(&request, &is_late, &mut |iteration| {
            let is_mate = iteration.lines[0].estimate == torres_search::Estimate::Mate;
            let is_settled = is_mate && iteration.depth as usize > iteration.lines[0].moves.len();
            let is_enough = iteration.nodes >= NODES / 3;
            found = iteration.lines.into_iter().next().map(Record::from);
            !is_settled && !is_enough
        });
        if is_late() {
            return None;
        }
        let found = found?;
        self.searched.borrow_mut().insert(key(position), found.clone());
        Some(found)
    }
}
