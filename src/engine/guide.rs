//! Guides a search by what the oracle has proven, so that its choice gives nothing away.

use std::cmp::Reverse;

use shakmaty::{Chess, Move};
use torres_oracle::{Answer, Outcome, ProvenMove};
use torres_rules::after;

use super::{
    record::{Record, Score},
    task::Task,
};

/// To give up a proven draw for an open move, the search must see this many centipawns in it, at this depth or more.
const WORTH_THE_RISK: i32 = 300;
const TRUSTED_DEPTH: u32 = 16;

pub struct Guide<'a> {
    task: &'a Task<'a>,
    answer: &'a Answer,
    /// The moves that give away nothing that is proven.
    pub safest: Vec<Move>,
    /// What is proven of the first of them.
    safe: ProvenMove,
}

impl<'a> Guide<'a> {
    /// The `answer` is about the task's allowed moves. `None` if it says nothing of them.
    pub fn new(task: &'a Task<'a>, answer: &'a Answer) -> Option<Self> {
        answer.source?;
        let unordered = answer.safest();
        let safest = Vec::from_iter(task.allowed.iter().copied().filter(|legal| unordered.contains(legal)));
        let safe = *answer.of(*safest.first()?)?;
        Some(Self { task, answer, safest, safe })
    }

    /// The moves to search: the safest, any that may win, and as many of the next best as fill the lines.
    pub fn candidates(&self) -> Vec<Move> {
        let may_win = |legal| self.answer.of(legal).is_some_and(|proven| proven.bounds.at_most == Outcome::Win);
        let mut moves = self.task.allowed.clone();
        moves.retain(|&legal| self.safest.contains(&legal) || may_win(legal));
        for proven in &self.answer.moves {
            if moves.len() < self.task.settings.lines && !moves.contains(&proven.legal) {
                moves.push(proven.legal);
            }
        }
        moves
    }

    /// Whether the search must steer for a capture or pawn move by results alone, as no distance shows the way.
    pub fn lacks_distances(&self) -> bool {
        self.safe.dtz.is_none()
    }

    /// Whether only a mate could change the choice.
    pub fn has_decided(&self) -> bool {
        let has_distance = self.safe.dtz.is_some_and(|dtz| dtz.plies().is_some());
        has_distance || self.safe.bounds.at_least == Outcome::Win && self.safest.len() == 1
    }

    pub fn hits(&self) -> u64 {
        self.answer.hits()
    }

    /// Whether the search's choice at this depth may be played.
    pub fn accepts(&self, choice: &Record, depth: u32) -> bool {
        if self.safest.contains(&choice.first()) {
            return true;
        }
        if choice.score.mate().is_some_and(|moves| moves > 0) {
            return self.safe.dtm.is_none();
        }
        let is_open = self
            .answer
            .of(choice.first())
            .is_some_and(|proven| proven.bounds.at_most == Outcome::Win && proven.on_board.is_none());
        let is_clear_win = depth >= TRUSTED_DEPTH && choice.score.centipawns() >= WORTH_THE_RISK;
        is_open && is_clear_win && self.safe.bounds.at_least == Outcome::Draw
    }

    /// A searched line, with what is proven of it. A mate that the search has found stands.
    pub fn corrected(&self, mut record: Record) -> Record {
        let Some(&proven) = self.answer.of(record.first()) else { return record };
        let known = Record::from(proven);
        record.proven = known.proven;
        let Score::Centipawns(value) = record.score else { return record };
        record.score = if proven.verdict.is_some() || proven.on_board.is_some() {
            known.score
        } else if proven.bounds.at_least == Outcome::Draw {
            Score::Centipawns(value.max(0))
        } else if proven.bounds.at_most == Outcome::Draw {
            Score::Centipawns(value.min(0))
        } else {
            record.score
        };
        record.line.truncate(self.sound_plies(&record.line));
        record
    }

    /// How much of the line comes before the first reply that is known to change the result.
    fn sound_plies(&self, line: &[Move]) -> usize {
        let result = |position: &Chess| self.task.oracle.wdl_at_hand(position).map(|wdl| Outcome::of(wdl, false));
        let mut position = after(self.task.game.position(), line[0]);
        let Some(mut due) = result(&position) else { return line.len() };
        for (ply, &legal) in line.iter().enumerate().skip(1) {
            position = after(&position, legal);
            due = -due;
            if result(&position).is_some_and(|outcome| outcome != due) {
                return ply;
            }
        }
        line.len()
    }

    /// The choice, and then the other searched lines, best first.
    pub fn ranked(&self, choice: Record, mut others: Vec<Record>) -> Vec<Record> {
        others.retain(|record| record.first() != choice.first());
        let mut records = Vec::from_iter([choice].into_iter().chain(others).map(|record| self.corrected(record)));
        records[1..].sort_by_key(|record| {
            // A proof does not say how long a loss can be put off, so such moves keep the search's order.
            let has_no_distance = record.proven.is_some_and(|proven| proven.dtz.is_none());
            let is_lost = record.score.result() == Some(Outcome::Loss);
            Reverse(if is_lost && has_no_distance { i32::MIN } else { record.score.centipawns() })
        });
        records
    }
}
