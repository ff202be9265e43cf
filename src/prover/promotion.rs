//! What follows a promotion: the other king may take the piece, a queen slice may answer, or else a skirmish may.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shakmaty::{Bitboard, Rank, Role, Square};

use super::{
    claim::Claim,
    effort::{Shortfall, Work},
    exit::{Capture, Target},
    grid::Grid,
    queen_slice::{QueenSlice, successors},
    scope::Scope,
    structure::{Goal, Side, Structure},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Promotion {
    /// Without the pawn.
    pub rest: Structure,
    pub square: Square,
}

impl Promotion {
    pub fn mover(self) -> Side {
        if self.square.rank() == Rank::Eighth { Side::Us } else { Side::Them }
    }

    /// The other king's capture of the piece, whatever it is, and where that leads.
    pub fn capture(self) -> (Capture, Target) {
        (Capture { taker: !self.mover(), square: self.square }, Target::Pawns(self.rest, self.mover()))
    }

    /// Whether, after theirs, we are so near to queening or to stalemate that a skirmish is worth a try.
    pub fn can_be_met(self, goal: Goal) -> bool {
        let reaches = |rank: Rank| self.rest.ours.last().is_some_and(|pawn| pawn.rank() >= rank);
        match goal {
            Goal::Win => reaches(Rank::Seventh),
            Goal::Hold => reaches(Rank::Sixth) || self.rest.moves(Side::Us).len() <= 1,
        }
    }
}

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
            // The queen is worth giving only for a pawn that is about to promote, or has.
            let given = Grid::product(Bitboard::FULL, Bitboard::from(Rank::First).with(Rank::Second));
            self.settle_each(queenless, given, Scope::NARROWEST)?;
        }
        self.make_room()?;
        self.effort.spend(Work::QueenSlice)?;
        let slice = QueenSlice::solve(structure, goal, &self.knowledge().proven(queenless), &|next| &solved[&next]);
        Ok(self.findings.queens.insert(goal, structure, slice))
    }
}
