//! Proves results beyond the tables, with any pawns and up to three pieces. `docs/proofs.md` gives the method, and
//! defines a claim and a slice.

mod archive;
mod attempt;
mod claim;
mod effort;
mod ledger;
mod node;
mod numbers;
mod plan;
mod scope;
mod shelf;
mod slice;
mod snags;
mod stage;
mod store;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::{Arc, PoisonError, RwLockWriteGuard};

pub use effort::{Effort, Watch};
use shakmaty::{Chess, Color, Position};

use self::{
    attempt::Attempt,
    claim::{Claim, Goal},
    ledger::Ledger,
    shelf::Shelf,
    slice::MOST_MOVERS,
    store::Store,
};
use crate::{
    bounds::{Bounds, Outcome},
    obstacle::Obstacle,
    rules::{Case, Finding},
};

/// It keeps what it has proven, so the later positions of a game cost little. Clones share that.
#[derive(Clone)]
pub struct Prover(Arc<Shelf>);

impl Default for Prover {
    fn default() -> Self {
        Self(Shelf::first())
    }
}

/// Besides the kings. One of that many is a queen that has promoted, and stands still.
pub const MOST_PROVEN_PIECES: usize = MOST_MOVERS + 1;

/// Whether the position has few enough pieces for a proof.
pub fn is_provable(position: &Chess) -> bool {
    let board = position.board();
    let pieces = (board.occupied() & !board.pawns() & !board.kings()).count();
    let has_promoted = |side: Color| board.by_piece(side.queen()).intersects((!side).backrank());
    pieces <= MOST_MOVERS || pieces == MOST_PROVEN_PIECES && Color::ALL.into_iter().any(has_promoted)
}

impl Prover {
    fn store(&self) -> RwLockWriteGuard<'_, Store> {
        self.0.store.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// One with proofs of its own, within the same memory.
    pub fn sibling(&self) -> Self {
        Self(self.0.sibling())
    }

    /// Takes out all that is proven, if there is any and no proof is under way.
    pub fn take(&self) -> Option<impl Send + use<>> {
        let mut store = self.0.store.try_write().ok()?;
        self.0.note(0);
        (store.bytes() > 0).then(|| std::mem::take(&mut *store))
    }

    /// Forgets what does not fit this much memory, unless a proof is under way.
    pub fn shrink_to(&self, mebibytes: usize) {
        if let Ok(mut store) = self.0.store.try_write() {
            store.shrink_to(mebibytes.saturating_mul(1 << 20));
            self.0.note(store.bytes());
        }
    }

    /// Whether it has anything to recall now.
    pub fn has_proofs(&self) -> bool {
        self.0.store.try_read().is_ok_and(|store| store.bytes() > 0)
    }

    /// Whether a proof can be tried. One that is under way may lead through positions of any pieces.
    pub fn reaches(&self, position: &Chess) -> bool {
        let is_in_tree = |store: &Store| store.trees.iter().any(|tree| tree.contains_key(position));
        is_provable(position) || self.0.store.try_read().is_ok_and(|store| is_in_tree(&store))
    }

    /// The result for the side to move with the clock at zero, if the slices that are ready prove it.
    pub fn peek(&self, position: &Chess) -> Option<Outcome> {
        let store = is_provable(position).then(|| self.0.store.try_read().ok())?.filter(|store| store.bytes() > 0)?;
        let proves = |side, goal| store.proves(Claim { side, goal }, position);
        let us = position.turn();
        if proves(us, Goal::Win) {
            Some(Outcome::Win)
        } else if proves(!us, Goal::Win) {
            Some(Outcome::Loss)
        } else {
            (proves(us, Goal::Hold) && proves(!us, Goal::Hold)).then_some(Outcome::Draw)
        }
    }

    /// The cases are the positions after moves from `position`. Proves the best result among them and then, with at
    /// most `thoroughness` more work, that of each. Also returns why some are left open.
    pub fn prove_best(
        &self,
        position: &Chess,
        cases: &[Case],
        effort: &Effort,
        thoroughness: u64,
    ) -> (Vec<Finding>, Option<Obstacle>) {
        if effort.is_off() {
            return unproven(cases);
        }
        let mut store = self.store();
        let parent = (cases.len() == position.legal_moves().len()).then_some(position);
        let mut attempt = Attempt::new(&mut store, effort, Ledger::new(cases, parent, effort));
        attempt.best(position.turn());
        attempt.archive();
        // If the best result is open, what kept it open is the reason to give.
        let is_best_open = Bounds::of_best(attempt.ledger.bounds(position.turn())).exact().is_none();
        let cause = attempt.obstacle().filter(|_| is_best_open);
        effort.wind_down(thoroughness);
        attempt.shortfall = None;
        attempt.each();
        let outcome = (
            attempt.ledger.findings(),
            attempt.obstacle().map(|last| cause.filter(|_| last != Obstacle::Rules).unwrap_or(last)),
        );
        self.0.note(store.bytes());
        outcome
    }

    /// Tries for the result of every case alike.
    pub fn prove_each(&self, cases: &[Case], effort: &Effort) -> (Vec<Finding>, Option<Obstacle>) {
        if effort.is_off() {
            return unproven(cases);
        }
        let mut store = self.store();
        let mut attempt = Attempt::new(&mut store, effort, Ledger::new(cases, None, effort));
        attempt.each();
        attempt.archive();
        let outcome = (attempt.ledger.findings(), attempt.obstacle());
        self.0.note(store.bytes());
        outcome
    }
}

/// What the rules alone say, where the prover is turned off.
fn unproven(cases: &[Case]) -> (Vec<Finding>, Option<Obstacle>) {
    let finding = |case: &Case| Finding {
        bounds: case.result().map_or(Bounds::OPEN, Bounds::from),
        plies: 0,
        on_board: None,
        dtz: None,
    };
    (cases.iter().map(finding).collect(), Some(Obstacle::Time))
}
