//! Proves the results of endings with kings and pawns alone. `docs/pawn-endings.md` gives the method.

mod attempt;
mod bounds;
mod claim;
mod effort;
mod exit;
mod findings;
mod grid;
mod knowledge;
mod pawn_slice;
mod promotion;
mod queen_slice;
mod queens;
mod races;
mod root;
mod scope;
mod skirmish;
mod structure;
#[cfg(test)]
mod tests;

use std::{
    cmp::Reverse,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

pub use bounds::{Bounds, Outcome};
pub use effort::{Effort, Shortfall};
use shakmaty::{Chess, EnPassantMode, Move, Position, Setup};
use torres_tablebase::{Game, Tablebase};

use self::{attempt::Attempt, findings::Findings};
use crate::rules::from_setup;

#[derive(Clone, Copy, Debug)]
pub struct ProvenMove {
    pub legal: Move,
    pub bounds: Bounds,
    /// In a win or a loss, the winner needs at most this many plies to the next zeroing move or mate, with this one.
    pub plies: u32,
}

#[derive(Clone, Debug)]
pub struct Proof {
    /// In the order of their [`Bounds`], and the quickest win first.
    pub moves: Vec<ProvenMove>,
    /// Set if a move's result is not exact.
    pub shortfall: Option<Shortfall>,
}

impl Proof {
    /// For the side to move.
    pub fn bounds(&self) -> Bounds {
        Bounds::of_best(self.moves.iter().map(|proven| proven.bounds))
    }

    /// The moves that the proof leaves as good as any, or that may yet be better. Of wins, only the quickest are sure
    /// to make progress.
    pub fn candidates(&self) -> Vec<Move> {
        let (floor, first) = (self.bounds().at_least, self.moves[0]);
        let is_candidate = |proven: &&ProvenMove| match floor {
            Outcome::Win => proven.bounds == first.bounds && proven.plies == first.plies,
            Outcome::Draw => proven.bounds.at_least == floor || proven.bounds.at_most > floor,
            Outcome::Loss => proven.bounds.at_most > floor || first.bounds.at_most == floor,
        };
        self.moves.iter().filter(is_candidate).map(|proven| proven.legal).collect()
    }
}

/// It keeps what it has proven, so the later positions of a game cost little. Clones share that.
#[derive(Clone, Default)]
pub struct Prover(Arc<Mutex<Findings>>);

impl Prover {
    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_empty(&self) -> bool {
        self.findings().bytes() == 0
    }

    /// Proves the best result among these moves and then, with at most `thoroughness` more work, that of each.
    pub fn prove(
        &self,
        game: &Game,
        moves: &[Move],
        tables: &Tablebase,
        fifty_move_rule: bool,
        effort: &Effort<'_>,
        thoroughness: u64,
    ) -> Proof {
        let (mover, games) = (game.position().turn(), moves.iter().map(|&legal| game.after(legal)).collect());
        let mut findings = self.findings();
        let mut attempt = Attempt::new(&mut findings, tables, effort, fifty_move_rule, games);
        let mut outcome = attempt.recall().and_then(|()| attempt.best(mover));
        if outcome.is_ok() {
            let is_exact = Bounds::of_best(attempt.known.iter().map(|known| known.for_side(mover))).exact().is_some();
            effort.wind_down(thoroughness);
            // What left the position itself open is the better reason to give.
            outcome = attempt.each().or_else(|stop| if is_exact { Err(stop) } else { Ok(()) });
        }
        let mut proven = Vec::new();
        for (&legal, known) in moves.iter().zip(&attempt.known) {
            proven.push(ProvenMove { legal, bounds: known.for_side(mover), plies: known.plies + 1 });
        }
        proven.sort_by_key(|proven| (Reverse(proven.bounds), proven.plies));
        Proof { moves: proven, shortfall: attempt.shortfall(outcome) }
    }

    /// The bounds of positions for White, as if their clocks were fresh.
    pub fn prove_all(
        &self,
        positions: &[Chess],
        tables: &Tablebase,
        effort: &Effort<'_>,
    ) -> (Vec<Bounds>, Option<Shortfall>) {
        let afresh = |position: &Chess| from_setup(Setup { halfmoves: 0, ..position.to_setup(EnPassantMode::Legal) });
        let games = positions.iter().map(|position| Game::new(afresh(position).unwrap_or(position.clone()))).collect();
        let mut findings = self.findings();
        let mut attempt = Attempt::new(&mut findings, tables, effort, false, games);
        let outcome = attempt.recall().and_then(|()| attempt.each());
        (attempt.known.iter().map(|known| known.bounds).collect(), attempt.shortfall(outcome))
    }
}
