//! Proves a claim after a promotion: by the capture of the new piece, by a queen slice, or else by a skirmish.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shakmaty::{Bitboard, Rank, Role, Square};

use super::Claim;
use crate::prover::{
    effort::{Shortfall, Work},
    exit::{Promotion, Target},
    grid::Grid,
    queen_slice::{QueenSlice, successors},
    scope::Scope,
    structure::{Goal, Side, Structure},
};

impl Claim<'_> {
    /// Works until the `wanted` placements are proven, or one of them fails.
    pub fn settle_promotion(&mut self, promotion: Promotion, wanted: Grid, scope: Scope) -> Result<(), Shortfall> {
        let (target, (capture, taken)) = (Target::Promoted(promotion), promotion.capture());
        if promotion.mover() == Side::Us && !scope.has_skirmishes() {
            let reached = self.queen_slice(promotion.rest)?.after_queening(promotion.square);
            self.findings.of_mut(self.aim).learn(promotion, scope.reach, reached, Grid::FULL);
            return Ok(());
        }
        self.settle_each(taken, capture.after(wanted), scope)?;
        if !scope.has_skirmishes() {
            return Ok(());
        }
        let refuted = self.refuted(target, self.open(target, wanted, scope), scope)?;
        self.findings.of_mut(self.aim).learn(promotion, scope.reach, Grid::EMPTY, refuted);
        if self.is_decided(target, wanted, scope) {
            return Ok(());
        }
        let (open, mut proven) = (self.open(target, wanted, scope), Grid::EMPTY);
        for ours in Square::ALL {
            for theirs in open.row(ours) {
                if self.follows(promotion, [ours, theirs], scope)? {
                    proven.add(ours, theirs);
                } else {
                    self.findings.of_mut(self.aim).learn(promotion, scope.reach, proven, Grid::single([ours, theirs]));
                    return Ok(());
                }
            }
        }
        self.findings.of_mut(self.aim).learn(promotion, scope.reach, proven, Grid::EMPTY);
        Ok(())
    }

    /// Whether the claim is proven for one piece that we may choose, or for each that they may.
    fn follows(&mut self, promotion: Promotion, kings: [Square; 2], scope: Scope) -> Result<bool, Shortfall> {
        let (mover, is_ours) = (promotion.mover(), promotion.mover() == Side::Us);
        for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
            let position = promotion.rest.position(kings, Some((promotion.square, role.of(mover.color()))), !mover);
            if position.map_or(Ok(false), |position| self.skirmish(&position, scope))? == is_ours {
                return Ok(is_ours);
            }
        }
        Ok(!is_ours)
    }

    pub fn queen_slice(&mut self, structure: Structure) -> Result<Arc<QueenSlice>, Shortfall> {
        let goal = self.aim.goal;
        if let Some(slice) = self.findings.queens.get(goal, structure) {
            return Ok(slice);
        }
        let (mut solved, queenless) = (FxHashMap::default(), Target::Pawns(structure, Side::Us));
        if goal == Goal::Win || structure.theirs.any() {
            for next in successors(structure) {
                solved.insert(next, self.queen_slice(next)?);
            }
            // A sacrifice of the queen is tried only for a pawn that is about to promote, or has.
            let given = Grid::product(Bitboard::FULL, Bitboard::from(Rank::First).with(Rank::Second));
            self.settle_each(queenless, given, Scope::NARROWEST)?;
        }
        self.make_room()?;
        self.effort.spend(Work::QueenSlice)?;
        let slice = QueenSlice::solve(structure, goal, &self.knowledge().proven(queenless), &|next| &solved[&next]);
        Ok(self.findings.queens.insert(goal, structure, slice))
    }
}
