//! Distances for positions with castling rights, which the tables leave out.
//!
//! While a right lasts, its king and rook stand still. With the pawns fixed too, at most three men move, and their
//! placements form a graph whose exits are other positions. Negamax is repeated over it until nothing changes.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, CastlingMode, Chess, Color, Piece, Position, PositionError, Setup, Square};

use super::{
    game::after,
    plain::{by_move, ended},
};
use crate::{Error, Metric, value::Distance};

/// What the positions of one graph share.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The pawns, and each king and rook that may castle.
    still: Board,
    rights: Bitboard,
    /// In the order of [`free_men`].
    free: ArrayVec<Piece, 3>,
}

/// The men who can move without giving up a right or resetting the clock.
fn free_men(position: &Chess) -> impl Iterator<Item = (Square, Piece)> {
    let (board, castles) = (position.board(), position.castles());
    let mut free = board.occupied() & !board.pawns() & !castles.castling_rights();
    for color in Color::ALL.into_iter().filter(|&color| castles.has_color(color)) {
        free &= !board.by_piece(color.king());
    }
    let mut men: ArrayVec<_, 3> =
        free.into_iter().filter_map(|square| Some((square, board.piece_at(square)?))).collect();
    men.sort_unstable_by_key(|&(square, piece)| (piece.char(), square));
    men.into_iter()
}

/// A position's place in its graph.
fn node(position: &Chess) -> usize {
    2 * free_men(position).fold(0, |number, (square, _)| 64 * number + square as usize) + position.turn() as usize
}

impl Frame {
    pub fn of(position: &Chess) -> Self {
        let mut frame = Self {
            still: position.board().clone(),
            rights: position.castles().castling_rights(),
            free: ArrayVec::new(),
        };
        for (square, piece) in free_men(position) {
            frame.still.discard_piece_at(square);
            frame.free.push(piece);
        }
        frame
    }

    fn nodes(&self) -> usize {
        2 << (6 * self.free.len())
    }

    fn position(&self, number: usize) -> Option<Chess> {
        let mut board = self.still.clone();
        for (i, &piece) in self.free.iter().rev().enumerate() {
            let square = Square::new((number >> (1 + 6 * i)) as u32 % 64);
            if board.occupied().contains(square) {
                return None;
            }
            board.set_piece_at(square, piece);
        }
        let setup =
            Setup { board, turn: Color::from_white(number % 2 == 1), castling_rights: self.rights, ..Setup::empty() };
        let mode = CastlingMode::detect(&setup);
        let position = setup.position(mode).or_else(PositionError::ignore_impossible_check).ok()?;
        // Like men have one order.
        (node(&position) == number).then_some(position)
    }
}

/// Distances are kept as numbers that order as they do: a win or a loss in `n` plies is `n` from the extreme.
const EXTREME: i16 = 30_000;
const NO_MOVE: i16 = i16::MIN;

fn packed(distance: Distance) -> i16 {
    match distance {
        Distance::Win(plies) => EXTREME - plies as i16,
        Distance::Draw => 0,
        Distance::Loss(plies) => plies as i16 - EXTREME,
    }
}

/// The distances of one frame's positions, in one metric.
pub struct Graph(Vec<i16>);

impl Graph {
    /// `beyond` gives the distance of a position outside the frame. The `drawn` positions count as draws. `check`
    /// is told the share that is done, and can end the work.
    pub fn solve(
        frame: &Frame,
        metric: Metric,
        drawn: &[Chess],
        beyond: &mut dyn FnMut(&Chess, Metric) -> Result<Distance, Error>,
        check: &dyn Fn(f64) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let drawn: Vec<usize> = drawn.iter().map(node).collect();
        // For each node, its best exit and where its children start.
        let (mut exits, mut starts, mut children) = (Vec::new(), vec![0], Vec::new());
        for number in 0..frame.nodes() {
            if number % 1024 == 0 {
                check(0.9 * number as f64 / frame.nodes() as f64)?;
            }
            let mut exit = 0;
            if let Some(position) = frame.position(number).filter(|_| !drawn.contains(&number)) {
                let moves = position.legal_moves();
                exit = if moves.is_empty() { packed(ended(&position)) } else { NO_MOVE };
                for legal in moves {
                    let child = after(&position, legal);
                    if legal.is_zeroing() || child.castles().castling_rights() != frame.rights {
                        exit = exit.max(packed(by_move(&position, legal, metric, beyond)?));
                    } else {
                        children.push(node(&child) as u32);
                    }
                }
            }
            exits.push(exit);
            starts.push(children.len());
        }
        // It starts from draws. A proof, once found, only ever gets shorter, so the passes end.
        let (mut distances, mut is_settled) = (vec![0i16; exits.len()], false);
        while !is_settled {
            check(0.9)?;
            is_settled = true;
            for (number, &exit) in exits.iter().enumerate() {
                let mut best = exit;
                for &child in &children[starts[number]..starts[number + 1]] {
                    let theirs = distances[child as usize];
                    best = best.max(theirs.signum() - theirs);
                }
                is_settled &= std::mem::replace(&mut distances[number], best) == best;
            }
        }
        check(1.0)?;
        Ok(Self(distances))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    pub fn distance(&self, position: &Chess) -> Distance {
        match self.0[node(position)] {
            0 => Distance::Draw,
            packed => Distance::decisive(packed > 0, (EXTREME - packed.abs()) as u32),
        }
    }
}
