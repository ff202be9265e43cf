//! Reads a slice of up to five men from the tables.

use std::cmp::Reverse;

use shakmaty::{Color, Piece, Square};
use torres_tablebase::{
    Cancel, Error, Tablebase, Wdl,
    internals::{Vectors, Wins},
};

use super::{
    grid::Grid,
    men::{Slice, Squares},
    plane::{Grids, Plane},
};
use crate::prover::effort::Shortfall;

/// The pieces, then White's king on a square that means nothing, then the pawns.
fn men(slice: &Slice, squares: &Squares) -> Vec<(Square, Piece)> {
    let mut men = Vec::from_iter(squares.iter().zip(&slice.pieces).map(|(&square, man)| (square, man.piece)));
    men.push((Square::A1, Color::White.king()));
    for color in Color::ALL {
        men.extend(slice.pawns[color].into_iter().map(|square| (square, color.pawn())));
    }
    men
}

/// Whether its table is in memory or in the cache.
pub fn is_solved(tables: &Tablebase, slice: &Slice) -> bool {
    Wins::are_solved(tables, &men(slice, &slice.squares(0)))
}

/// Whether its table has the positions with `turn` to move. Most tables of five men have only one side's, and those in
/// which the other has just promoted.
pub fn is_readable(slice: &Slice, turn: Color) -> bool {
    let has_promoted = slice.still_piece(!turn).is_some_and(|square| square.rank() == turn.backrank());
    has_promoted || Wins::are_whole(&men(slice, &slice.squares(0)), turn)
}

/// The plane with `turn` to move. A win that the fifty-move rule spoils counts only with `favours_white`.
pub fn read_table(
    tables: &Tablebase,
    slice: &Slice,
    turn: Color,
    favours_white: bool,
    stop: &Cancel,
) -> Result<Plane, Shortfall> {
    let mut wins = Wins::open(tables, &men(slice, &slice.squares(0)), turn)?;
    let (mut grids, least) = (Grids::new(slice.grids())?, if favours_white { Wdl::CursedWin } else { Wdl::Win });
    Vectors::widest().run(
        #[inline(always)]
        || {
            copy_wins(&mut wins, least, slice, &mut grids, stop)?;
            for (number, grid) in grids.iter_mut().enumerate() {
                let squares = slice.squares(number);
                let (mut legal, is_real) = (slice.legal(&squares, turn), slice.is_real(&squares));
                let has_any = if turn.is_white() { legal.remove(grid) } else { legal.keep(grid) };
                grid.set(if is_real && has_any { &legal } else { &Grid::EMPTY });
            }
            Ok(Plane::new(grids))
        },
    )
}

/// A row of a table runs along the squares of its first piece, and a grid along those of White's king.
#[inline(always)]
fn copy_wins(wins: &mut Wins<'_>, least: Wdl, slice: &Slice, grids: &mut Grids, stop: &Cancel) -> Result<(), Error> {
    let (king, mut men) = (slice.pieces.len(), men(slice, &slice.squares(0)));
    let mut order = Vec::from_iter(0..king);
    order.sort_by_key(|&piece| (slice.pieces[piece].piece.color.is_white(), Reverse(slice.pieces[piece].piece.role)));
    if slice.movers() == 0 && king < 2 {
        grids[0].0 = wins.row(&men, king, least)?;
        return Ok(());
    }
    let runner = order.iter().copied().take(2).find(|&piece| slice.pieces[piece].moves()).unwrap_or(order[0]);
    let (man, shift) = (slice.pieces[runner], slice.shift(runner));
    let digits = 1 << man.bits();
    for first in (0..grids.len()).filter(|number| (number >> shift) % digits == 0) {
        if stop.is_cancelled() {
            return Err(Error::Cancelled);
        }
        for (man, square) in men[..king].iter_mut().zip(slice.squares(first)) {
            man.0 = square;
        }
        for square in Square::ALL {
            men[king].0 = square;
            let row = wins.row(&men, runner, least)?;
            for digit in 0..digits {
                grids[first | digit << shift].0[square as usize] = row[man.square(digit) as usize];
            }
        }
    }
    Ok(())
}
