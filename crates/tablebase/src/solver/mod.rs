//! The bit-parallel solver. `docs/solver.md` explains the design.

mod moves;
mod pawns;
mod retrograde;
mod seeds;
mod sweep;

use std::cmp::Reverse;

use rayon::prelude::*;
use shakmaty::{Color, Square};
pub use sweep::Vectors;

use self::{retrograde::Drawn, seeds::Seeds};
use crate::storage::{
    half::{Half, Metric},
    material::Material,
    placement::Placement,
    plies::Plies,
    shelf::Shelf,
    slice::{Layout, Slice, digit, number},
    symmetry::TRIANGLE,
};

/// The distances to mate that captures and pawn moves lead to.
pub struct Known<'a> {
    shelf: &'a Shelf,
    /// The half being solved, whose more advanced slices are done.
    partial: Option<&'a Half>,
}

impl Known<'_> {
    fn word(&self, placement: &Placement, turn: Color) -> Plies {
        if placement.men.iter().all(|man| man.piece.color.is_black()) {
            return Plies::NEVER;
        }
        let half = self.shelf.half(placement.slot(), Metric::Dtm).or(self.partial);
        half.expect("smaller endings are solved first").word(placement, turn)
    }
}

/// Solves White's wins. `shelf` must hold the mate distances of the material's successors, and for
/// [`Metric::Dtz`] those of the material itself.
pub fn solve_half(material: &Material, metric: Metric, shelf: &Shelf, vectors: Vectors) -> Half {
    let mut half = Half::unsolved(material, metric);
    let progress = |&slice: &usize| -> u32 {
        let pawns = material.pawns().iter().enumerate();
        pawns.map(|(i, pawn)| pawn.color.relative_rank(digit(slice, i).rank()) as u32).sum()
    };
    let mut slices = half.slice_numbers();
    slices.sort_by_key(|slice| Reverse(progress(slice)));
    for wave in slices.chunk_by(|a, b| progress(a) == progress(b)) {
        let known = Known { shelf, partial: Some(&half) };
        let solve =
            |&slice: &usize| solve_slice(Slice::blank(half.layout(slice)), metric, &known, &[], vectors, &|| false);
        let solved: Vec<Option<Slice>> = wave.par_iter().map(solve).collect();
        wave.iter().zip(solved).for_each(|(&number, slice)| half.slices[number] = slice);
    }
    half
}

/// Solves the slice of the `drawn` positions again, with those counted as draws. They break the
/// board's symmetry, so the result is not folded. `None` if `give_up` says so first.
pub fn solve_with_draws(
    material: &Material,
    metric: Metric,
    shelf: &Shelf,
    drawn: &[(Placement, Square, Color)],
    give_up: &dyn Fn() -> bool,
) -> Option<Slice> {
    let layout = Layout::new(material, number(drawn.first()?.0.pawns()), false);
    let mut marks = Vec::new();
    for &(ref placement, defending_king, turn) in drawn {
        // Two identical pieces give a position two entries.
        let mut twin = placement.clone();
        if layout.pieces == 2 && twin.men[0].piece == twin.men[1].piece {
            twin.men.swap(0, 1);
        }
        let entries = [placement, &twin].map(|entry| layout.locate(entry));
        marks.extend(entries.map(|(cell, lane)| Drawn { turn, cell, lane, defending_king }));
    }
    let slice = Slice::blank_in_steps(layout, give_up)?;
    solve_slice(slice, metric, &Known { shelf, partial: None }, &marks, Vectors::widest(), give_up)
}

fn solve_slice(
    mut slice: Slice,
    metric: Metric,
    known: &Known<'_>,
    drawn: &[Drawn],
    vectors: Vectors,
    give_up: &dyn Fn() -> bool,
) -> Option<Slice> {
    let layout = &slice.layout;
    let solve = if layout.is_folded() { retrograde::solve::<{ TRIANGLE.len() }> } else { retrograde::solve::<64> };
    let seeds = Seeds::new(layout, metric, known, give_up)?;
    solve(&mut slice, seeds, drawn, vectors, give_up).then_some(slice)
}
