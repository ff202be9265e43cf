//! The results of one board, with either side to move.

use shakmaty::{Board, ByColor, Color, Setup, Square};
use torres_oracle::{Bounds, Obstacle, Oracle, Patience};
use torres_rules::from_setup;

/// For White, by the side to move. An illegal position has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement(pub ByColor<Option<Bounds>>);

impl Placement {
    pub fn is_legal(self) -> bool {
        self.0.white.is_some() || self.0.black.is_some()
    }

    /// Whether it is proven that each side would rather have the other move.
    pub fn is_mutual_zugzwang(self) -> bool {
        self.0.white.zip(self.0.black).is_some_and(|(white, black)| white.at_most < black.at_least)
    }
}

/// The board with men moved from square to square, unless two would share one.
pub fn moved(board: &Board, steps: &[(Square, Square)]) -> Option<Board> {
    let place = |square| steps.iter().find(|&&(from, _)| from == square).map_or(square, |&(_, to)| to);
    let moved: Board = board.iter().map(|(square, man)| (place(square), man)).collect();
    (moved.occupied().count() == board.occupied().count()).then_some(moved)
}

/// One placement for each of the boards, which have the same men, and the reason for any open results.
pub fn solve(boards: &[Option<Board>], oracle: &Oracle, patience: &Patience) -> (Vec<Placement>, Option<Obstacle>) {
    let (mut places, mut positions) = (Vec::new(), Vec::new());
    for (index, board) in boards.iter().enumerate() {
        for turn in Color::ALL {
            if let Some(position) = board.clone().and_then(|board| from_setup(Setup { board, turn, ..Setup::empty() }))
            {
                places.push((index, turn));
                positions.push(position);
            }
        }
    }
    let results = oracle.results(&positions, patience);
    let mut placements = vec![Placement::default(); boards.len()];
    for ((index, turn), bounds) in places.into_iter().zip(results.bounds) {
        placements[index].0[turn] = Some(turn.fold_wb(bounds, -bounds));
    }
    (placements, results.open)
}
