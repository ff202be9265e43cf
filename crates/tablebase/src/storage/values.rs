//! What a table stores for a position, and a row of such values as bit planes.

use shakmaty::Color;

use crate::{
    FIFTY_MOVE_PLIES, Metric,
    index::row::{self, EMPTY, Row},
};

/// The most bits in a value.
pub const PLANES: usize = 8;

/// The value for a win by White in `plies`. Zero, which no win has, means that White does not win.
///
/// A distance to mate is odd or even by the side to move, so it is stored in moves.
pub fn stored_value(metric: Metric, plies: u32) -> u32 {
    match metric {
        Metric::Wdl => 1 + u32::from(plies > FIFTY_MOVE_PLIES),
        Metric::Dtz => plies + 1,
        Metric::Dtm => plies / 2 + 1,
    }
}

/// The inverse of [`stored_value`]. A result stands for the shortest distance to zeroing that has it.
pub fn plies_of(metric: Metric, turn: Color, value: u8) -> Option<u32> {
    let value = u32::from(value).checked_sub(1)?;
    Some(match metric {
        Metric::Wdl => value * FIFTY_MOVE_PLIES + 1,
        Metric::Dtz => value,
        Metric::Dtm => 2 * value + u32::from(turn.is_white()),
    })
}

/// How many planes a metric can need.
pub fn planes_of(metric: Metric) -> usize {
    if metric == Metric::Wdl { 2 } else { PLANES }
}

/// The values of a row's positions. Plane `k` has bit `k` of each.
#[derive(Clone)]
pub struct Values {
    planes: [Row; PLANES],
    /// The planes from here on count as zeros, whatever they hold.
    depth: usize,
}

impl Values {
    pub const NONE: Self = Self { planes: [EMPTY; PLANES], depth: 0 };

    #[inline(always)]
    pub fn planes(&self) -> &[Row] {
        &self.planes[..self.depth]
    }

    #[inline(always)]
    pub fn planes_mut(&mut self) -> &mut [Row] {
        &mut self.planes[..self.depth]
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.depth = 0;
    }

    /// Adds zeros up to `depth` planes.
    #[inline(always)]
    pub fn deepen(&mut self, depth: usize) {
        while self.depth < depth {
            self.push(&EMPTY);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, plane: &Row) {
        row::copy(&mut self.planes[self.depth], plane);
        self.depth += 1;
    }

    /// The positions that White wins.
    #[inline(always)]
    pub fn won(&self) -> Row {
        let mut won = EMPTY;
        for plane in self.planes() {
            row::or(&mut won, plane);
        }
        won
    }

    #[inline(always)]
    pub fn get(&self, word: usize, square: usize) -> u8 {
        let mut value = 0;
        for (k, plane) in self.planes().iter().enumerate() {
            value |= ((plane[word] >> square & 1) as u8) << k;
        }
        value
    }

    pub fn set(&mut self, word: usize, square: usize, value: u8) {
        self.deepen((u8::BITS - value.leading_zeros()) as usize);
        for (k, plane) in self.planes_mut().iter_mut().enumerate() {
            plane[word] = plane[word] & !(1 << square) | u64::from(value >> k & 1) << square;
        }
    }

    /// The greatest value on these squares of a word, and those of them that have it.
    #[inline(always)]
    pub fn greatest(&self, word: usize, mut squares: u64) -> (u8, u64) {
        let mut value = 0;
        for plane in self.planes().iter().rev() {
            let set = squares & plane[word];
            value = value << 1 | u8::from(set != 0);
            squares = if set == 0 { squares } else { set };
        }
        (value, squares)
    }

    /// The positions whose value is below that in `other`, which must be as deep.
    #[inline(always)]
    pub fn below(&self, other: &Self) -> Row {
        debug_assert_eq!(self.depth, other.depth);
        let mut below = EMPTY;
        for (ours, theirs) in self.planes().iter().zip(other.planes()) {
            for i in 0..64 {
                below[i] = !ours[i] & theirs[i] | !(ours[i] ^ theirs[i]) & below[i];
            }
        }
        below
    }

    /// Turns values of `metric` into results. Distances to mate must all be within the fifty-move rule.
    #[inline(always)]
    pub fn keep_results(&mut self, metric: Metric) {
        if metric == Metric::Wdl || self.depth == 0 {
            return;
        }
        let (mut won, mut cursed) = (self.won(), EMPTY);
        let longest = stored_value(Metric::Dtz, FIFTY_MOVE_PLIES);
        if metric == Metric::Dtz && longest >> self.depth == 0 {
            // Compares with the constant from the lowest bit up.
            for (k, plane) in self.planes().iter().enumerate() {
                if longest >> k & 1 == 0 {
                    row::or(&mut cursed, plane);
                } else {
                    row::and(&mut cursed, plane);
                }
            }
            row::and_not(&mut won, &cursed);
        }
        self.clear();
        self.push(&won);
        if !row::is_empty(&cursed) {
            self.push(&cursed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(bytes: &[u8]) -> Values {
        let mut values = Values::NONE;
        values.deepen(PLANES);
        bytes.iter().enumerate().for_each(|(i, &value)| values.set(i / 64, i % 64, value));
        values
    }

    #[test]
    fn planes_compare_as_bytes_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        let [a, b] = [(); 2].map(|()| (0..4096).map(|_| rng.u8(..)).collect::<Vec<_>>());
        let (below, mut results) = (of(&a).below(&of(&b)), of(&a));
        results.keep_results(Metric::Dtz);
        for i in 0..4096 {
            assert_eq!(below[i / 64] >> (i % 64) & 1 == 1, a[i] < b[i]);
            let result = plies_of(Metric::Dtz, Color::White, a[i]).map_or(0, |plies| stored_value(Metric::Wdl, plies));
            assert_eq!(u32::from(results.get(i / 64, i % 64)), result, "{}", a[i]);
        }
        assert_eq!(Some(&of(&a).greatest(1, !0).0), a[64..128].iter().max());
    }
}
