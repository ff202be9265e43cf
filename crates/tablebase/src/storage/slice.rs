//! The distances for one arrangement of the pawns, and how they lie in memory.
//!
//! A *word* holds the 64 squares of Black's king. A *cell* holds one word for each square of White's
//! king: its *lanes*, 10 if folded and 64 if not. A cell's number has six bits for each piece's square.

use shakmaty::{ByColor, Color, Role, Square};

use super::{
    material::Material,
    placement::{Man, Placement},
    plies::{PLANES, Plies},
    symmetry::{TRIANGLE, triangle_lane},
};

/// The index of a slice.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The pawns on their squares. The squares of the pieces and the king mean nothing.
    template: Placement,
    pub pieces: usize,
    pub lanes: usize,
}

impl Layout {
    /// `pawns` has six bits for each pawn's square.
    pub fn new(material: &Material, pawns: usize, folded: bool) -> Self {
        let pieces = material.pieces().len();
        let squares = pawns << (6 * pieces);
        let men = material.others().iter().enumerate().map(|(i, &piece)| Man { piece, square: digit(squares, i) });
        let template = Placement { king: Square::A1, men: men.collect() };
        Self { template, pieces, lanes: if folded { TRIANGLE.len() } else { 64 } }
    }

    pub fn men(&self) -> &[Man] {
        &self.template.men
    }

    pub fn is_folded(&self) -> bool {
        self.lanes < 64
    }

    pub fn cells(&self) -> usize {
        1 << (6 * self.pieces)
    }

    /// A *row* is the cells that differ only in the first piece's square.
    pub fn cells_in_row(&self) -> usize {
        self.cells().min(64)
    }

    /// Where one plane of a cell is stored, counted in cells. A ply writes few planes, and this order
    /// lets it write each in sequence.
    #[inline]
    pub fn stored_at(&self, cell: usize, plane: usize) -> usize {
        (cell / 64 * PLANES + plane) * self.cells_in_row() + cell % 64
    }

    /// The number of words stored for each side to move.
    pub fn stored_words(&self) -> usize {
        self.cells() * PLANES * self.lanes
    }

    /// Calls `visit` with the cell, lane and placement of every word whose cell passes `filter`.
    #[inline]
    pub fn for_each(&self, filter: impl Fn(usize) -> bool, mut visit: impl FnMut(usize, usize, &Placement)) {
        for cell in (0..self.cells()).filter(|&cell| filter(cell)) {
            let mut placement = self.placement(cell, 0);
            for lane in 0..self.lanes {
                placement.king = self.king(lane);
                visit(cell, lane, &placement);
            }
        }
    }

    #[inline]
    fn king(&self, lane: usize) -> Square {
        digit(TRIANGLE.get(lane).filter(|_| self.is_folded()).map_or(lane, |&square| square.into()), 0)
    }

    /// The inverse of [`Layout::locate`].
    #[inline]
    pub fn placement(&self, cell: usize, lane: usize) -> Placement {
        let mut placement = Placement { king: self.king(lane), ..self.template.clone() };
        placement.men[..self.pieces].iter_mut().enumerate().for_each(|(i, man)| man.square = digit(cell, i));
        placement
    }

    /// The cell and lane of a placement that is already folded.
    pub fn locate(&self, placement: &Placement) -> (usize, usize) {
        let pieces = placement.men.iter().take_while(|man| man.piece.role != Role::Pawn);
        let lane = if self.is_folded() { triangle_lane(placement.king.into()) } else { placement.king as usize };
        (number(pieces.map(|man| man.square)), lane)
    }
}

/// The square in place `i` of a cell's or slice's number.
#[inline(always)]
pub fn digit(number: usize, i: usize) -> Square {
    Square::new((number >> (6 * i) & 63) as u32)
}

/// The inverse of [`digit`].
pub fn number(squares: impl Iterator<Item = Square>) -> usize {
    squares.enumerate().map(|(i, square)| (square as usize) << (6 * i)).sum()
}

#[derive(Debug)]
pub struct Slice {
    pub layout: Layout,
    /// By side to move, then [`Layout::stored_at`] and lane. See also [`Plies::from_stored`].
    pub stored: ByColor<Vec<u64>>,
}

impl Slice {
    /// A slice in which White wins nothing.
    pub fn blank(layout: Layout) -> Self {
        Self { stored: ByColor::new_with(|_| vec![0; layout.stored_words()]), layout }
    }

    /// As [`Slice::blank`], or `None` if `give_up` says so. Asked for all at once, the zeros of an unfolded
    /// slice can take longer than a bullet game has left.
    pub fn blank_in_steps(layout: Layout, give_up: &dyn Fn() -> bool) -> Option<Self> {
        const STEP: usize = 1 << 15;
        let size = layout.stored_words();
        let mut stored = ByColor::new_with(|_| Vec::with_capacity(size));
        for words in stored.iter_mut() {
            while words.len() < size {
                if give_up() {
                    return None;
                }
                words.resize(size.min(words.len() + STEP), 0);
            }
        }
        Some(Self { layout, stored })
    }

    /// The stored words of each row: by plane, then cell, then lane.
    pub fn rows(&self, turn: Color) -> impl Iterator<Item = &[u64]> {
        self.stored[turn].chunks(PLANES * self.layout.cells_in_row() * self.layout.lanes)
    }

    #[inline]
    fn planes(&self, cell: usize, lane: usize, turn: Color) -> [u64; PLANES] {
        let stored = &self.stored[turn];
        std::array::from_fn(|plane| stored[self.layout.stored_at(cell, plane) * self.layout.lanes + lane])
    }

    #[inline]
    pub fn word(&self, cell: usize, lane: usize, turn: Color) -> Plies {
        Plies::from_stored(self.planes(cell, lane, turn))
    }

    /// The plies to White's win in one position, whose placement is already folded.
    pub fn probe(&self, placement: &Placement, defending_king: Square, turn: Color) -> Option<u8> {
        let (cell, lane) = self.layout.locate(placement);
        let bits = self.planes(cell, lane, turn).map(|plane| (plane >> defending_king as u32 & 1) as u8);
        bits.iter().rev().fold(0u8, |stored, bit| stored << 1 | bit).checked_sub(1)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_blank_made_in_steps_is_the_same_and_can_be_given_up_late() {
        let (layout, asked) = (|| Layout::new(&"KBNK".parse().unwrap(), 0, false), Cell::new(0));
        assert!(Slice::blank_in_steps(layout(), &|| false).unwrap().stored == Slice::blank(layout()).stored);
        assert!(Slice::blank_in_steps(layout(), &|| asked.replace(asked.get() + 1) >= 100).is_none());
    }
}
