//! Half of an ending: the positions that White wins, and how fast. Black's wins are the half with
//! the colours renamed, so one solver serves both and symmetric endings are solved once.

use shakmaty::{Bitboard, Color, File, Square};

use super::{
    material::Material,
    placement::Placement,
    plies::Plies,
    slice::{Layout, Slice, digit, number},
    symmetry::Symmetry,
};

pub use crate::Metric;

impl Metric {
    pub(super) fn name(self) -> &'static str {
        if self == Self::Dtm { "mate" } else { "zeroing" }
    }
}

#[derive(Debug)]
pub struct Half {
    pub material: Material,
    pub metric: Metric,
    /// By the pawns' squares. The first pawn is folded onto the files a to d.
    pub slices: Vec<Option<Slice>>,
}

impl Half {
    pub fn unsolved(material: &Material, metric: Metric) -> Self {
        let slices = std::iter::repeat_with(|| None).take(1 << (6 * material.pawns().len())).collect();
        Self { material: material.clone(), metric, slices }
    }

    /// The number of each slice that the half needs.
    pub fn slice_numbers(&self) -> Vec<usize> {
        let pawns = self.material.pawns().len();
        let needed = |&slice: &usize| {
            let squares: Bitboard = (0..pawns).map(|i| digit(slice, i)).collect();
            (squares & !Bitboard::BACKRANKS).count() == pawns && digit(slice, 0).file() < File::E
        };
        (0..self.slices.len()).filter(needed).collect()
    }

    pub fn layout(&self, slice: usize) -> Layout {
        Layout::new(&self.material, slice, self.material.pawns().is_empty())
    }

    fn fold(&self, placement: &Placement) -> (&Slice, Placement, Symmetry) {
        let symmetry = match placement.pawns().next() {
            None => Symmetry::folding(placement.king.into()),
            Some(pawn) if pawn.file() < File::E => Symmetry::IDENTITY,
            Some(_) => Symmetry::MIRROR_FILES,
        };
        let image = placement.turned(symmetry);
        let slice = self.slices[number(image.pawns())].as_ref().expect("slices are solved before they are read");
        (slice, image, symmetry)
    }

    pub fn word(&self, placement: &Placement, turn: Color) -> Plies {
        let (slice, image, symmetry) = self.fold(placement);
        let (cell, lane) = slice.layout.locate(&image);
        slice.word(cell, lane, turn).map(|plane| symmetry.undo(plane))
    }

    pub fn probe(&self, placement: &Placement, defending_king: Square, turn: Color) -> Option<u8> {
        let (slice, image, symmetry) = self.fold(placement);
        slice.probe(&image, symmetry.square(defending_king), turn)
    }
}
