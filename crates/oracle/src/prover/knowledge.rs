//! What is proven of one claim, and what is hoped for: what holds if all unsolved promotions succeed.

use rustc_hash::FxHashMap;
use shakmaty::Square;

use super::{
    exit::{Promotion, Target},
    grid::Grid,
    pawn_slice::{NO_POSITIONS, PawnSlice, Positions},
    scope::{Reach, Scope},
    skirmishes::Skirmishes,
    structure::{Goal, Side, Structure},
};

/// About what a hash table spends on each entry.
const ENTRY_BYTES: usize = 64;

#[derive(Default)]
pub struct Knowledge {
    proven: FxHashMap<Structure, Box<Positions>>,
    /// `None` where nothing is hoped for that is not proven.
    hoped: FxHashMap<(Structure, Scope), Option<Box<Positions>>>,
    hopeful_slices: usize,
    /// The placements of the kings after each promotion that are proven, and those that have been tried.
    followed: FxHashMap<Promotion, Box<Grid>>,
    tried: FxHashMap<(Promotion, Reach), Box<Grid>>,
    pub skirmishes: Skirmishes,
}

impl Knowledge {
    pub fn bytes(&self) -> usize {
        (self.proven.len() + self.hopeful_slices) * size_of::<Positions>()
            + (self.followed.len() + self.tried.len()) * (size_of::<Grid>() + ENTRY_BYTES)
            + (self.proven.len() + self.hoped.len()) * ENTRY_BYTES
            + self.skirmishes.bytes()
    }

    pub fn proven_in(&self, structure: Structure) -> Option<&Positions> {
        self.proven.get(&structure).map(Box::as_ref)
    }

    /// What is hoped for and not proven, once the slice has been solved in this scope.
    pub fn hoped_in(&self, structure: Structure, scope: Scope) -> Option<&Positions> {
        Some(self.hoped.get(&(structure, scope.in_structure(structure)))?.as_deref().unwrap_or(&NO_POSITIONS))
    }

    pub fn proven(&self, target: Target) -> Grid {
        match target {
            Target::Pawns(structure, side) => self.proven_in(structure).unwrap_or(&NO_POSITIONS)[side as usize],
            Target::Promoted(promotion) => {
                let followed = self.followed.get(&promotion).map_or(Grid::EMPTY, |followed| **followed);
                let (capture, taken) = promotion.capture();
                if capture.taker == Side::Us { followed | capture.before(self.proven(taken)) } else { followed }
            }
        }
    }

    pub fn hoped(&self, target: Target, scope: Scope, goal: Goal) -> Grid {
        let beyond_proof = match target {
            Target::Pawns(structure, side) => self.hoped_in(structure, scope).unwrap_or(&NO_POSITIONS)[side as usize],
            Target::Promoted(promotion) => {
                let ((capture, taken), rest) = (promotion.capture(), promotion.rest);
                let after_capture = || self.hoped(taken, scope, goal);
                let tried = || self.tried.get(&(promotion, scope.reach)).map_or(Grid::EMPTY, |tried| **tried);
                let untried = || rest.legal(capture.taker) - tried();
                match (promotion.mover(), scope.has_skirmishes()) {
                    (Side::Us, false) => untried() - capture.before(rest.legal(Side::Us)),
                    (Side::Us, true) => untried() - capture.before(rest.legal(Side::Us) - after_capture()),
                    (Side::Them, true) if promotion.can_be_met(goal) => untried() | capture.before(after_capture()),
                    (Side::Them, _) => capture.before(after_capture()),
                }
            }
        };
        beyond_proof | self.proven(target)
    }

    pub fn set(&mut self, structure: Structure, scope: Scope, proven: Positions, hoped: Positions) {
        self.proven.insert(structure, Box::new(proven));
        let hoped = (hoped != NO_POSITIONS).then(|| Box::new(hoped));
        self.hopeful_slices += usize::from(hoped.is_some());
        let earlier = self.hoped.insert((structure, scope.in_structure(structure)), hoped);
        self.hopeful_slices -= usize::from(earlier.flatten().is_some());
    }

    /// Adds to what is known after a promotion.
    pub fn learn(&mut self, promotion: Promotion, reach: Reach, proven: Grid, tried: Grid) {
        let known = self.followed.entry(promotion).or_insert_with(|| Box::new(Grid::EMPTY));
        **known = **known | proven;
        let known = self.tried.entry((promotion, reach)).or_insert_with(|| Box::new(Grid::EMPTY));
        **known = **known | tried;
    }

    /// An upper bound on the plies to the next zeroing move or mate, in a win that never meets `barred`.
    pub fn plies_to_win(
        &self,
        structure: Structure,
        side: Side,
        kings: [Square; 2],
        barred: &Positions,
    ) -> Option<u32> {
        let (slice, mut rounds) = (PawnSlice::new(structure, Goal::Win), 0);
        let is_in = |positions: &Positions| positions[side as usize].contains(kings[0], kings[1]);
        let ends = slice.ends(|_, target| self.proven(target));
        let won = slice.solve(&ends, barred, |round| rounds += u32::from(!is_in(round)));
        is_in(&won).then_some(2 * rounds + 1 + side as u32)
    }
}
