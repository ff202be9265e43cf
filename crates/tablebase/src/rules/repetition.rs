//! Corrects one side's wins for the positions that a game has seen twice, which draw if they come again.
//!
//! Usually few distances change. They are found backwards from the repeated positions, shortest first, and only as far
//! as the moves of the current position need. Where that would take longer than solving the slice again, it is solved
//! again.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;
use shakmaty::{CastlingMode, Chess, Color, EnPassantMode, Position, PositionError, Setup, attacks};

use super::{
    game::{after, repetition_key},
    plain::by_move,
};
use crate::{
    Error, MAX_MEN, Metric,
    index::{Placement, Slice},
    schedule::Access,
    solver::Drawn,
    storage::{Key, Table},
    value::Distance,
};

/// Examining a position takes about as long as solving a row, so the backward search may examine one for each row of
/// the slice, up to this many.
const MOST_CHECKS: usize = 200_000;

/// The plies of a position that is not won so far, and of one that never will be.
const OPEN: u32 = u32::MAX - 1;
const DRAWN: u32 = u32::MAX;

/// Gives the distance of a position with no regard for the game's history.
pub type Plain<'a> = &'a mut dyn FnMut(&Chess, Metric) -> Result<Distance, Error>;

#[derive(Clone, PartialEq, Eq)]
pub struct Question {
    pub attacker: Color,
    pub metric: Metric,
    /// The repeated positions that the attacker would otherwise win, in the order of their keys.
    pub drawn: Vec<Chess>,
}

enum Answer {
    /// The distances that change, by key, as far as the position with this key needs them.
    Few(u64, FxHashMap<u64, u32>),
    Slice(Box<Table>),
    /// The slice with its symmetry kept, so that the mirror images of the repeated positions are draws too.
    WithImages(Box<Table>),
}

pub struct Correction {
    question: Question,
    answer: Answer,
}

impl Correction {
    pub fn new(question: Question, position: &Chess, access: &Access, plain: Plain<'_>) -> Result<Self, Error> {
        let (placement, _) = question.place(position);
        let slice = placement.locate_in(false).slice;
        let mut search = Search::new(&question, plain);
        // A caller that may not solve has little time, and leaves a long search to one that may.
        let rows = if access.may_solve { slice.rows() } else { slice.rows().min(4096) };
        let answer = if search.run(position, question.affordable(slice, rows.min(MOST_CHECKS)), access)? {
            Answer::Few(repetition_key(position), search.changed)
        } else {
            Answer::Slice(
                access.solve_with_draws(Key { slice, metric: question.metric }, &question.entries(false))?.into(),
            )
        };
        Ok(Self { question, answer })
    }

    /// Without pawns this takes a sixth of the memory of the exact solve. Its wins are true, but may be longer than
    /// they need be, and it may miss some.
    pub fn with_images(question: Question, position: &Chess, access: &Access) -> Result<Self, Error> {
        let key = Key { slice: question.place(position).0.locate().slice, metric: question.metric };
        let answer = Answer::WithImages(access.solve_with_draws(key, &question.entries(true))?.into());
        Ok(Self { question, answer })
    }

    pub fn serves(&self, question: &Question, position: &Chess) -> bool {
        let is_exact = match self.answer {
            Answer::Few(key, _) => key == repetition_key(position),
            Answer::Slice(_) => true,
            Answer::WithImages(_) => false,
        };
        is_exact && self.question == *question
    }

    pub fn serves_with_images(&self, question: &Question) -> bool {
        matches!(self.answer, Answer::WithImages(_)) && self.question == *question
    }

    /// The plies to the attacker's win in a position of the slice, where the table has `plies`.
    pub fn correct(&self, position: &Chess, plies: u32) -> Result<Option<u32>, Error> {
        match &self.answer {
            Answer::Few(_, changed) => {
                Ok(Some(*changed.get(&repetition_key(position)).unwrap_or(&plies)).filter(|&plies| plies < OPEN))
            }
            Answer::Slice(table) | Answer::WithImages(table) => {
                let (placement, king) = self.question.place(position);
                let turn = Color::from_white(position.turn() == self.question.attacker);
                table
                    .probe(placement.locate_in(table.key.slice.is_folded()), king, turn)
                    .map_err(|_| Error::OutOfMemory { needed_mib: 1, budget_mib: None })
            }
        }
    }
}

impl Question {
    fn place(&self, position: &Chess) -> (Placement, shakmaty::Square) {
        Placement::of(position.board(), self.attacker).expect("the position was admitted")
    }

    /// Most tables of five men's mates lack one side to move, which makes a check about this much dearer.
    fn affordable(&self, slice: Slice, checks: usize) -> usize {
        if self.metric == Metric::Dtm && slice.men_count() == MAX_MEN { checks / 8 } else { checks }
    }

