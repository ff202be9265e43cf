//! Finds White's wins in a slice, round by round, backwards from the mates and the exits.
//!
//! In each round White wins where some move reaches a position that Black loses, and then Black loses where no move
//! reaches a position that White has yet to win. A *block* has a grid for each square of the first piece. It marks the
//! grids that have changed, so that a round visits only those that are a move away from one.

use rayon::prelude::*;
use shakmaty::{Bitboard, ByColor, Color, Role, attacks};
use torres_tablebase::{
    Cancel,
    internals::{Vectors, along_row, black_king_stuck, row::bits},
};

use super::{
    exit::{Exit, Place, Worth},
    grid::Grid,
    men::{MOST_MOVERS, Point, Slice},
    plane::{Grids, Plane},
};
use crate::prover::effort::Shortfall;

pub struct Problem<'a> {
    pub slice: &'a Slice,
    /// By the side that takes them.
    pub exits: &'a ByColor<Vec<Exit<'a>>>,
    /// If set, it finds at least all of White's wins, however slow. Otherwise it finds only wins, and only those of
    /// at most `most_rounds`.
    pub favours_white: bool,
    pub most_rounds: u32,
    /// Positions that White does not win, whatever their moves are worth.
    pub drawn: &'a [Point],
    pub stop: &'a Cancel,
}

/// For one side and one block, a bit for each grid.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// It has a position that White may yet win.
    open: u64,
    /// It has had one decided in the last pass.
    changed: u64,
}

/// One piece that moves.
#[derive(Clone, Copy)]
struct Digit {
    piece: usize,
    shift: u32,
}

struct Solver<'a> {
    problem: &'a Problem<'a>,
    vectors: Vectors,
    /// The bits of a grid's number that lie within its block.
    block_bits: u32,
    movers: ByColor<arrayvec::ArrayVec<Digit, MOST_MOVERS>>,
}

/// What one pass reads of the other side.
#[derive(Clone, Copy)]
struct Other<'a> {
    grids: &'a [Grid],
    marks: &'a [Marks],
}

/// The planes, by the side to move. After each round `watch` may ask which points are won, and says whether to go on.
/// A point that is first won in round `r` is at most `2 * r` plies from a zeroing move or mate, or one more with Black
/// to move. Three movers share the current thread pool.
pub fn solve(
    problem: &Problem<'_>,
    mut watch: impl FnMut(u32, &dyn Fn(Point) -> bool) -> bool,
) -> Result<ByColor<Plane>, Shortfall> {
    let (slice, solver) = (problem.slice, Solver::new(problem));
    let (size, blocks) = (1 << solver.block_bits, slice.grids() >> solver.block_bits);
    // With White to move, what is not won. With Black to move, what is lost, and what no exit saves.
    let (mut unwon, mut lost, mut doomed) =
        (Grids::new(slice.grids())?, Grids::new(slice.grids())?, Grids::new(slice.grids())?);
    let (mut whites, mut blacks) = (vec![Marks::default(); blocks], vec![Marks::default(); blocks]);
    solver.pass(
        Color::White,
        unwon.chunks_mut(size).zip(&mut whites),
        #[inline(always)]
        |block, (unwon, marks)| solver.open(block, unwon, marks),
    )?;
    for round in 0.. {
        let white = Other { grids: &unwon, marks: &whites };
        solver.pass(
            Color::Black,
            lost.chunks_mut(size).zip(doomed.chunks_mut(size)).zip(&mut blacks),
            #[inline(always)]
            |block, ((lost, doomed), marks)| match round {
                0 => solver.seed(block, white, lost, doomed, marks),
                _ => solver.defend(block, white, lost, doomed, marks),
            },
        )?;
        for point in problem.drawn.iter().filter(|point| point.turn.is_black()) {
            lost[point.grid].remove(&Grid::single(point.kings));
            doomed[point.grid].remove(&Grid::single(point.kings));
        }
        let is_won = |point: Point| match point.turn {
            Color::White => !unwon[point.grid].contains(point.kings),
            Color::Black => lost[point.grid].contains(point.kings),
        };
        let has_ended = round > 0 && blacks.iter().all(|marks| marks.changed == 0);
        if !watch(round, &is_won) || has_ended || round == problem.most_rounds && !problem.favours_white {
            break;
        }
        let black = Other { grids: &lost, marks: &blacks };
        solver.pass(
            Color::White,
            unwon.chunks_mut(size).zip(&mut whites),
            #[inline(always)]
            |block, (unwon, marks)| solver.attack(block, black, round == 0, unwon, marks),
        )?;
        for point in problem.drawn.iter().filter(|point| point.turn.is_white()) {
            unwon[point.grid].add(&Grid::single(point.kings));
            whites[point.grid / size].open |= 1 << (point.grid % size);
        }
    }
    drop(doomed);
    let pack = |grids| {
        solver.vectors.run(
            #[inline(always)]
            || Plane::new(grids),
        )
    };
    // Where White is far ahead and has three movers, Black's losses are never sparse.
    let black = if slice.movers() == MOST_MOVERS { Plane::Dense(lost) } else { pack(lost) };
    Ok(ByColor { white: pack(unwon), black })
}

