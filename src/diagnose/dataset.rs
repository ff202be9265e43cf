//! Every KRK position with White to move, labelled by the table and split for training.

use std::collections::HashMap;

use rayon::prelude::*;
use shakmaty::{Board, Chess, Color, Move, Position, Setup, Square};
use torres_rules::{after, from_setup};
use torres_tablebase::{Dtm, Error, Tablebase};

use crate::network::{Category, Krk};

/// 70%, 10% and 20% of the symmetry classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Training,
    Validation,
    HeldOut,
}

pub struct Sample {
    pub krk: Krk,
    /// Moves to mate.
    pub mate: u32,
    pub optimal: Vec<Move>,
    /// Shared by mirror images.
    pub class: u32,
    pub part: Part,
}

impl Sample {
    pub fn position(&self) -> Chess {
        position(self.krk).expect("only legal positions become samples")
    }

    pub fn category(&self) -> Category {
        Category::of_moves(&self.optimal)
    }
}

fn position(Krk { lone_king, king, rook }: Krk) -> Option<Chess> {
    let board: Board = [(king, Color::White.king()), (rook, Color::White.rook()), (lone_king, Color::Black.king())]
        .into_iter()
        .collect();
    (board.occupied().count() == 3).then(|| from_setup(Setup { board, ..Setup::empty() }))?
}

/// The positions in the order of [`Krk`]. Stored models rely on the split, so it must never change.
pub fn samples(tables: &Tablebase) -> Result<Vec<Sample>, Error> {
    tables.solve(&["KRvK".parse().expect("it is spelled right")])?;
    let label = |number: u32| {
        let [lone_king, king, rook] = [12, 6, 0].map(|shift| Square::new(number >> shift & 63));
        let krk = Krk { lone_king, king, rook };
        let position = position(krk)?;
        let plies = tables.probe_dtm(&position).ok()?.plies()?;
        let is_optimal = |legal: &Move| tables.probe_dtm(&after(&position, *legal)).ok() == Some(Dtm::Loss(plies - 1));
        let optimal = position.legal_moves().into_iter().filter(is_optimal).collect();
        Some(Sample { krk, mate: plies.div_ceil(2), optimal, class: 0, part: Part::Training })
    };
    let mut samples: Vec<Sample> = (0..1 << 18).into_par_iter().filter_map(label).collect();

    let mut classes: Vec<Krk> = samples.iter().map(|sample| sample.krk).filter(|krk| *krk == krk.folded()).collect();
    classes.sort_by_key(|&krk| shuffled(krk));
    let numbers: HashMap<Krk, u32> = classes.iter().copied().zip(0..).collect();
    for sample in &mut samples {
        sample.class = numbers[&sample.krk.folded()];
        sample.part = match sample.class as usize * 10 / classes.len() {
            0..7 => Part::Training,
            7 => Part::Validation,
            _ => Part::HeldOut,
        };
    }
    Ok(samples)
}

/// A fixed pseudo-random key, which no library's new version can change.
fn shuffled(Krk { lone_king, king, rook }: Krk) -> u64 {
    let number = (lone_king as u64) << 12 | (king as u64) << 6 | rook as u64;
    (0..4).fold(number + 1, |key, _| (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
