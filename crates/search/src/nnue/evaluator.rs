//! Runs the network on one position after another, redoing only what differs between them.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role};

use super::{
    features::{View, bucket},
    weights::{HIDDEN, HIDDEN_ONE, OUTPUT_ONE, Row, SCALE, WEIGHTS, Weights},
};

/// The hidden layer's sums for one view of the last board that was seen that way.
#[derive(Clone)]
struct Accumulator {
    sums: Row,
    board: Board,
}

impl Accumulator {
    #[inline(always)]
    fn follow(&mut self, board: &Board, view: View, weights: &Weights) {
        let mut sums = self.sums.0;
        let mut changed = (self.board.white() ^ board.white()) | (self.board.black() ^ board.black());
        for role in Role::ALL {
            changed |= self.board.by_role(role) ^ board.by_role(role);
        }
        let row = |board: &Board, square| {
            let color = Color::from_white(board.white().contains(square));
            let is = |squares: Bitboard| usize::from(squares.contains(square));
            // The role's index, bit by bit, as a search through the roles would branch unpredictably.
            let index = is(board.knights() | board.rooks() | board.kings())
                + 2 * is(board.bishops() | board.rooks())
                + 4 * is(board.queens() | board.kings());
            &weights.features[view.feature(Role::ALL[index].of(color), square)].0
        };
        for square in changed & self.board.occupied() {
            let row = row(&self.board, square);
            for unit in 0..HIDDEN {
                sums[unit] = sums[unit].wrapping_sub(row[unit]);
            }
        }
        for square in changed & board.occupied() {
            let row = row(board, square);
            for unit in 0..HIDDEN {
                sums[unit] = sums[unit].wrapping_add(row[unit]);
            }
        }
        self.sums.0 = sums;
        self.board.clone_from(board);
    }

    /// The squared clipped sums, weighted. A clipped sum times a weight fits 16 bits.
    #[inline(always)]
    fn output(&self, weights: &Row) -> i32 {
        let mut total = 0_i32;
        for unit in 0..HIDDEN {
            let clipped = self.sums.0[unit].clamp(0, HIDDEN_ONE);
            let weighted = clipped.wrapping_mul(weights.0[unit]);
            total = total.wrapping_add(i32::from(weighted).wrapping_mul(clipped.into()));
        }
        total
    }
}

pub struct Evaluator {
    weights: &'static Weights,
    /// By side, and by whether its view is mirrored.
    accumulators: [[Accumulator; 2]; 2],
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    has_avx2: bool,
}

impl Evaluator {
    /// Uses the widest vectors that this processor has.
    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt") {
            return Self { has_avx2: true, ..Self::baseline() };
        }
        Self::baseline()
    }

    /// Uses what every processor of the architecture has: SSE2 on x86-64, NEON on Arm.
    pub(super) fn baseline() -> Self {
        let empty = || Accumulator { sums: WEIGHTS.hidden_bias, board: Board::empty() };
        Self { weights: &WEIGHTS, accumulators: [[empty(), empty()], [empty(), empty()]], has_avx2: false }
    }

    /// Centipawns for the side to move.
    pub fn evaluate(&mut self, position: &Chess) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: only `Evaluator::widest` sets the flag, after detecting the three features.
            return unsafe { self.run_with_avx2(position) };
        }
        self.run(position)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,popcnt")]
    fn run_with_avx2(&mut self, position: &Chess) -> i32 {
        self.run(position)
    }

    #[inline(always)]
    fn run(&mut self, position: &Chess) -> i32 {
        let (board, bucket, one) = (position.board(), bucket(position.board()), i32::from(HIDDEN_ONE));
        let mut total = 0;
        for (half, side) in [position.turn(), !position.turn()].into_iter().enumerate() {
            let view = View::of(board, side);
            let accumulator = &mut self.accumulators[side as usize][usize::from(view.is_mirrored)];
            accumulator.follow(board, view, self.weights);
            total += accumulator.output(&self.weights.output[2 * bucket + half]) / one;
        }
        let total = i64::from(total) + i64::from(self.weights.output_bias[bucket]);
        (total * i64::from(SCALE) / i64::from(one * OUTPUT_ONE)) as i32
    }
}
