//! Solves one pawn structure for every placement of the kings, given the worth of its exits.

use shakmaty::{Square, attacks};

use super::{
    exit::{Exit, Target, can_move},
    grid::Grid,
    structure::{Goal, Side, Structure},
};

/// A round is a move of each side. This many fit between two zeroing moves under the fifty-move rule.
pub const MOST_ROUNDS: u32 = 49;

/// Legal positions, by the side to move.
pub type Positions = [Grid; 2];

pub const NO_POSITIONS: Positions = [Grid::EMPTY; 2];

pub struct PawnSlice {
    goal: Goal,
    legal: Positions,
    /// Where the game has ended, and against our goal or for it.
    failed: Grid,
    reached: Grid,
    /// Both by the side that moves.
    pub exits: [Vec<Exit>; 2],
}

/// Where we have an exit that reaches the goal, and where they have one that defeats it.
#[derive(PartialEq)]
pub struct Ends([Grid; 2]);

impl PawnSlice {
    pub fn new(structure: Structure, goal: Goal) -> Self {
        let exits = Side::BOTH.map(|side| Exit::all(structure, side));
        let legal = Side::BOTH.map(|side| structure.legal(side));
        let stalemated = |side: Side| {
            legal[side as usize] - can_move(structure, side, &exits[side as usize]) - structure.checked(side)
        };
        let (failed, reached) = match goal {
            Goal::Win => (stalemated(Side::Them), Grid::EMPTY),
            Goal::Hold => (Grid::EMPTY, stalemated(Side::Us)),
        };
        Self { goal, legal, failed, reached, exits }
    }

    /// `good` gives the placements of a target that reach the goal.
    pub fn ends(&self, good: impl Fn(&Exit, Target) -> Grid) -> Ends {
        let (mut ours, mut theirs) = (self.reached, self.failed);
        for exit in &self.exits[0] {
            ours = ours | exit.good(|target| good(exit, target));
        }
        for exit in &self.exits[1] {
            theirs = theirs | (exit.legal - exit.good(|target| good(exit, target)));
        }
        Ends([ours, theirs])
    }

    /// The positions that reach the goal, without passing through `barred`. A win grows round by round from the
    /// exits, and `watch` sees each round; a hold is what is left once nothing more is lost.
    pub fn solve(
        &self,
        Ends([ours, theirs]): &Ends,
        barred: &Positions,
        mut watch: impl FnMut(&Positions),
    ) -> Positions {
        let allowed = [self.legal[0] - barred[0], self.legal[1] - barred[1] - *theirs];
        let mut to_move = if self.goal == Goal::Win { *ours & allowed[0] } else { allowed[0] };
        let mut round = 0;
        loop {
            let waiting = allowed[1] - (self.legal[0] - to_move).their_steps();
            watch(&[to_move, waiting]);
            let next = (waiting.our_steps() | *ours) & allowed[0];
            if next == to_move || self.goal == Goal::Win && round == MOST_ROUNDS {
                return [to_move, waiting];
            }
            (to_move, round) = (next, round + 1);
        }
    }

    /// Follows one strategy from `start`, against every defence, until it meets `proven`. Returns the positions
    /// in which we must take an exit, and those in which they may.
    pub fn walk(&self, ends: &Ends, barred: &Positions, start: Positions, proven: &Positions) -> Positions {
        let mut rounds = Vec::new();
        let good = self.solve(ends, barred, |round| rounds.push(*round));
        // Where our king may step from a position: nearer to a win, or anywhere that holds.
        let onward = |ours: Square, theirs: Square| match self.goal {
            Goal::Hold => &good[1],
            Goal::Win => match rounds.partition_point(|round| !round[0].contains(ours, theirs)) {
                0 => &Grid::EMPTY,
                round => &rounds[round - 1][1],
            },
        };
        let (mut seen, mut fresh, mut leaving) = (NO_POSITIONS, start, Grid::EMPTY);
        while fresh != NO_POSITIONS {
            seen = [seen[0] | fresh[0], seen[1] | fresh[1]];
            let mut next = [fresh[1].their_steps() & self.legal[0], Grid::EMPTY];
            for ours in Square::ALL {
                for theirs in fresh[0].row(ours) {
                    let onward = onward(ours, theirs);
                    let steps = attacks::king_attacks(ours).into_iter();
                    let steps = steps.filter(|&to| onward.contains(to, theirs) || proven[1].contains(to, theirs));
                    match steps.max_by_key(|&to| (proven[1].contains(to, theirs), seen[1].contains(to, theirs))) {
                        Some(to) => next[1].add(to, theirs),
                        None => leaving.add(ours, theirs),
                    }
                }
            }
            fresh = [next[0] - seen[0] - proven[0], next[1] - seen[1] - proven[1]];
        }
        [leaving, seen[1]]
    }
}