impl<'a> Solver<'a> {
    fn new(problem: &'a Problem<'a>) -> Self {
        let (slice, mut movers) = (problem.slice, ByColor::<arrayvec::ArrayVec<_, MOST_MOVERS>>::default());
        for (piece, man) in slice.pieces.iter().enumerate().filter(|(_, man)| man.moves()) {
            movers[man.piece.color].push(Digit { piece, shift: slice.shift(piece) });
        }
        Self { problem, vectors: Vectors::widest(), block_bits: slice.shift(1), movers }
    }

    /// Does `work` on each block. The blocks that `side` moves between follow each other, and so stay in the cache.
    fn pass<T: Send>(
        &self,
        side: Color,
        blocks: impl Iterator<Item = T>,
        work: impl Fn(usize, T) + Sync,
    ) -> Result<(), Shortfall> {
        let (slice, stop) = (self.problem.slice, self.problem.stop);
        let run = |(number, block)| {
            self.vectors.run(
                #[inline(always)]
                || work(number, block),
            );
        };
        if slice.movers() < MOST_MOVERS {
            blocks.enumerate().for_each(run);
            return if slice.movers() > 1 && stop.is_cancelled() { Err(Shortfall::Time) } else { Ok(()) };
        }
        let mut blocks = Vec::from_iter(blocks.enumerate());
        if slice.pieces[1].piece.color != side {
            blocks.sort_by_key(|(number, _)| number % (1 << slice.pieces[1].bits()));
        }
        blocks.into_par_iter().chunks(64).try_for_each(|blocks| {
            blocks.into_iter().for_each(run);
            if stop.is_cancelled() { Err(Shortfall::Time) } else { Ok(()) }
        })
    }