    /// Like pieces give a position several entries: one for each order of the men. In a slice that `folds`, a king on
    /// the long diagonal doubles them.
    fn entries(&self, folds: bool) -> Vec<Drawn> {
        let mut entries = Vec::new();
        let mut positions = self.drawn.clone();
        if folds {
            positions.extend(self.drawn.iter().filter_map(flipped));
        }
        for position in &positions {
            let (placement, king) = self.place(position);
            let mut orders = vec![placement];
            for last in 1..orders[0].men.len() {
                for order in orders.clone() {
                    for other in (0..last).filter(|&other| order.men[other].piece == order.men[last].piece) {
                        let mut swapped = order.clone();
                        swapped.men.swap(other, last);
                        orders.push(swapped);
                    }
                }
            }
            for location in orders.iter().map(|order| order.locate_in(folds)) {
                let turn = Color::from_white(position.turn() == self.attacker);
                entries.push(Drawn { turn, word: location.word, black_king: location.symmetry.square(king) });
            }
        }
        entries
    }

    /// The plies to the attacker's win, if this distance of `position` is one.
    pub fn plies(&self, position: &Chess, distance: Distance) -> Option<u32> {
        distance.plies().filter(|_| (distance > Distance::Draw) == (position.turn() == self.attacker))
    }
}

/// At each ply, every position that the attacker still wins sooner has its true distance.
struct Search<'a> {
    question: &'a Question,
    plain: Plain<'a>,
    changed: FxHashMap<u64, u32>,
    /// The ply at which to check a position, and its place in `queued`.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    queued: Vec<Chess>,
}

impl<'a> Search<'a> {
    fn new(question: &'a Question, plain: Plain<'a>) -> Self {
        Self { question, plain, changed: FxHashMap::default(), queue: BinaryHeap::new(), queued: Vec::new() }
    }

