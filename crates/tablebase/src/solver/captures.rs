//! Captures by kings and pieces.
//!
//! An entry in which a man shares its square with an enemy stands for the position after it was taken. Such entries
//! are filled from the smaller ending, each at the ply where it becomes true, and the ordinary moves then find them.

use shakmaty::{Bitboard, Color, Square};

use super::{
    exits::exit_ply,
    lane::{Capture, Lane},
};
use crate::{
    index::{Placement, row::bits},
    storage::{Damaged, Table, Values},
};

impl Lane<'_> {
    /// Lists the captures of one man, from the table without it. Doing so twice only lists them twice.
    #[inline(always)]
    pub fn list_captures(&mut self, victim: usize, table: Option<&Table>) -> Result<(), Damaged> {
        let (slice, mut values) = (self.key.slice, Values::NONE);
        let man = slice.men()[victim];
        let turn = man.piece.color;
        if table.is_none() && turn.is_black() {
            return Ok(());
        }
        // The rows of the smaller ending run along the first mover that is left.
        let runner = usize::from(victim == 0);
        let victim_digit = if man.is_pawn() { 0 } else { 63 << (6 * victim) };
        let words = 64 * slice.rows() / slice.lanes();
        let varying = (words - 1) & !victim_digit & !(63 << (6 * runner));
        let mut first = 0;
        loop {
            let placement = slice.placement(self.number * words + first);
            let rest = placement.without(victim);
            let legal = rest.legal_row(0, turn);
            if let Some(table) = table {
                table.read_row(&rest, 0, turn, self.successor_metric(), &mut values)?;
            }
            let won = values.won();
            let (takers, runner_takes) = takers(&rest, turn);
            let places = if man.is_pawn() { Bitboard::from(man.square).0 } else { !0 };
            for square in (0..64).filter(|&square| legal[square] != 0) {
                let word = first | square << (6 * runner);
                let entry = |place: usize| word | place << (6 * victim) & victim_digit;
                // A taker that is part of the placement fills a whole word; Black's king fills one bit.
                let by_men = (takers | u64::from(runner_takes) << square) & places;
                let by_king = if turn.is_white() { legal[square] & places } else { 0 };
                // Black looks only at the rows that are stored.
                let stored = match (slice.has_twins() && turn.is_white(), victim) {
                    (false, _) => !0,
                    (true, 0) => 0u64.wrapping_sub(u64::from((word >> 6 & 63) < word >> 12)),
                    (true, 1) => (1 << (word >> 12)) - 1,
                    (true, _) => !1 << (word >> 6 & 63),
                };
                let (by_men, by_king) = (by_men & stored, by_king & stored);
                if turn.is_white() {
                    bits(by_men).for_each(|place| self.open_word(entry(place), legal[square]));
                    bits(by_king).for_each(|place| self.open_word(entry(place), 1 << place));
                }
                let mut left = won[square] & if by_men == 0 { by_king } else { legal[square] };
                while left != 0 {
                    let (value, kings) = values.greatest(square, left);
                    left &= !kings;
                    let list = self.captures_at(!turn, exit_ply(self.key.metric, !turn, value));
                    bits(by_men).for_each(|place| list.push(Capture { word: entry(place) as u32, kings }));
                    for place in bits(by_king & kings) {
                        list.push(Capture { word: entry(place) as u32, kings: 1 << place });
                    }
                }
            }
            // Counts up in the varying digits alone.
            first = first.wrapping_sub(varying) & varying;
            if first == 0 {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn open_word(&mut self, word: usize, kings: u64) {
        self.blocks[word / 4096].open.white.get_mut(word / 64 % 64)[word % 64] |= kings;
    }

    #[inline(always)]
    fn captures_at(&mut self, taker: Color, ply: u32) -> &mut Vec<Capture> {
        let by_ply = &mut self.captures[taker];
        if by_ply.len() <= ply as usize {
            by_ply.resize_with(ply as usize + 1, Vec::new);
        }
        &mut by_ply[ply as usize]
    }
}

/// The squares of the kings and pieces that could have taken a man of `victim`'s colour, and whether the runner could.
#[inline(always)]
fn takers(rest: &Placement, victim: Color) -> (u64, bool) {
    let can_take = |i: usize| rest.men[i].piece.color != victim && !rest.men[i].is_pawn();
    let squares = (1..rest.men.len()).filter(|&i| can_take(i)).map(|i| rest.men[i].square);
    (squares.fold(0, |all, square: Square| all | 1 << square as u32), can_take(0))
}
