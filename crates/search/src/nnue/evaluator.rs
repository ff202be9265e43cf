//! Runs the network along a line of the search, redoing only what each move changes.

use shakmaty::{Chess, Color, Role};

use super::{
    features::{View, ZONES, bucket_of},
    weights::{HIDDEN, HIDDEN_ONE, OUTPUT_ONE, Row, SCALE, WEIGHTS, Weights},
};
use crate::node::{Change, Man, Node};

/// The hidden layer of one position.
#[derive(Clone)]
struct Accumulator {
    /// By the side whose view it is.
    sums: [Row; 2],
    views: [Option<View>; 2],
    key: Option<u64>,
    value: i32,
}

pub struct Evaluator {
    weights: &'static Weights,
    /// Those of the present line, each at its ply plus one.
    line: Vec<Accumulator>,
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    has_avx2: bool,
}

#[inline(always)]
fn row(weights: &Weights, view: View, man: Man) -> &[i16; HIDDEN] {
    &weights.men[usize::from(view.zone) % ZONES][man.reflected(view.side.is_black(), view.is_mirrored).index()].0
}

#[inline(always)]
fn from_scratch(weights: &Weights, view: View, node: &Node, result: &mut Row) {
    let mut sums = weights.hidden_bias.0;
    for square in node.occupied() {
        let side = Color::from_white(node.side(Color::White).contains(square));
        let row = row(weights, view, Man::new(node.role_at(square).unwrap_or(Role::King), side, square));
        for unit in 0..HIDDEN {
            sums[unit] = sums[unit].wrapping_add(row[unit]);
        }
    }
    result.0 = sums;
}

#[inline(always)]
fn from_parent(weights: &Weights, view: View, before: &Row, change: Change, result: &mut Row) {
    let (arrived, left) = (row(weights, view, change.arrived), row(weights, view, change.left));
    let taken = row(weights, view, change.taken);
    for unit in 0..HIDDEN {
        result.0[unit] = before.0[unit].wrapping_add(arrived[unit]).wrapping_sub(left[unit]).wrapping_sub(taken[unit]);
    }
}

/// The squared clipped sums, weighted. A clipped sum times a weight fits 16 bits.
#[inline(always)]
fn output(sums: &Row, weights: &Row) -> i32 {
    let mut total = 0_i32;
    for unit in 0..HIDDEN {
        let clipped = sums.0[unit].clamp(0, HIDDEN_ONE);
        let weighted = clipped.wrapping_mul(weights.0[unit]);
        total = total.wrapping_add(i32::from(weighted).wrapping_mul(clipped.into()));
    }
    total
}

/// The same. Left to itself, the compiler multiplies only half a vector at a time.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn output_with_avx2(sums: &Row, weights: &Row) -> i32 {
    use std::arch::x86_64::*;
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(HIDDEN_ONE));
    let mut totals = zero;
    for (&sums, &weights) in sums.0.as_chunks::<16>().0.iter().zip(weights.0.as_chunks::<16>().0) {
        let clipped = _mm256_min_epi16(_mm256_max_epi16(bytemuck::cast(sums), zero), one);
        let weighted = _mm256_mullo_epi16(clipped, bytemuck::cast(weights));
        totals = _mm256_add_epi32(totals, _mm256_madd_epi16(weighted, clipped));
    }
    bytemuck::cast::<_, [i32; 8]>(totals).into_iter().fold(0, i32::wrapping_add)
}

impl Evaluator {
    /// Uses the widest vectors that this processor has.
    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return Self { has_avx2: true, ..Self::baseline() };
        }
        Self::baseline()
    }

    /// Uses what every processor of the architecture has: SSE2 on x86-64, NEON on Arm.
    pub(super) fn baseline() -> Self {
        Self { weights: &WEIGHTS, line: Vec::new(), has_avx2: false }
    }

    /// Centipawns for the side to move.
    pub fn evaluate(&mut self, position: &Chess) -> i32 {
        self.evaluate_at(&Node::root(position), 0)
    }

    /// The node's parent, if it has one, must be the last that was evaluated at the ply before.
    #[inline]
    pub(crate) fn evaluate_at(&mut self, node: &Node, ply: usize) -> i32 {
        match self.line.get(ply + 1) {
            Some(known) if known.key == Some(node.key) => return known.value,
            Some(_) => {}
            None => self.lengthen(ply + 2),
        }
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: only `Evaluator::widest` sets the flag, after detecting the feature.
            return unsafe { self.run_with_avx2(node, ply) };
        }
        self.run_with_baseline(node, ply)
    }

    #[cold]
    fn lengthen(&mut self, length: usize) {
        let sums = [self.weights.hidden_bias; 2];
        self.line.resize(length, Accumulator { sums, views: [None; 2], key: None, value: 0 });
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn run_with_avx2(&mut self, node: &Node, ply: usize) -> i32 {
        self.run(node, ply, |sums, weights| output_with_avx2(sums, weights))
    }

    #[inline(never)]
    fn run_with_baseline(&mut self, node: &Node, ply: usize) -> i32 {
        self.run(node, ply, output)
    }

    #[inline(always)]
    fn run(&mut self, node: &Node, ply: usize, output: impl Fn(&Row, &Row) -> i32) -> i32 {
        let (weights, bucket, one) = (self.weights, bucket_of(node.men.into()), i32::from(HIDDEN_ONE));
        let [parent, this] = &mut self.line[ply..ply + 2] else { unreachable!("the range has two") };
        let mut total = 0;
        for (half, side) in [node.turn, !node.turn].into_iter().enumerate() {
            let (view, index) = (View::with_king(side, node.king(side)), side as usize);
            let sums = &mut this.sums[index];
            if node.change.is_whole && parent.views[index] == Some(view) {
                from_parent(weights, view, &parent.sums[index], node.change, sums);
            } else {
                from_scratch(weights, view, node, sums);
            }
            total += output(sums, &weights.output[2 * bucket + half]) / one;
            this.views[index] = Some(view);
        }
        let total = i64::from(total) + i64::from(weights.output_bias[bucket]);
        (this.key, this.value) = (Some(node.key), (total * i64::from(SCALE) / i64::from(one * OUTPUT_ONE)) as i32);
        this.value
    }
}
