//! Solves what follows our promotion. We move only the king and the queen; they keep every choice. A piece that they
//! promote must be taken at once. The queen may be given to their king, which leads back to a pawn slice.

use shakmaty::{Bitboard, File, Square, attacks};

use super::{
    grid::{Grid, around},
    pawn_slice::MOST_ROUNDS,
    structure::{Goal, PawnMove, Side, Structure},
};

/// For each square of their king, a set of squares of our queen.
type Row = [u64; 64];
/// A row for each square of our king.
type Cube = [Row; 64];

pub struct QueenSlice {
    /// With us to move: the positions that reach the goal, and the illegal ones.
    to_move: Box<Cube>,
    /// With them to move: the legal positions that reach the goal.
    waiting: Box<Cube>,
    /// No win takes more to reach a zeroing move or mate.
    pub plies: u32,
}

fn bit(square: Square) -> u64 {
    1 << square as u32
}

fn cube() -> Box<Cube> {
    bytemuck::zeroed_box()
}

/// The structures that a slice reads.
pub fn successors(structure: Structure) -> Vec<Structure> {
    let captures = structure.all().into_iter().map(|square| structure.without(square));
    captures.chain(structure.moves(Side::Them).iter().map(|push| push.next)).collect()
}

/// The parts of a slice that no round changes. Each side's positions are `fixed | open & what its moves give`.
struct Frame {
    pawns: u64,
    fixed: [Box<Cube>; 2],
    open: [Box<Cube>; 2],
}

impl QueenSlice {
    pub const BYTES: usize = 2 * size_of::<Cube>();

    /// Whether a legal position reaches the goal.
    pub fn holds(&self, side: Side, [ours, theirs]: [Square; 2], queen: Square) -> bool {
        let cube = if side == Side::Us { &self.to_move } else { &self.waiting };
        cube[ours as usize][theirs as usize] & bit(queen) != 0
    }

    /// With the queen on this square and them to move.
    pub fn after_queening(&self, queen: Square) -> Grid {
        let holds = |ours: Square, theirs: Square| self.holds(Side::Them, [ours, theirs], queen);
        Grid::from_fn(|ours| Square::ALL.into_iter().filter(|&theirs| holds(ours, theirs)).collect())
    }

    /// `queenless` has the placements that reach the goal with us to move and no queen.
    pub fn solve<'a>(
        structure: Structure,
        goal: Goal,
        queenless: &Grid,
        solved: &dyn Fn(Structure) -> &'a Self,
    ) -> Self {
        let mut frame = Frame::new(structure, goal);
        if goal == Goal::Hold && structure.theirs.is_empty() {
            return frame.all_reached();
        }
        for ours in Square::ALL {
            for theirs in queenless.row(ours) {
                frame.fixed[0][ours as usize][theirs as usize] |= bit(theirs);
            }
        }
        frame.add_captures(structure, solved);
        for push in &structure.moves(Side::Them) {
            frame.add_pawn_move(structure, push, solved(push.next));
        }
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn with_avx2(frame: &Frame, goal: Goal) -> QueenSlice {
                frame.rounds(goal)
            }
            // SAFETY: the processor has AVX2.
            return unsafe { with_avx2(&frame, goal) };
        }
        frame.rounds(goal)
    }
}

impl Frame {
    fn new(structure: Structure, goal: Goal) -> Self {
        let (pawns, legal) = (structure.all(), Side::BOTH.map(|side| structure.legal(side)));
        let mut frame = Self { pawns: pawns.0, fixed: [cube(), cube()], open: [cube(), cube()] };
        let (checked, pushes) = (structure.attacks(Side::Us), structure.moves(Side::Them));
        let unsafe_squares = structure.attacks(Side::Them).0;
        for ours in Square::ALL {
            let (mut checks, mut steps) = ([0; 64], [u64::MAX; 64]);
            for theirs in legal[0].row(ours) | legal[1].row(ours) {
                checks[theirs as usize] = attacks::queen_attacks(theirs, pawns.with(ours)).0;
            }
            for theirs in legal[0].row(ours) {
                steps[theirs as usize] = checks[theirs as usize];
                frame.open[0][ours as usize][theirs as usize] = !(pawns.0 | bit(ours) | bit(theirs));
            }
            frame.fixed[0][ours as usize] = steps;
            let boxed_in = all_steps(&steps);
            for theirs in legal[1].row(ours) {
                let mut stalemates = boxed_in[theirs as usize] & !checks[theirs as usize];
                if goal == Goal::Hold || checked.contains(theirs) {
                    stalemates = 0;
                }
                // A pawn is taken to be pinned whenever the queen is in line with it and its king.
                for push in &pushes {
                    if stalemates == 0 {
                        break;
                    } else if !push.path.contains(ours) && !push.path.contains(theirs) {
                        stalemates &= (push.path | attacks::ray(theirs, push.from)).0;
                    }
                }
                let taken = pawns.0 | bit(ours) | bit(theirs) | unsafe_squares;
                frame.open[1][ours as usize][theirs as usize] = !(taken | stalemates);
            }
        }
        frame
    }

    /// A bare king cannot win.
    fn all_reached(self) -> QueenSlice {
        let [_, waiting] = self.open;
        let [mut to_move, _] = self.fixed;
        to_move.fill([u64::MAX; 64]);
        QueenSlice { to_move, waiting, plies: 0 }
    }

