//! Maps of results: with one man on each square in turn and, in pawn endings, key and corresponding squares.

mod kings;
mod placement;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

pub use kings::Kings;
use shakmaty::{Chess, Position, Square};
use torres_oracle::{Obstacle, Oracle, Patience, Wait};
use torres_rules::is_pawn_ending;

use self::placement::Placement;
use super::{error::CoachError, job::Job};

pub struct Map {
    pub position: Chess,
    /// Where the chosen man stands in `position`.
    pub man: Square,
    /// Only those squares on which it makes a legal position.
    pub squares: Vec<(Square, Placement)>,
    /// Set in a pawn ending.
    pub kings: Option<Kings>,
    /// Why some results are not proven, if some are not.
    pub open: Option<Obstacle>,
}

impl Map {
    /// Every position has a fresh clock, and no right to castle or to take en passant.
    ///
    /// # Errors
    ///
    /// If no source has the ending, or the job is stopped.
    pub fn new(
        position: &Chess,
        man: Square,
        oracle: &Oracle,
        proof_time: Duration,
        job: &Job<'_>,
    ) -> Result<Self, CoachError> {
        let board = position.board();
        let start = Instant::now();
        let mut patience = Patience { stop: job.stop.clone(), ..Patience::for_tables(Wait::Fully) };
        patience.proof_time = proof_time / 2;
        let boards = Square::ALL.map(|square| placement::moved(board, &[(man, square)]));
        let (placements, mut open) = placement::solve(&boards, oracle, &patience);
        job.reach(0.5)?;
        if let Some(failure @ (Obstacle::Tables(_) | Obstacle::Files(_))) = open {
            return Err(failure.into());
        }
        let mut squares = Vec::from_iter(Square::ALL.into_iter().zip(placements));
        squares.retain(|(_, placement)| placement.is_legal());
        let mut kings = None;
        if is_pawn_ending(position) && board.pawns().any() {
            patience.proof_time = proof_time.saturating_sub(start.elapsed());
            let (placements, cause) = placement::solve(&kings::boards(board), oracle, &patience);
            kings = Some(Kings::new(board, &placements));
            open = open.or(cause);
        }
        job.reach(1.0)?;
        Ok(Self { position: position.clone(), man, squares, kings, open })
    }
}
