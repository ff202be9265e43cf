//! Maps of results: with one man on each square in turn and, in pawn endings, key and corresponding squares.

mod kings;
mod placement;
mod show;
#[cfg(test)]
mod tests;

use std::time::Instant;

use shakmaty::{Chess, Position, Square};
use torres_tablebase::Error;

use self::{kings::Kings, placement::Placement};
use crate::{engine::Engine, prover::Shortfall, rules::is_pawn_ending};

pub struct Map {
    position: Chess,
    /// Where the chosen man stands in `position`.
    man: Square,
    /// Only those squares on which it makes a legal position.
    squares: Vec<(Square, Placement)>,
    /// Set in a pawn ending.
    kings: Option<Kings>,
    shortfall: Option<Shortfall>,
}

impl Map {
    /// Every position has a fresh clock, and no right to castle or to take en passant.
    pub fn new(position: &Chess, man: Square, engine: &Engine) -> Result<Self, Error> {
        let (board, start, time) = (position.board(), Instant::now(), engine.settings.proof_time);
        let boards = Square::ALL.map(|square| placement::moved(board, &[(man, square)]));
        let (placements, mut shortfall) = placement::solve(&boards, engine, start + time / 2)?;
        let mut squares = Vec::from_iter(Square::ALL.into_iter().zip(placements));
        squares.retain(|(_, placement)| placement.is_legal());
        let mut kings = None;
        if is_pawn_ending(position) && board.pawns().any() {
            let (placements, cause) = placement::solve(&kings::boards(board), engine, start + time)?;
            (kings, shortfall) = (Some(Kings::new(board, &placements)), shortfall.or(cause));
        }
        Ok(Self { position: position.clone(), man, squares, kings, shortfall })
    }
}
