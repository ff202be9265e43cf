//! Sixty-four distances at once, one for each square of the defending king.

use std::array;

/// Bits in a distance.
pub const PLANES: usize = 8;

/// Word `k` holds bit `k` of all 64 distances. A distance of 255 means that White never wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plies([u64; PLANES]);

impl Plies {
    pub const NEVER: Self = Self([!0; PLANES]);
    pub const ZERO: Self = Self([0; PLANES]);
    /// The longest distance that fits.
    pub const LONGEST: u8 = 254;

    /// Tables store each distance plus one, so that untouched memory reads as "never".
    pub fn from_stored(stored: [u64; PLANES]) -> Self {
        let mut borrow = !0;
        Self(stored.map(|plane| {
            let digit = plane ^ borrow;
            borrow &= !plane;
            digit
        }))
    }

    pub fn map(self, turn: impl Fn(u64) -> u64) -> Self {
        Self(self.0.map(turn))
    }

    /// The squares where White wins.
    pub fn won(&self) -> u64 {
        !self.0.iter().fold(!0, |all, plane| all & plane)
    }

    /// One ply further from the win.
    pub fn later(self) -> Self {
        let mut carry = self.won();
        Self(self.0.map(|plane| {
            let digit = plane ^ carry;
            carry &= plane;
            digit
        }))
    }

    /// `self` on the squares in `mask`, and `other` elsewhere.
    pub fn or_outside(self, mask: u64, other: Self) -> Self {
        Self(array::from_fn(|k| self.0[k] & mask | other.0[k] & !mask))
    }

    fn below(&self, other: &Self) -> u64 {
        (0..PLANES).fold(0, |below, k| !self.0[k] & other.0[k] | !(self.0[k] ^ other.0[k]) & below)
    }

    pub fn min(self, other: Self) -> Self {
        self.or_outside(self.below(&other), other)
    }

    pub fn max(self, other: Self) -> Self {
        self.or_outside(other.below(&self), other)
    }

    /// The longest distance on the squares in `mask`, and the squares that have it.
    fn longest(&self, mut mask: u64) -> (u8, u64) {
        let mut distance = 0;
        for plane in self.0.iter().rev() {
            let set = mask & plane;
            distance = distance << 1 | u8::from(set != 0);
            mask = if set == 0 { mask } else { set };
        }
        (distance, mask)
    }

    /// Each distance at which White wins on a square in `mask`, with those squares.
    pub fn groups(self, mask: u64) -> impl Iterator<Item = (u8, u64)> {
        let mut left = mask & self.won();
        std::iter::from_fn(move || {
            let group = (left != 0).then(|| self.longest(left))?;
            left &= !group.1;
            Some(group)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pack(values: [u8; 64]) -> Plies {
        Plies(array::from_fn(|k| (0..64).map(|bit| u64::from(values[bit] >> k & 1) << bit).sum()))
    }

    #[test]
    fn sliced_arithmetic_matches_bytes() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let [a, b]: [[u8; 64]; 2] = array::from_fn(|_| array::from_fn(|_| rng.u8(..)));
            assert_eq!(pack(a).min(pack(b)), pack(array::from_fn(|i| a[i].min(b[i]))));
            assert_eq!(pack(a).max(pack(b)), pack(array::from_fn(|i| a[i].max(b[i]))));
            assert_eq!(pack(a).later(), pack(a.map(|value| value.saturating_add(1))));
            assert_eq!(Plies::from_stored(pack(a).0), pack(a.map(|value| value.wrapping_sub(1))));
            let mut rebuilt = [255; 64];
            for (distance, squares) in pack(a).groups(!0) {
                shakmaty::Bitboard(squares).for_each(|square| rebuilt[square as usize] = distance);
            }
            assert_eq!(rebuilt, a);
        }
    }
}
