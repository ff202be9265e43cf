//! Tries the claims that are still open on some positions, the cheapest try first.

mod search;

use std::{cmp::Reverse, collections::BinaryHeap};

use shakmaty::{Chess, Color, Position};
use torres_rules::after;

use super::{
    archive,
    claim::Claim,
    effort::{Effort, Shortfall},
    ledger::Ledger,
    node::Node,
    plan::Plan,
    scope::Hope,
    slice::{Point, Slice},
    stage::Stage,
    store::{Store, reaches},
};
use crate::{obstacle::Obstacle, patience::Wait};

/// Every try is first planned up to this much work.
const LEAST_WORK: u64 = 2_000;
/// What is proven with less work than this is not worth a file.
const ARCHIVED_WORK: u64 = 500_000;
/// The proof-number search first runs at this much work on slices, and again each time that has tripled.
const FIRST_SEARCH: u64 = 100_000;
/// It gets this much even if time is short, which is enough for most forced mates.
const SHORT_SEARCH: u64 = 400_000;

/// One claim about some positions of one slice.
struct Question {
    claim: Claim,
    slice: Slice,
    points: Vec<Point>,
    /// The cases that an answer would settle.
    cases: Vec<usize>,
    /// Whether they come by an underpromotion.
    is_unlikely: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Try {
    /// The work on its question so far and `least_work`, times its stage's delay. The lowest comes first.
    priority: u64,
    /// It takes more than this.
    least_work: u64,
    stage: Stage,
    question: usize,
}

pub struct Attempt<'a> {
    store: &'a mut Store,
    effort: &'a Effort,
    pub ledger: Ledger<'a>,
    /// The nodes that have proven something.
    proofs: Vec<Node>,
    /// The work on slices at which the next proof-number search is due, if any is.
    next_search: Option<u64>,
    /// What the searches and their snags have spent. The rest is the work on slices.
    search_work: u64,
    /// Set for a snag: it ends once the effort has spent this much.
    last_work: Option<u64>,
    /// Why some try was not made.
    pub shortfall: Option<Shortfall>,
}

impl<'a> Attempt<'a> {
    /// Takes what earlier requests have proven. The proof's time runs from then on.
    pub fn new(store: &'a mut Store, effort: &'a Effort, ledger: Ledger<'a>) -> Self {
        let mut attempt = Self {
            store,
            effort,
            ledger,
            proofs: Vec::new(),
            next_search: None,
            search_work: 0,
            last_work: None,
            shortfall: None,
        };
        for claim in Claim::ALL {
            attempt.recall(claim);
        }
        effort.start_clock();
        attempt
    }

    fn recall(&mut self, claim: Claim) {
        if let Err(shortfall) = self.ledger.recall(claim, self.store, self.effort) {
            self.note(shortfall);
        }
    }

    /// More time is the first thing to try.
    fn note(&mut self, shortfall: Shortfall) {
        if self.shortfall.is_none() || shortfall == Shortfall::Time {
            self.shortfall = Some(shortfall);
        }
    }

    /// Why some cases are open, if some are.
    pub fn obstacle(&self) -> Option<Obstacle> {
        if self.ledger.bounds(Color::White).all(|bounds| bounds.exact().is_some()) {
            None
        } else if self.ledger.is_spoilable() && !self.effort.is_stopped() {
            Some(Obstacle::Rules)
        } else {
            Some(self.shortfall.clone().map_or(Obstacle::Promotion, Obstacle::from))
        }
    }

