//! What is known of the positions of one request.

use shakmaty::{Chess, Color, Position};
use torres_rules::{after, men};
use torres_tablebase::Wdl;

use super::{
    claim::{Claim, Goal},
    effort::{Effort, Shortfall},
    node::Node,
    plan::plies_to_win,
    store::Store,
    tree::plies_by_tree,
};
use crate::{
    bounds::{Bounds, Outcome},
    rules::{Case, Finding},
};

struct Known {
    for_white: Bounds,
    plies: u32,
    /// The side whose win is proven on the board, but not within the case's clock and repetitions.
    spoilable: Option<Color>,
    /// The nodes in which its distance has been found.
    measured: Vec<Node>,
}

pub struct Ledger<'a> {
    pub cases: &'a [Case],
    /// The position whose moves lead to the cases, if they are all of its moves.
    pub parent: Option<&'a Chess>,
    known: Vec<Known>,
}

impl<'a> Ledger<'a> {
    /// With what the rules say, and the tables that are at hand.
    pub fn new(cases: &'a [Case], parent: Option<&'a Chess>, effort: &Effort) -> Self {
        let (mut known, tables) = (Vec::new(), effort.tables.solved_only());
        for case in cases {
            let is_fresh = case.position.halfmoves() == 0 && men(&case.position) <= torres_tablebase::MAX_MEN;
            let from_tables = is_fresh.then(|| tables.probe_wdl_after_zeroing(&case.position).ok()).flatten();
            let bounds = match (case.result(), from_tables) {
                (Some(outcome), _) => outcome.into(),
                (None, Some(wdl)) => table_bounds(wdl, case),
                (None, None) => Bounds::OPEN,
            };
            let for_white = case.position.turn().fold_wb(bounds, -bounds);
            known.push(Known { for_white, plies: 0, spoilable: None, measured: Vec::new() });
        }
        Self { cases, parent, known }
    }

    /// Whether the claim is proven or disproven for a case, or can never be proven.
    pub fn verdict(&self, claim: Claim, case: usize) -> Option<bool> {
        let known = &self.known[case];
        if known.spoilable == Some(!claim.side) { Some(false) } else { claim.verdict(known.for_white) }
    }

    /// Whether one case proves a claim of the `mover` at the parent, or disproves one of the opponent.
    pub fn settles(&self, claim: Claim, mover: Color) -> bool {
        (0..self.cases.len()).any(|case| self.verdict(claim, case) == Some(claim.side == mover))
    }

    /// Whether the claim is neither proven nor disproven at the parent.
    pub fn is_open(&self, claim: Claim, mover: Color) -> bool {
        !self.settles(claim, mover) && (0..self.cases.len()).any(|case| self.verdict(claim, case).is_none())
    }

    pub fn bounds(&self, side: Color) -> impl Iterator<Item = Bounds> {
        self.known.iter().map(move |known| side.fold_wb(known.for_white, -known.for_white))
    }

    /// Whether the side wins the case on the board, though perhaps not in the game.
    pub fn is_spoilable_for(&self, side: Color, case: usize) -> bool {
        self.known[case].spoilable == Some(side)
    }

