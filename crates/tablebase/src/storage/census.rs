//! Counts the positions of an ending.

use std::cmp::Reverse;

use rayon::prelude::*;
use shakmaty::{Bitboard, ByColor, CastlingMode, Color, PositionError, Setup};

use super::{
    half::{Half, Metric},
    material::Material,
    placement::Placement,
    plies::PLANES,
    slice::{Layout, Slice},
    store::Access,
    symmetry::TRIANGLE,
};
use crate::{Error, LongestMate, Statistics};

impl Access {
    /// Counts each ending, solving it first if need be.
    pub fn statistics(&self, endings: &[Material]) -> Result<Vec<Statistics>, Error> {
        let shelf = self.solve(endings, Metric::Dtm)?;
        let count = |ending: &Material| {
            let (mut census, mut legal) = (Statistics::default(), None);
            for attacker in Color::ALL {
                let half = ending.attacked_by(attacker).and_then(|half| shelf.half(half.slot(), Metric::Dtm));
                let Some(half) = half else { continue };
                // In the half's own colours, the attacker is White.
                legal
                    .get_or_insert_with(|| ByColor::new_with(|turn| total(half, turn ^ attacker.is_black(), legal_in)));
                census.to_move[attacker].wins = total(half, Color::White, won_in);
                census.to_move[!attacker].losses = total(half, Color::Black, won_in);
                census.longest[attacker] = longest_mate(half, attacker);
            }
            for (turn, legal) in legal.unwrap_or_default().zip_color() {
                let results = &mut census.to_move[turn];
                results.draws = legal - results.wins - results.losses;
            }
            census.took = self.store.took(ending);
            census
        };
        self.in_pool(|| Ok(endings.par_iter().with_max_len(1).map(count).collect()))
    }
}

fn total(half: &Half, turn: Color, count: fn(&Slice, Color) -> u64) -> u64 {
    half.slices.iter().flatten().map(|slice| count(slice, turn)).sum::<u64>() / half.material.permutations()
}

/// How many real positions an entry of each lane stands for.
fn images(layout: &Layout) -> Vec<u64> {
    match layout.is_folded() {
        // A king on the diagonal has both twins in the table, so each stands for half as many.
        true => TRIANGLE.iter().map(|king| 8 >> u8::from(king % 8 == king / 8)).collect(),
        false => vec![2; layout.lanes],
    }
}

fn legal_in(slice: &Slice, turn: Color) -> u64 {
    let (images, mut sum) = (images(&slice.layout), 0);
    let add =
        |_, lane: usize, placement: &Placement| sum += images[lane] * u64::from(placement.legal(turn).count_ones());
    slice.layout.for_each(|_| true, add);
    sum
}

fn won_in(slice: &Slice, turn: Color) -> u64 {
    let images = images(&slice.layout);
    let in_cell =
        |cell: &[u64]| cell.iter().zip(&images).map(|(word, n)| n * u64::from(word.count_ones())).sum::<u64>();
    slice.rows(turn).map(|row| won(row).chunks(images.len()).map(in_cell).sum::<u64>()).sum()
}

/// For each word of a row, the entries that hold a distance.
fn won(row: &[u64]) -> Vec<u64> {
    let mut won = vec![0; row.len() / PLANES];
    for plane in row.chunks(won.len()) {
        won.iter_mut().zip(plane).for_each(|(word, bits)| *word |= bits);
    }
    won
}

/// The largest value stored in a row, with the first word that has it and its squares there.
fn largest(row: &[u64]) -> Option<(u8, usize, u64)> {
    let (mut value, mut left) = (0, vec![!0; row.len() / PLANES]);
    for plane in row.chunks(left.len()).rev() {
        let is_set = left.iter().zip(plane).fold(0, |any, (word, bits)| any | word & bits) != 0;
        if is_set {
            left.iter_mut().zip(plane).for_each(|(word, bits)| *word &= bits);
        }
        value = value << 1 | u8::from(is_set);
    }
    let word = left.iter().position(|&word| word != 0).filter(|_| value > 0)?;
    Some((value, word, left[word]))
}

fn longest_mate(half: &Half, attacker: Color) -> Option<LongestMate> {
    let slices = half.slices.iter().flatten();
    let rows = slices.flat_map(|slice| slice.rows(Color::White).enumerate().map(|row| (&slice.layout, row)));
    let records = rows.filter_map(|(layout, (number, row))| Some((largest(row)?, layout, number)));
    let ((stored, word, squares), layout, row) = records.min_by_key(|((stored, ..), ..)| Reverse(*stored))?;
    let placement = layout.placement(row * 64 + word / layout.lanes, word % layout.lanes);
    let board = placement.board(Bitboard(squares).first()?, attacker);
    // The stored value is the plies plus one.
    Some(LongestMate {
        moves: u32::from(stored) / 2,
        position: Setup { board, turn: attacker, ..Setup::empty() }
            .position(CastlingMode::Standard)
            .or_else(PositionError::ignore_impossible_check)
            .ok()?,
    })
}