    /// Returns false if `checks` were not enough.
    fn run(&mut self, root: &Chess, checks: usize, access: &Access) -> Result<bool, Error> {
        for position in &self.question.drawn {
            self.changed.insert(repetition_key(position), DRAWN);
        }
        for position in &self.question.drawn {
            self.check_predecessors(position, 0, true)?;
        }
        let quiet = root.legal_moves().into_iter().filter(|legal| !legal.is_zeroing());
        let wanted: Vec<Chess> = quiet.map(|legal| after(root, legal)).collect();
        let (mut current, mut checked) = (0, FxHashMap::default());
        while let Some(Reverse((ply, place))) = self.queue.pop() {
            if ply > current {
                current = ply;
                if self.are_settled(&wanted, ply)? {
                    return Ok(true);
                }
            }
            let position = self.queued[place].clone();
            if checked.insert(repetition_key(&position), ply) != Some(ply) {
                access.cancel.check()?;
                self.check(&position, ply)?;
            }
            if checked.len() > checks || self.queued.len() > 2 * MOST_CHECKS {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn are_settled(&mut self, positions: &[Chess], ply: u32) -> Result<bool, Error> {
        for position in positions {
            if (ply..DRAWN).contains(&self.plies(position)?) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn in_table(&mut self, position: &Chess) -> Result<u32, Error> {
        let distance = (self.plain)(position, self.question.metric)?;
        Ok(self.question.plies(position, distance).unwrap_or(DRAWN))
    }

    fn plies(&mut self, position: &Chess) -> Result<u32, Error> {
        self.changed.get(&repetition_key(position)).copied().map_or_else(|| self.in_table(position), Ok)
    }

    fn enqueue(&mut self, position: Chess, ply: u32) {
        self.queue.push(Reverse((ply, self.queued.len())));
        self.queued.push(position);
    }

    /// Finds whether the attacker wins the position in `ply` plies, given that it does not in fewer.
    fn check(&mut self, position: &Chess, ply: u32) -> Result<(), Error> {
        let (key, attacks) = (repetition_key(position), position.turn() == self.question.attacker);
        let known = self.changed.get(&key).copied();
        if known.is_some_and(|plies| plies != OPEN) {
            return Ok(());
        }
        let mut best = if attacks { DRAWN } else { 0 };
        for legal in position.legal_moves() {
            let plies = if legal.is_zeroing() {
                let distance = by_move(position, legal, self.question.metric, self.plain)?;
                self.question.plies(position, distance).unwrap_or(DRAWN)
            } else {
                let left = self.plies(&after(position, legal))?;
                left + u32::from(left < OPEN)
            };
            best = if attacks { best.min(plies) } else { best.max(plies) };
            if attacks && best <= ply || !attacks && best == DRAWN {
                break;
            }
        }
        let is_won = best <= ply;
        if is_won && known.is_none() {
            return Ok(());
        }
        self.changed.insert(key, if is_won || best == DRAWN { best } else { OPEN });
        if !is_won && best < OPEN {
            self.enqueue(position.clone(), best);
        }
        if known.is_none() || is_won || best == DRAWN {
            self.check_predecessors(position, ply, known.is_none())?;
        }
        Ok(())
    }

    /// Queues the positions that a change to this one at `ply` may affect. If it has just `lost` the table's distance,
    /// they include those that relied on it.
    fn check_predecessors(&mut self, position: &Chess, ply: u32, lost: bool) -> Result<(), Error> {
        let relied_on = self.in_table(position)?;
        for earlier in predecessors(position) {
            match self.changed.get(&repetition_key(&earlier)) {
                Some(&OPEN) => self.enqueue(earlier, ply + 1),
                None if lost => {
                    let plies = self.in_table(&earlier)?;
                    if plies != DRAWN && plies > relied_on {
                        self.enqueue(earlier, plies);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// A position without pawns, mirrored in a long diagonal.
fn flipped(position: &Chess) -> Option<Chess> {
    if position.board().pawns().any() {
        return None;
    }
    let mut setup = Setup { board: position.board().clone(), turn: position.turn(), ..Setup::empty() };
    setup.board.flip_diagonal();
    setup.position(CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).ok()
}

/// The positions from which a move that resets no clock leads here.
fn predecessors(position: &Chess) -> Vec<Chess> {
    let (board, mut earlier) = (position.board(), Vec::new());
    let mut setup = position.to_setup(EnPassantMode::Legal);
    (setup.turn, setup.ep_square) = (!position.turn(), None);
    for to in position.them() & !board.pawns() {
        let Some(piece) = board.piece_at(to) else { continue };
        for from in attacks::attacks(to, piece, board.occupied()) & !board.occupied() {
            let mut setup = setup.clone();
            setup.board.discard_piece_at(to);
            setup.board.set_piece_at(from, piece);
            earlier.extend(setup.position(CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).ok());
        }
    }
    earlier
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Material, Options, rules::halves::Halves, storage::Store};

    #[test]
    fn correcting_a_few_positions_agrees_with_solving_again() {
        let access = Access::new(Store::new(Options { cache: None, ..Options::default() }));
        let (mut rng, mut changed) = (fastrand::Rng::with_seed(9), 0);
        for (name, metric) in
            [("KRK", Metric::Dtm), ("KPK", Metric::Dtm), ("KPKP", Metric::Dtz), ("KRKP", Metric::Dtz)].repeat(30)
        {
            let mut plain = |position: &Chess, metric| Halves::default().look_up(&access, position, metric);
            let slice = rng.choice(Slice::all_of(&name.parse::<Material>().unwrap())).unwrap();
            let placement = slice.placement(rng.usize(..64 * slice.rows()));
            let king = rng.choice(Vec::from_iter(shakmaty::Bitboard(placement.legal(Color::White))));
            let Some(root) = king.and_then(|king| placement.position(king, Color::White, Color::White)) else {
                continue;
            };
            // Positions on the best line are those that matter.
            let (mut question, mut walk) =
                (Question { attacker: Color::White, metric, drawn: Vec::new() }, root.clone());
            for _ in 0..6 {
                let mut quiet = Vec::from_iter(walk.legal_moves().into_iter().filter(|legal| !legal.is_zeroing()));
                quiet.sort_by_key(|&legal| by_move(&walk, legal, metric, &mut plain).unwrap());
                let Some(legal) = quiet.pop() else { break };
                walk.play_unchecked(legal);
                if question.plies(&walk, plain(&walk, metric).unwrap()).is_some() && rng.bool() {
                    question.drawn.push(walk.clone());
                }
            }
            let mut search = Search::new(&question, &mut plain);
            if !search.run(&root, 20_000, &access).unwrap() {
                continue;
            }
            let few = Correction { question: question.clone(), answer: Answer::Few(0, search.changed) };
            let table = access.solve_with_draws(Key { slice, metric }, &question.entries(false)).unwrap();
            let whole = Correction { question: question.clone(), answer: Answer::Slice(table.into()) };
            for child in
                root.legal_moves().into_iter().filter(|legal| !legal.is_zeroing()).map(|legal| after(&root, legal))
            {
                if let Some(plies) = question.plies(&child, plain(&child, metric).unwrap()) {
                    assert_eq!(
                        few.correct(&child, plies),
                        whole.correct(&child, plies),
                        "{child:?} {:?}",
                        question.drawn
                    );
                    changed += usize::from(whole.correct(&child, plies) != Ok(Some(plies)));
                }
            }
        }
        assert!(changed > 20, "{changed}");
    }
}