    /// Whether every case that is open is won on the board.
    pub fn is_spoilable(&self) -> bool {
        self.known.iter().all(|known| known.for_white.exact().is_some() || known.spoilable.is_some())
    }

    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (case, known) in self.cases.iter().zip(&self.known) {
            let bounds = case.position.turn().fold_wb(known.for_white, -known.for_white);
            findings.push(Finding { bounds, plies: known.plies, on_board: None, dtz: None });
        }
        findings
    }

    fn raise(&mut self, case: usize, side: Color, least: Outcome) {
        let for_white = &mut self.known[case].for_white;
        match side {
            Color::White => for_white.at_least = for_white.at_least.max(least),
            Color::Black => for_white.at_most = for_white.at_most.min(-least),
        }
    }

    /// Takes in what the store proves of a claim.
    pub fn recall(&mut self, claim: Claim, store: &mut Store, effort: &Effort) -> Result<(), Shortfall> {
        let holds_for_all =
            self.parent.is_some_and(|parent| parent.turn() != claim.side && store.proves(claim, parent));
        let mut unmeasured = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            if self.verdict(claim, index).is_some() || !(holds_for_all || is_proven(store, claim, &case.position)) {
                continue;
            }
            self.raise(index, claim.side, Outcome::Draw);
            if claim.goal == Goal::Win && case.position.halfmoves() == 0 {
                self.raise(index, claim.side, Outcome::Win);
            } else if claim.goal == Goal::Win {
                self.known[index].spoilable = Some(claim.side);
                unmeasured.push(index);
            }
        }
        let mut in_tree = unmeasured.clone();
        in_tree.retain(|&index| store.trees[claim.index()].contains_key(&self.cases[index].position));
        while let Some(first) = unmeasured.last().copied() {
            let proofs = store.proofs(claim, &self.cases[first].position);
            match proofs.into_iter().find(|(node, _)| !self.known[first].measured.contains(node)) {
                Some((node, still)) => self.measure(claim, node, still, &mut unmeasured, store, effort)?,
                None => drop(unmeasured.pop()),
            }
        }
        // The shorter of the two distances counts, so that play cannot go in a circle between a slice and the tree.
        let positions = Vec::from_iter(in_tree.iter().map(|&index| self.cases[index].position.clone()));
        let drawn = Vec::from_iter(in_tree.iter().flat_map(|&index| self.cases[index].drawn.iter().cloned()));
        for (index, plies) in in_tree.into_iter().zip(plies_by_tree(store, effort, claim, &positions, &drawn)?) {
            self.take_distance(index, claim.side, plies);
        }
        Ok(())
    }

    /// Says whether a win of this many plies fits the case.
    fn take_distance(&mut self, index: usize, winner: Color, plies: Option<u32>) -> bool {
        let Some(plies) = plies.filter(|&plies| plies <= self.cases[index].plies_left) else { return false };
        self.raise(index, winner, Outcome::Win);
        let known = &mut self.known[index];
        known.plies = if known.spoilable.take().is_some() { plies } else { plies.min(known.plies) };
        true
    }

    /// Finds the distances of those `unmeasured` cases that the node wins, and takes out those that fit their case.
    fn measure(
        &mut self,
        claim: Claim,
        node: Node,
        still: Option<shakmaty::Square>,
        unmeasured: &mut Vec<usize>,
        store: &mut Store,
        effort: &Effort,
    ) -> Result<(), Shortfall> {
        let point_of =
            |position| claim.locate(position, still).filter(|(slice, _)| *slice == node.slice).map(|(_, point)| point);
        let (mut indices, mut points, mut drawn) = (Vec::new(), Vec::new(), Vec::new());
        for &index in unmeasured.iter() {
            let case = &self.cases[index];
            if store.proofs(claim, &case.position).iter().any(|(proof, _)| *proof == node) {
                indices.push(index);
                points.extend(point_of(&case.position));
                drawn.extend(case.drawn.iter().filter_map(point_of));
            }
        }
        let distances = plies_to_win(store, effort, &node.with_exits(), &points, &drawn)?;
        for (index, plies) in indices.into_iter().zip(distances) {
            self.known[index].measured.push(node.clone());
            if self.take_distance(index, claim.side, plies) {
                unmeasured.retain(|&other| other != index);
            }
        }
        Ok(())
    }
}

/// A promotion that is answered by a capture has no slice of its own.
fn is_proven(store: &Store, claim: Claim, position: &Chess) -> bool {
    let is_taken = || position.capture_moves().into_iter().any(|legal| store.proves(claim, &after(position, legal)));
    store.proves(claim, position) || position.turn() == claim.side && position.halfmoves() == 0 && is_taken()
}

/// A case with no limit on its plies has no fifty-move rule, or comes from a game that the rule has ended.
fn table_bounds(wdl: Wdl, case: &Case) -> Bounds {
    if case.plies_left == u32::MAX { Outcome::of(wdl, false).into() } else { Outcome::of(wdl, true).into() }
}
