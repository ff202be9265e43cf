//! Counts the positions of an ending, and draws samples from them.

use rayon::prelude::*;
use shakmaty::{Bitboard, Board, ByColor, Chess, Color, Setup, Square};

use super::{
    half::{Half, Metric},
    material::Material,
    slice::Slice,
    store::Tables,
};
use crate::rules::from_setup;

/// Positions with one side to move, by that side's result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

#[derive(Clone, Debug)]
pub struct LongestMate {
    pub moves: u32,
    pub position: Chess,
}

/// Every legal position without castling or en passant rights, mirror images counted one by one.
#[derive(Clone, Debug, Default)]
pub struct Census {
    pub to_move: ByColor<Results>,
    /// With the winner to move.
    pub longest: ByColor<Option<LongestMate>>,
}

/// The sums over one half; the colours are the half's own.
#[derive(Default)]
struct Tally {
    legal: ByColor<u64>,
    won: ByColor<u64>,
    longest: Option<(u8, Board)>,
}

impl Tables {
    /// Counts each ending, solving it first if need be.
    pub fn census(&self, endings: &[Material]) -> Vec<Census> {
        let shelf = self.solve(endings, Metric::Mate);
        let count = |ending: &Material| {
            let mut census = Census::default();
            let mut legal = ByColor::<u64>::default();
            for attacker in Color::ALL {
                let half = ending.attacked_by(attacker).and_then(|half| shelf.half(half.slot(), Metric::Mate));
                let Some(tally) = half.map(|half| Tally::of(half, attacker)) else { continue };
                (legal[attacker], legal[!attacker]) = (tally.legal.white, tally.legal.black);
                census.to_move[attacker].wins = tally.won.white;
                census.to_move[!attacker].losses = tally.won.black;
                census.longest[attacker] = tally.longest.and_then(|(plies, board)| {
                    let position = from_setup(Setup { board, turn: attacker, ..Setup::empty() })?;
                    Some(LongestMate { moves: u32::from(plies).div_ceil(2), position })
                });
            }
            for turn in Color::ALL {
                let results = &mut census.to_move[turn];
                results.draws = legal[turn] - results.wins - results.losses;
            }
            census
        };
        self.in_pool(|| endings.par_iter().with_max_len(1).map(count).collect())
    }
}

impl Tally {
    fn of(half: &Half, attacker: Color) -> Self {
        let mut tally = Self::default();
        half.slices.iter().flatten().for_each(|slice| tally.add(slice, attacker));
        let permutations = half.material.permutations();
        tally.legal = tally.legal.map(|count| count / permutations);
        tally.won = tally.won.map(|count| count / permutations);
        tally
    }

    fn add(&mut self, slice: &Slice, attacker: Color) {
        slice.layout.for_each(
            |_| true,
            |cell, lane, placement| {
                // A king on the diagonal has both twins in the table, so each stands for half as many.
                let on_diagonal = placement.king.file() as u8 == placement.king.rank() as u8;
                let images = if slice.layout.is_folded() { 8 >> u8::from(on_diagonal) } else { 2 };
                for turn in Color::ALL {
                    let plies = slice.word(cell, lane, turn);
                    let won = plies.won();
                    self.legal[turn] += images * u64::from(placement.legal(turn).count_ones());
                    self.won[turn] += images * u64::from(won.count_ones());
                    if turn.is_white() && won != 0 {
                        let (longest, squares) = plies.longest(won);
                        if self.longest.as_ref().is_none_or(|(record, _)| longest > *record) {
                            let king = Bitboard(squares).first();
                            self.longest = king.map(|king| (longest, placement.board(king, attacker)));
                        }
                    }
                }
            },
        );
    }
}

/// A legal position of the ending, each as likely as any other.
pub fn random_position(ending: &Material, turn: Color, rng: &mut fastrand::Rng) -> Chess {
    loop {
        let men = Color::ALL.map(Color::king).into_iter().chain(ending.others().iter().copied());
        let board: Board = men.map(|piece| (Square::new(rng.u32(..64)), piece)).collect();
        if board.occupied().count() == ending.men()
            && let Some(position) = from_setup(Setup { board, turn, ..Setup::empty() })
        {
            return position;
        }
    }
}
