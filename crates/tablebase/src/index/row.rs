//! Sets of positions, 4,096 at a time.

/// A *word* has a bit for each square of Black's king. A row has a word for each square of one more man.
pub type Row = [u64; 64];

pub const EMPTY: Row = [0; 64];

/// For each word, the positions in which Black's king is not on the square of the row's man.
static APART: Row = {
    let mut row = EMPTY;
    let mut square = 0;
    while square < 64 {
        row[square] = !(1 << square);
        square += 1;
    }
    row
};

/// The positions in which Black's king and the row's man stand neither together nor on `squares`.
#[inline(always)]
pub fn clear_of(squares: u64) -> Row {
    let mut row = EMPTY;
    for square in 0..64 {
        row[square] = APART[square] & !squares;
    }
    for square in bits(squares) {
        row[square] = 0;
    }
    row
}

/// An assignment would call `memcpy`, and spill every vector register. Halves are short enough to be copied in line.
#[inline(always)]
pub fn copy(row: &mut Row, other: &Row) {
    row[..32].copy_from_slice(&other[..32]);
    row[32..].copy_from_slice(&other[32..]);
}

#[inline(always)]
pub fn is_empty(row: &Row) -> bool {
    let mut any = 0;
    for word in row {
        any |= word;
    }
    any == 0
}

#[inline(always)]
pub fn count(row: &Row) -> u64 {
    let mut sum = 0;
    for word in row {
        sum += u64::from(word.count_ones());
    }
    sum
}

#[inline(always)]
pub fn or(row: &mut Row, other: &Row) {
    for i in 0..64 {
        row[i] |= other[i];
    }
}

#[inline(always)]
pub fn xor(row: &mut Row, other: &Row) {
    for i in 0..64 {
        row[i] ^= other[i];
    }
}

/// Keeps what `other` has too, and says whether anything is left.
#[inline(always)]
pub fn and(row: &mut Row, other: &Row) -> bool {
    let mut any = 0;
    for i in 0..64 {
        row[i] &= other[i];
        any |= row[i];
    }
    any != 0
}

/// Removes what `other` has, and says whether anything is left.
#[inline(always)]
pub fn and_not(row: &mut Row, other: &Row) -> bool {
    let mut any = 0;
    for i in 0..64 {
        row[i] &= !other[i];
        any |= row[i];
    }
    any != 0
}

/// The places of the set bits.
#[inline(always)]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize % 64);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
