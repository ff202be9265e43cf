//! Answers "what if" by the tables, by a short proof of a pawn ending, or else by a short search.

use std::{cell::RefCell, collections::HashMap, time::Instant};

use shakmaty::{Chess, Color, Move, Position};
use torres_tablebase::{Dtm, Tablebase};

use crate::{
    endings::men,
    engine::{Record, Score, play_on, proof_memory_mib},
    prover::{Effort, Outcome, Prover},
    rules::{Game, after, is_pawn_ending, key},
    search::{Request, Search},
};

const NODES: u64 = 60_000;
/// In about microseconds.
const PROOF_WORK: u64 = 30_000;
const HASH_MIB: usize = 2;
const TABLE_PLIES: usize = 16;
/// In centipawns: a search has found a win from the first on, and a draw up to the second.
const WON: i32 = 300;
const LEVEL: i32 = 60;

/// A result for one player. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Loss,
    Draw,
    Win,
}

impl Fate {
    /// `None` if the score is neither near level nor decisive.
    pub fn of(score: Score, is_for_mover: bool) -> Option<Self> {
        match if is_for_mover { score.centipawns() } else { -score.centipawns() } {
            WON.. => Some(Self::Win),
            value if value <= -WON => Some(Self::Loss),
            value => (value.abs() <= LEVEL).then_some(Self::Draw),
        }
    }

    /// Reads on from "it would".
    pub fn verb(self) -> &'static str {
        ["lose", "only draw", "win"][self as usize]
    }
}

pub struct Oracle {
    tables: Tablebase,
    solved: Tablebase,
    /// Set where the position to be explained has a proof.
    pub prover: Option<Prover>,
    /// It waits for the tables of up to this many men.
    patient_men: usize,
    /// No search runs past it, and what is not known by then stays unsaid.
    deadline: Option<Instant>,
    searched: RefCell<HashMap<u64, Record>>,
}

impl Oracle {
    pub fn new(tables: &Tablebase, patient_men: usize, deadline: Option<Instant>) -> Self {
        Self {
            tables: tables.clone(),
            solved: tables.solved_only(),
            prover: None,
            patient_men,
            deadline,
            searched: RefCell::default(),
        }
    }

    fn tables_for(&self, position: &Chess) -> &Tablebase {
        if men(position) <= self.patient_men { &self.tables } else { &self.solved }
    }

    pub fn dtm(&self, position: &Chess) -> Option<Dtm> {
        self.tables_for(position).probe_dtm(position).ok()
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    /// For the side to move.
    fn proven(&self, position: &Chess) -> Option<Outcome> {
        if let Ok(wdl) = self.tables_for(position).probe_wdl_after_zeroing(position) {
            return Some(wdl.into());
        }
        let (prover, is_late) = (self.prover.as_ref().filter(|_| is_pawn_ending(position))?, &|| self.is_late());
        let effort = Effort::new(PROOF_WORK, proof_memory_mib(&self.tables), is_late);
        let outcome = prover.prove_all(std::slice::from_ref(position), &self.solved, &effort).0[0].exact()?;
        Some(position.turn().fold_wb(outcome, -outcome))
    }

    pub fn proven_fate(&self, position: &Chess, player: Color) -> Option<Fate> {
        let outcome = self.proven(position)?;
        let outcome = if position.turn() == player { outcome } else { -outcome };
        Some([Fate::Loss, Fate::Draw, Fate::Win][outcome as usize])
    }

    pub fn fate(&self, position: &Chess, player: Color) -> Option<Fate> {
        if position.is_checkmate() {
            return Some(if position.turn() == player { Fate::Loss } else { Fate::Win });
        } else if position.is_game_over() {
            return Some(Fate::Draw);
        }
        self.proven_fate(position, player).or_else(|| Fate::of(self.search(position)?.score, position.turn() == player))
    }

    /// The moves that are proven to give the side to move this fate.
    pub fn moves_with(&self, position: &Chess, fate: Fate) -> Vec<Move> {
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
        play_on(&Game::new(position.clone()), &self.solved, &mut line, TABLE_PLIES, false);
        line
    }

    fn search(&self, position: &Chess) -> Option<Record> {
        if let Some(known) = self.searched.borrow().get(&key(position)) {
            return Some(known.clone());
        }
        let is_late = || self.is_late();
        let (game, moves, mut found) = (Game::new(position.clone()), position.legal_moves(), None);
        if moves.is_empty() || is_late() {
            return None;
        }
        let request = Request { nodes: NODES, tablebase: Some(&self.solved), ..Request::new(&game, &moves) };
        Search::new(HASH_MIB).run(&request, &is_late, &mut |iteration| {
            let is_mate = iteration.lines[0].estimate == crate::search::Estimate::Mate;
            let is_settled = is_mate && iteration.depth as usize > iteration.lines[0].moves.len();
            found = iteration.lines.into_iter().next().map(Record::from);
            !is_settled
        });
        let found = found.filter(|_| !is_late())?;
        self.searched.borrow_mut().insert(key(position), found.clone());
        Some(found)
    }
}