    /// A claim of the mover needs one move that bears it out, and a claim of the opponent needs all.
    pub fn best(&mut self, mover: Color) {
        let mut questions = Vec::new();
        for claim in Claim::ALL {
            let Some(parent) = self.ledger.parent else {
                self.ask_of_each(&mut questions, claim, |_| true);
                continue;
            };
            if archive::load_tree(self.store, self.effort, claim, parent).is_some() {
                self.recall(claim);
            }
            ask(&mut questions, claim, parent, &Vec::from_iter(0..self.ledger.cases.len()), false);
            // A capture or a promotion leads to a question that is smaller, or that needs fewer limits.
            let changes_men = |next: &Chess| next.board().material() != parent.board().material();
            if claim.side == mover {
                self.ask_of_each(&mut questions, claim, |next| changes_men(next) || parent.castles().any());
            }
        }
        self.next_search = Some(FIRST_SEARCH);
        self.answer(&questions, |ledger, claim| ledger.settles(claim, mover));
        // The slices can give no more. Where they were hopeless from the start, a game's clock is better spent elsewhere.
        let is_worth_a_try = questions.is_empty() || self.effort.wait == Wait::Fully;
        if is_worth_a_try || self.effort.spent() >= FIRST_SEARCH / 4 {
            self.search(8 * self.effort.spent().max(FIRST_SEARCH));
        }
        self.next_search = None;
    }

    pub fn each(&mut self) {
        let mut questions = Vec::new();
        for claim in Claim::ALL {
            self.ask_of_each(&mut questions, claim, |_| true);
        }
        self.answer(&questions, |_, _| false);
    }

    fn ask_of_each(&self, questions: &mut Vec<Question>, claim: Claim, is_wanted: impl Fn(&Chess) -> bool) {
        for (index, case) in self.ledger.cases.iter().enumerate() {
            if self.ledger.verdict(claim, index).is_none() && is_wanted(&case.position) {
                let board = case.position.board();
                let is_unlikely = self.ledger.parent.is_some_and(|parent| {
                    let (before, mover) = (parent.board(), parent.turn());
                    board.by_piece(mover.pawn()).count() < before.by_piece(mover.pawn()).count()
                        && board.by_piece(mover.queen()) == before.by_piece(mover.queen())
                });
                ask(questions, claim, &case.position, &[index], is_unlikely);
            }
        }
    }