    /// A man that takes stands on the pawn's square, which is otherwise unused.
    fn add_captures<'a>(&mut self, structure: Structure, solved: &dyn Fn(Structure) -> &'a QueenSlice) {
        for square in structure.theirs {
            let next = solved(structure.without(square));
            for (fixed, waiting) in self.fixed[1].as_flattened_mut().iter_mut().zip(next.waiting.as_flattened()) {
                *fixed |= waiting & bit(square);
            }
        }
        for square in structure.theirs {
            self.fixed[1][square as usize] = solved(structure.without(square)).waiting[square as usize];
        }
        for square in structure.ours {
            let next = solved(structure.without(square));
            for ours in 0..64 {
                self.fixed[0][ours][square as usize] = next.to_move[ours][square as usize];
            }
        }
    }

    fn add_pawn_move(&mut self, structure: Structure, push: &PawnMove, next: &QueenSlice) {
        let (free, checked) = (!push.path, structure.attacks(Side::Us));
        for ours in free {
            let open = &mut self.open[1][ours as usize];
            let before = *open;
            if push.is_promotion() {
                for theirs in (free & !checked).into_iter().filter(|&theirs| before[theirs as usize] != 0) {
                    open[theirs as usize] &= answered(push, next, ours, theirs);
                }
                continue;
            }
            for (open, reached) in open.iter_mut().zip(&next.to_move[ours as usize]) {
                *open &= reached | push.path.0;
            }
            for theirs in push.path {
                open[theirs as usize] = before[theirs as usize];
            }
        }
    }

    #[inline(always)]
    fn rounds(&self, goal: Goal) -> QueenSlice {
        let (mut to_move, mut waiting, mut by_queen) = (self.fixed[0].clone(), self.fixed[1].clone(), cube());
        if goal == Goal::Hold {
            for (reached, open) in to_move.as_flattened_mut().iter_mut().zip(self.open[0].as_flattened()) {
                *reached |= open;
            }
        }
        let (mut changed, mut round) = (Bitboard::FULL, 0);
        while changed.any() && (goal == Goal::Hold || round < MOST_ROUNDS) {
            let mut stirred = if round == 0 { Bitboard::FULL } else { Bitboard::EMPTY };
            for ours in changed {
                let row = self.row(Side::Them, ours, &all_steps(&to_move[ours as usize]));
                if row != waiting[ours as usize] || round == 0 {
                    let occupied = self.pawns | bit(ours);
                    for (theirs, origins) in by_queen[ours as usize].iter_mut().enumerate() {
                        *origins = queen_moves(row[theirs], !(occupied | 1 << theirs));
                    }
                    (waiting[ours as usize], stirred) = (row, stirred.with(ours));
                }
            }
            (changed, round) = (Bitboard::EMPTY, round + 1);
            for ours in stirred | around(stirred) {
                let mut moves = by_queen[ours as usize];
                for to in attacks::king_attacks(ours) {
                    for (moves, reached) in moves.iter_mut().zip(&waiting[to as usize]) {
                        *moves |= reached;
                    }
                }
                let row = self.row(Side::Us, ours, &moves);
                if row != to_move[ours as usize] {
                    (to_move[ours as usize], changed) = (row, changed.with(ours));
                }
            }
        }
        QueenSlice { to_move, waiting, plies: 2 * round + 2 }
    }

    #[inline(always)]
    fn row(&self, side: Side, ours: Square, by_moves: &Row) -> Row {
        let mut row = self.fixed[side as usize][ours as usize];
        for ((row, open), by_moves) in row.iter_mut().zip(&self.open[side as usize][ours as usize]).zip(by_moves) {
            *row |= open & by_moves;
        }
        row
    }
}

/// The queen's squares from which their promotion is illegal, or is met by a capture that reaches the goal.
fn answered(push: &PawnMove, next: &QueenSlice, ours: Square, theirs: Square) -> u64 {
    let occupied = push.next.all().with(ours).with(theirs).with(push.to);
    let mut squares = bit(push.to) | attacks::queen_attacks(theirs, occupied).0;
    if next.waiting[ours as usize][theirs as usize] & bit(push.to) != 0 {
        squares |= attacks::queen_attacks(push.to, occupied).0;
    }
    if ours.distance(push.to) == 1 {
        squares |= next.waiting[push.to as usize][theirs as usize];
    }
    squares
}

/// For each square of their king, what holds after every step from it.
#[inline(always)]
fn all_steps(row: &Row) -> Row {
    let mut beside = [u64::MAX; 64];
    for index in 0..63 {
        beside[index] = row[index + 1] | if index % 8 == 7 { u64::MAX } else { 0 };
    }
    for index in 1..64 {
        beside[index] &= row[index - 1] | if index % 8 == 0 { u64::MAX } else { 0 };
    }
    let mut steps = beside;
    for index in 0..56 {
        steps[index] &= beside[index + 8] & row[index + 8];
    }
    for index in 0..56 {
        steps[index + 8] &= beside[index] & row[index];
    }
    steps
}

/// The squares from which a queen reaches one of `targets`, by Kogge-Stone fills.
#[inline(always)]
fn queen_moves(targets: u64, empty: u64) -> u64 {
    const NOT_A: u64 = !Bitboard::from_file(File::A).0;
    const NOT_H: u64 = !Bitboard::from_file(File::H).0;
    #[inline(always)]
    fn fill(mut reached: u64, empty: u64, board: u64, shift: impl Fn(u64, u32) -> u64) -> u64 {
        let mut open = empty & board;
        for steps in [1, 2, 4] {
            reached |= open & shift(reached, steps);
            open &= shift(open, steps);
        }
        shift(reached, 1) & board
    }
    let mut origins = 0;
    for (stride, up, down) in [(1, NOT_A, NOT_H), (7, NOT_H, NOT_A), (8, u64::MAX, u64::MAX), (9, NOT_A, NOT_H)] {
        origins |= fill(targets, empty, up, |squares, steps| squares << (stride * steps));
        origins |= fill(targets, empty, down, |squares, steps| squares >> (stride * steps));
    }
    origins
}
