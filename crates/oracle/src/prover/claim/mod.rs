//! Proves that one side wins, or that it does not lose.
//!
//! Each slice has the positions that are *proven*, and those that are *hoped for*, which hold if all unsolved
//! promotions succeed. The prover picks one strategy that works on that assumption, and solves only the promotions that
//! it reaches. If one fails, it picks another strategy, until one is proven or none is left.

mod promotion;
mod skirmish;

use shakmaty::Square;
use torres_tablebase::{Error, Tablebase};

use super::{
    effort::{Effort, Shortfall, Work},
    exit::Target,
    findings::{Aim, Findings},
    grid::Grid,
    knowledge::Knowledge,
    pawn_slice::{Ends, NO_POSITIONS, PawnSlice, Positions},
    races,
    scope::Scope,
    structure::{Goal, Side, Structure},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    /// It is proven already.
    Memory,
    /// It holds if all unsolved promotions succeed.
    Hope,
    /// It can be proven, with whatever work that takes.
    Proof,
}

pub struct Claim<'a> {
    pub aim: Aim,
    pub findings: &'a mut Findings,
    pub tables: &'a Tablebase,
    pub effort: &'a Effort,
}

impl Claim<'_> {
    pub fn knowledge(&self) -> &Knowledge {
        self.findings.of(self.aim)
    }

    fn hoped(&self, target: Target, scope: Scope) -> Grid {
        self.knowledge().hoped(target, scope, self.aim.goal)
    }

    /// Those of the `wanted` placements that are hoped for and not proven.
    pub fn open(&self, target: Target, wanted: Grid, scope: Scope) -> Grid {
        (wanted & self.hoped(target, scope)) - self.knowledge().proven(target)
    }

    /// Whether one position passes the test.
    pub fn passes(&mut self, test: Test, target: Target, kings: [Square; 2], scope: Scope) -> Result<bool, Shortfall> {
        let is_proven = |claim: &Self| claim.knowledge().proven(target).contains(kings[0], kings[1]);
        if test == Test::Memory || is_proven(self) {
            return Ok(is_proven(self));
        }
        self.admit(target.structure())?;
        if test == Test::Hope {
            self.expand(target.structure(), scope)?;
            return Ok(self.hoped(target, scope).contains(kings[0], kings[1]));
        }
        self.settle(target, Grid::single(kings), scope)?;
        Ok(is_proven(self))
    }

    /// Refuses at once what would not fit. Any pawn may be taken, and each of theirs may stand on any square ahead.
    pub fn admit(&self, structure: Structure) -> Result<(), Shortfall> {
        let theirs: u64 = structure.theirs.into_iter().map(|pawn| pawn.rank() as u64 + 1).product();
        let most = (self.effort.bytes() / size_of::<Positions>()) as u64;
        if theirs << structure.ours.count() > most { Err(Shortfall::Memory) } else { Ok(()) }
    }

    /// Drops queen slices to stay within the budget, and fails if too little room is left for them.
    pub fn make_room(&mut self) -> Result<(), Shortfall> {
        self.effort.heed_system(self.findings.all_bytes());
        let budget = self.effort.bytes();
        let left = budget.checked_sub(self.findings.bytes()).filter(|&left| left > budget / 8);
        self.findings.queens.shrink_to(left.ok_or(Shortfall::Memory)?);
        Ok(())
    }

    /// Finds what is hoped for and what is proven in a slice, after all the pawn slices that it leads to.
    fn expand(&mut self, structure: Structure, scope: Scope) -> Result<(), Shortfall> {
        let scope = scope.in_structure(structure);
        if self.knowledge().hoped_in(structure, scope).is_some() {
            return Ok(());
        } else if let Some(known) = self.known_at_once(structure)? {
            self.findings.of_mut(self.aim).set(structure, scope, known, NO_POSITIONS);
            return Ok(());
        }
        let slice = PawnSlice::new(structure, self.aim.goal);
        for exit in slice.exits.iter().flatten() {
            let Some(left) = scope.after(exit) else { continue };
            exit.targets.iter().try_for_each(|target| self.expand(target.structure(), left))?;
        }
        self.make_room()?;
        self.update(structure, scope, &slice).map(drop)
    }

    fn known_at_once(&self, structure: Structure) -> Result<Option<Positions>, Shortfall> {
        match self.aim.goal {
            Goal::Win if structure.ours.is_empty() => return Ok(Some(NO_POSITIONS)),
            Goal::Hold if structure.theirs.is_empty() => return Ok(Some(Side::BOTH.map(|side| structure.legal(side)))),
            _ if !races::is_race(structure) => return Ok(None),
            _ => {}
        }
        if let Some(known) = self.knowledge().proven_in(structure) {
            return Ok(Some(*known));
        }
        self.effort.spend(Work::Race)?;
        match races::look_up(structure, self.aim.goal, self.tables) {
            Err(Error::Cancelled) => Err(Shortfall::Time),
            known => Ok(known.ok()),
        }
    }

    /// Solves a slice again, from what is now known of its exits. Returns where its exits are hoped to succeed.
    fn update(&mut self, structure: Structure, scope: Scope, slice: &PawnSlice) -> Result<Ends, Shortfall> {
        self.effort.spend(Work::PawnSlice)?;
        let knowledge = self.knowledge();
        let sure = slice.ends(|_, target| knowledge.proven(target));
        let hopeful = slice.ends(|exit, target| match scope.after(exit) {
            Some(left) => self.hoped(target, left),
            None => knowledge.proven(target),
        });
        let proven = slice.solve(&sure, &NO_POSITIONS, |_| ());
        let mut hoped = NO_POSITIONS;
        if hopeful != sure {
            let earlier = knowledge.hoped_in(structure, scope).unwrap_or(&[Grid::FULL; 2]);
            let reached = slice.solve(&hopeful, &self.barred(structure, scope), |_| ());
            hoped = [0, 1].map(|side| (reached[side] & earlier[side]) - proven[side]);
        }
        self.findings.of_mut(self.aim).set(structure, scope, proven, hoped);
        Ok(hopeful)
    }

    /// The positions in which the opposite claim is proven. Skirmishes are costly, so none is tried for them.
    fn barred(&self, structure: Structure, scope: Scope) -> Positions {
        if !scope.has_skirmishes() {
            return NO_POSITIONS;
        }
        let rival = self.findings.of(self.aim.rival());
        Side::BOTH.map(|side| rival.proven(Target::Pawns(structure, side).mirrored()).mirrored())
    }

    /// Where the rival claim is proven, once it has tried for the `wanted` placements.
    pub fn refuted(&mut self, target: Target, wanted: Grid, scope: Scope) -> Result<Grid, Shortfall> {
        let mut rival = Claim { aim: self.aim.rival(), findings: self.findings, ..*self };
        if !wanted.is_empty() {
            rival.settle_each(target.mirrored(), wanted.mirrored(), scope.without_skirmishes())?;
        }
        Ok(rival.knowledge().proven(target.mirrored()).mirrored())
    }

    /// Whether all of the `wanted` placements are proven, or one of them is no longer hoped for.
    pub fn is_decided(&self, target: Target, wanted: Grid, scope: Scope) -> bool {
        let open = self.open(target, wanted, scope);
        open.is_empty() || open != wanted - self.knowledge().proven(target)
    }

    /// Works until each of the `wanted` placements is proven, or no longer hoped for.
    pub fn settle_each(&mut self, target: Target, wanted: Grid, scope: Scope) -> Result<(), Shortfall> {
        self.expand(target.structure(), scope)?;
        while !self.open(target, wanted, scope).is_empty() {
            self.settle(target, self.open(target, wanted, scope), scope)?;
        }
        Ok(())
    }

    /// Works until the `wanted` placements are decided. It stops at the first that fails, since a new strategy
    /// may not need the others.
    pub fn settle(&mut self, target: Target, wanted: Grid, scope: Scope) -> Result<(), Shortfall> {
        let structure = target.structure();
        let scope = scope.in_structure(structure);
        self.expand(structure, scope)?;
        if let Some(narrower) = scope.narrower(structure)
            && !self.is_decided(target, wanted, scope)
        {
            self.settle_each(target, self.open(target, wanted, scope), narrower)?;
        }
        match target {
            _ if self.is_decided(target, wanted, scope) => Ok(()),
            Target::Pawns(_, side) => self.settle_slice(structure, side, wanted, scope),
            Target::Promoted(promotion) => self.settle_promotion(promotion, wanted, scope),
        }
    }

    fn settle_slice(&mut self, structure: Structure, side: Side, wanted: Grid, scope: Scope) -> Result<(), Shortfall> {
        let (slice, waiting) = (PawnSlice::new(structure, self.aim.goal), Target::Pawns(structure, Side::Them));
        loop {
            let ends = self.update(structure, scope, &slice)?;
            if self.is_decided(Target::Pawns(structure, side), wanted, scope) {
                return Ok(());
            }
            let mut start = NO_POSITIONS;
            start[side as usize] = self.open(Target::Pawns(structure, side), wanted, scope);
            let proven = Side::BOTH.map(|side| self.knowledge().proven(Target::Pawns(structure, side)));
            let leaving = slice.walk(&ends, &self.barred(structure, scope), start, &proven);
            if scope.has_skirmishes() {
                let met = leaving[1];
                self.settle_each(waiting, met, scope.without_skirmishes())?;
                if !(met & (self.refuted(waiting, met, scope)? | self.knowledge().proven(waiting))).is_empty() {
                    continue;
                }
            }
            if !self.settle_exits(&slice, leaving, scope)? {
                // Every exit on the way is proven, so only the fifty-move rule keeps the claim from holding.
                let hoped =
                    Side::BOTH.map(|side| self.open(Target::Pawns(structure, side), !start[side as usize], scope));
                let proven = Side::BOTH.map(|side| self.knowledge().proven(Target::Pawns(structure, side)));
                self.findings.of_mut(self.aim).set(structure, scope, proven, hoped);
            }
        }
    }

    /// Settles the exits that a strategy takes or allows, up to the first that fails. Returns whether any was open.
    fn settle_exits(
        &mut self,
        slice: &PawnSlice,
        [mut ours, theirs]: Positions,
        scope: Scope,
    ) -> Result<bool, Shortfall> {
        let mut was_open = false;
        for exit in slice.exits.iter().flatten() {
            let Some(left) = scope.after(exit) else { continue };
            let hoped = |claim: &Self| exit.good(|target| claim.hoped(target, left));
            let taken = if exit.mover == Side::Us { ours & hoped(self) } else { theirs & exit.legal };
            if exit.mover == Side::Us {
                ours = ours - taken;
            }
            for &target in &exit.targets {
                let wanted = self.open(target, exit.after(taken), left);
                was_open |= !wanted.is_empty();
                self.settle(target, wanted, left)?;
            }
            if !(taken - hoped(self)).is_empty() {
                return Ok(true);
            }
        }
        Ok(was_open)
    }
}