    /// Works until each question is answered or out of reach, or its claim `is_settled`.
    fn answer(&mut self, questions: &[Question], is_settled: impl Fn(&Ledger<'_>, Claim) -> bool) {
        let (mut tries, mut spent) = (BinaryHeap::new(), vec![0; questions.len()]);
        for (number, question) in questions.iter().enumerate() {
            if archive::load(self.store, self.effort, &question.slice, question.claim.goal) {
                self.recall(question.claim);
            }
            let stage = Stage::first(&question.slice, question.claim.goal, question.is_unlikely);
            tries.push(Reverse(Try { priority: 0, least_work: 0, stage, question: number }));
        }
        while let Some(Reverse(this)) = tries.pop() {
            let (question, stage) = (&questions[this.question], this.stage);
            let is_open = question.cases.iter().any(|&case| self.ledger.verdict(question.claim, case).is_none());
            if !is_open || is_settled(&self.ledger, question.claim) {
                continue;
            }
            let priority = |spent: u64, least_work: u64, stage: Stage| (spent + least_work) * stage.delay();
            let spent = &mut spent[this.question];
            if priority(*spent, this.least_work, stage) > this.priority {
                tries.push(Reverse(Try { priority: priority(*spent, this.least_work, stage), ..this }));
                continue;
            }
            let slice_work = self.effort.spent() - self.search_work + this.least_work;
            if self.next_search.is_some_and(|due| slice_work >= due) {
                // The search keeps the threads less busy than a large slice does, and must leave time for one.
                let left = self.effort.affordable();
                self.search(slice_work.min(left / 10).max(SHORT_SEARCH.min(left / 2)));
                self.next_search = Some(3 * slice_work);
                tries.push(Reverse(this));
                continue;
            }
            let (affordable, before) = (self.effort.affordable(), self.effort.spent());
            let affordable = self.last_work.map_or(affordable, |last| affordable.min(last.saturating_sub(before)));
            let most_work = (3 * this.least_work).max(*spent / 2).max(LEAST_WORK).min(affordable);
            let outcome = self.make(question, stage, most_work);
            *spent += self.effort.spent() - before;
            match outcome {
                Ok(has_passed) => {
                    // Only a pawn move can mend a win that takes too long.
                    let is_late =
                        question.cases.iter().any(|&case| self.ledger.is_spoilable_for(question.claim.side, case));
                    let next = if is_late && has_passed && stage.is_proof() {
                        Vec::from_iter(stage.with_more_pushes())
                    } else {
                        stage.next(&question.slice, question.claim.goal, has_passed)
                    };
                    for stage in next {
                        tries.push(Reverse(Try { priority: 0, least_work: 0, stage, ..this }));
                    }
                }
                Err(Shortfall::Time) if self.effort.is_stopped() => return self.note(Shortfall::Time),
                Err(Shortfall::Time) if most_work < affordable => {
                    tries.push(Reverse(Try { least_work: most_work, ..this }))
                }
                Err(shortfall) => self.note(shortfall),
            }
        }
    }

    /// Makes one try, unless it takes more than `most_work`, and says whether it passed at a point that is open.
    fn make(&mut self, question: &Question, stage: Stage, most_work: u64) -> Result<bool, Shortfall> {
        let Question { claim, slice, points, .. } = question;
        let (effort, turn) = (self.effort, points[0].turn);
        let mut scope = stage.scope(slice, claim.goal);
        // A snag is not worth the long solve of a table.
        scope.solves_five_men = scope.solves_five_men && self.last_work.is_none() && effort.wants_five_men();
        let by_tables = Node::by_tables(slice, claim.goal, scope, turn, effort);
        let node = by_tables.unwrap_or_else(|| Node::new(slice.clone(), claim.goal, scope));
        let plan = Plan::new(effort, most_work).of(self.store, vec![(node.clone(), turn)])?;
        let work = plan.work();
        if node.scope.solves_five_men {
            effort.make_room(self.store, effort.bytes_for_long_solve())?;
        }
        let plane = plan.run(self.store)?.remove(0);
        let has_passed = points.iter().any(|&point| reaches(&plane, claim.goal, point));
        if work > 0 {
            log::debug!("{claim:?} in {node}, {stage:?}: {has_passed}, after work of {work}");
        }
        if has_passed && node.scope.hope == Hope::None {
            self.recall(*claim);
            self.proofs.extend((work > 0).then_some(node));
        }
        Ok(has_passed)
    }

    /// Keeps the proofs so far in the cache, if they were costly and somebody has waited for them.
    pub fn archive(&mut self) {
        let (store, effort) = (&mut *self.store, self.effort);
        if effort.wait != Wait::Fully || effort.spent() <= ARCHIVED_WORK {
            return;
        }
        let mut outcome = self.proofs.drain(..).try_for_each(|node| archive::save(store, effort, &node));
        if let Some(parent) = self.ledger.parent {
            outcome = outcome.and_then(|()| {
                Claim::ALL.into_iter().try_for_each(|claim| archive::save_tree(store, effort, claim, parent))
            });
        }
        if let Err(error) = outcome {
            log::warn!("cannot write a proof to the cache: {error}");
        }
    }
}

/// Adds a position to the questions, with the slices that a capture en passant leads to. A queen of ours that has
/// promoted may go on standing still.
fn ask(questions: &mut Vec<Question>, claim: Claim, position: &Chess, cases: &[usize], is_unlikely: bool) {
    if position.castles().any() {
        return;
    }
    let last_rank = (!claim.side).backrank();
    for still in claim.stills(position).filter(|still| still.is_none_or(|square| square.rank() == last_rank)) {
        let Some((slice, point)) = claim.locate(position, still).filter(|(slice, _)| slice.has_wins()) else {
            continue;
        };
        let is_same =
            |other: &&mut Question| other.claim == claim && other.slice == slice && other.points[0].turn == point.turn;
        match questions.iter_mut().find(is_same) {
            Some(question) => {
                question.points.push(point);
                question.cases.extend(cases);
            }
            None => questions.push(Question { claim, slice, points: vec![point], cases: cases.to_vec(), is_unlikely }),
        }
    }
    for capture in position.en_passant_moves() {
        ask(questions, claim, &after(position, capture), cases, is_unlikely);
    }
}