    #[inline(always)]
    fn place(&self, block: usize, grid: usize) -> Place<'a> {
        let slice = self.problem.slice;
        Place::new(slice, slice.squares(block << self.block_bits | grid))
    }

    /// The grids of a block from which a move of `side` may reach one that has changed.
    #[inline(always)]
    fn stirred(&self, side: Color, block: usize, marks: &[Marks]) -> u64 {
        let (slice, mut stirred) = (self.problem.slice, marks[block].changed);
        let squares = slice.squares(block << self.block_bits);
        for &Digit { piece, shift } in &self.movers[side] {
            let man = slice.pieces[piece];
            let reach = |square| attacks::attacks(square, man.piece, slice.all_pawns());
            if piece == 0 {
                let origins = bits(marks[block].changed).fold(Bitboard::EMPTY, |all, to| all | reach(man.square(to)));
                stirred |= origins.into_iter().fold(0, |all, from| all | 1 << man.digit(from));
                continue;
            }
            let (shift, from) = (shift - self.block_bits, man.digit(squares[piece]));
            for to in reach(squares[piece]) {
                stirred |= marks[block ^ (from ^ man.digit(to)) << shift].changed;
            }
        }
        stirred
    }

    /// Adds the placements from which a piece moves into one of the grids that are `wanted`.
    #[inline(always)]
    fn add_moves(
        &self,
        Digit { piece, shift }: Digit,
        (number, place): (usize, &Place<'_>),
        other: Other<'_>,
        wanted: impl Fn(Marks) -> u64,
        sum: &mut Grid,
    ) {
        let (man, from) = (place.slice.pieces[piece], place.squares[piece]);
        let target = |to| number ^ (man.digit(from) ^ man.digit(to)) << shift;
        let mut useful = 0;
        for to in attacks::attacks(from, man.piece, place.occupied) & !place.occupied {
            let (block, grid) = (target(to) >> self.block_bits, target(to) & ((1 << self.block_bits) - 1));
            useful |= (wanted(other.marks[block]) >> grid & 1) << to as u32;
        }
        for to in Bitboard(useful) {
            sum.add_past(&other.grids[target(to)], attacks::between(from, to));
        }
    }

    /// Starts with every legal position not won.
    #[inline(always)]
    fn open(&self, block: usize, unwon: &mut [Grid], marks: &mut Marks) {
        for (grid, unwon) in unwon.iter_mut().enumerate() {
            let place = self.place(block, grid);
            if place.slice.is_real(&place.squares) {
                unwon.set(&place.slice.legal(&place.squares, Color::White));
                marks.open |= 1 << grid;
            }
        }
    }

    /// Those of the `doomed` placements in which Black has no move to a position that White has yet to win.
    #[inline(always)]
    fn trapped(&self, number: usize, place: &Place<'_>, white: Other<'_>, doomed: &Grid) -> Option<Grid> {
        let mut trapped = Grid(black_king_stuck(&white.grids[number].0));
        if !trapped.keep(doomed) {
            return None;
        }
        for &digit in &self.movers.black {
            let mut escapes = Grid::EMPTY;
            self.add_moves(digit, (number, place), white, |marks| marks.open, &mut escapes);
            if !trapped.remove(&escapes) {
                return None;
            }
        }
        Some(trapped)
    }

    /// Values Black's exits, and finds where Black is mated or must take an exit that fails.
    #[inline(always)]
    fn seed(&self, block: usize, white: Other<'_>, lost: &mut [Grid], doomed: &mut [Grid], marks: &mut Marks) {
        let (exits, mut room) = (&self.problem.exits.black, Grid::EMPTY);
        for grid in bits(white.marks[block].open) {
            let (number, place) = (block << self.block_bits | grid, self.place(block, grid));
            let (mut left, mut escapes) = (place.slice.legal(&place.squares, Color::Black), Grid::EMPTY);
            for exit in exits {
                exit.add(&place, self.problem.favours_white, &mut room, &mut escapes);
            }
            if !left.remove(&escapes) {
                continue;
            }
            if let Some(mut stuck) = self.trapped(number, &place, white, &left) {
                left.remove(&stuck);
                if stuck.remove(&self.stalemates(&place, &stuck, &white.grids[number])) {
                    lost[grid].set(&stuck);
                    marks.changed |= 1 << grid;
                }
            }
            doomed[grid].set(&left);
            marks.open |= 1 << grid;
        }
    }

    /// Those of the placements with no move within the slice that have no exit either, and no check.
    #[inline(always)]
    fn stalemates(&self, place: &Place<'_>, stuck: &Grid, unchecked: &Grid) -> Grid {
        let (mut stalemates, mut room) = (*stuck, Grid::EMPTY);
        if place.slice.still_piece(Color::Black).is_some() {
            // It could move, and nothing is known of where that leads.
            return Grid::EMPTY;
        }
        let mut is_left = stalemates.keep(unchecked);
        // Pawn moves come last, and are the likeliest to be legal.
        for exit in self.problem.exits.black.iter().rev() {
            if !is_left {
                break;
            }
            let mut legal = Grid::EMPTY;
            exit.add_as(Worth::Always, place, &mut room, &mut legal);
            is_left = stalemates.remove(&legal);
        }
        stalemates
    }

    #[inline(always)]
    fn attack(&self, block: usize, black: Other<'_>, is_first: bool, unwon: &mut [Grid], marks: &mut Marks) {
        let stirred = if is_first { !0 } else { self.stirred(Color::White, block, black.marks) };
        let mut room = Grid::EMPTY;
        marks.changed = 0;
        for grid in bits(marks.open & stirred) {
            let (number, place, mut won) = (block << self.block_bits | grid, self.place(block, grid), Grid::EMPTY);
            if is_first {
                for exit in &self.problem.exits.white {
                    exit.add(&place, self.problem.favours_white, &mut room, &mut won);
                }
            }
            if black.marks[block].changed >> grid & 1 == 1 {
                along_row(Role::King, &black.grids[number].0, &room.0, &mut won.0);
            }
            for &digit in &self.movers.white {
                self.add_moves(digit, (number, &place), black, |marks| marks.changed, &mut won);
            }
            if won.keep(&unwon[grid]) {
                marks.changed |= 1 << grid;
                marks.open ^= u64::from(!unwon[grid].remove(&won)) << grid;
            }
        }
    }

    #[inline(always)]
    fn defend(&self, block: usize, white: Other<'_>, lost: &mut [Grid], doomed: &mut [Grid], marks: &mut Marks) {
        marks.changed = 0;
        for grid in bits(marks.open & self.stirred(Color::Black, block, white.marks)) {
            let (number, place) = (block << self.block_bits | grid, self.place(block, grid));
            if let Some(trapped) = self.trapped(number, &place, white, &doomed[grid]) {
                lost[grid].add(&trapped);
                marks.changed |= 1 << grid;
                marks.open ^= u64::from(!doomed[grid].remove(&trapped)) << grid;
            }
        }
    }
}
