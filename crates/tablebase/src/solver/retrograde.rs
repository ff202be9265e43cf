//! Solves one slice backwards from the mates, one ply a round.

use rayon::prelude::*;
use shakmaty::{Bitboard, ByColor, Color, Square};

use super::{
    Vectors,
    moves::{Cell, Moves},
    seeds::{Event, News, Seeds},
    sweep::{Row, Sweep, planes_of},
};
use crate::storage::{
    plies::{PLANES, Plies},
    slice::{Layout, Slice},
};

/// Below this many rows a thread would spend longer waking than working.
const ROWS_PER_TASK: usize = 32;

/// A position that counts as drawn whatever its moves are worth.
pub struct Drawn {
    pub turn: Color,
    pub cell: usize,
    pub lane: usize,
    pub defending_king: Square,
}

/// Black's positions that one ply found lost.
struct Frontier<const L: usize> {
    cells: Vec<Cell<L>>,
    changed: Vec<u64>,
}

impl<const L: usize> Frontier<L> {
    fn new(cells: usize) -> Self {
        Self { cells: vec![[0; L]; cells], changed: vec![0; cells.div_ceil(64)] }
    }

    fn clear(&mut self) {
        for (row, changed) in self.cells.chunks_mut(64).zip(&mut self.changed) {
            Bitboard(std::mem::take(changed)).for_each(|cell| row[cell as usize] = [0; L]);
        }
    }
}

struct Retrograde<'a, const L: usize> {
    layout: &'a Layout,
    moves: Moves<L>,
    vectors: Vectors,
    /// White's positions not yet won, and Black's not yet lost.
    open: ByColor<&'a mut [Cell<L>]>,
    stored: ByColor<&'a mut [Cell<L>]>,
    /// One bit for each cell that Black must look at again.
    reopened: Vec<u64>,
    lost: Frontier<L>,
    lost_before: Frontier<L>,
}

/// Fills a blank `slice`. Returns false, with the work unfinished, if `give_up` says so.
pub fn solve<const L: usize>(
    slice: &mut Slice,
    mut seeds: Seeds,
    drawn: &[Drawn],
    vectors: Vectors,
    give_up: &dyn Fn() -> bool,
) -> bool {
    let cells = slice.layout.cells();
    let mut state = Retrograde::<L> {
        layout: &slice.layout,
        moves: Moves::new(&slice.layout),
        vectors,
        open: seeds.open.as_mut().map(|words| words.as_chunks_mut().0),
        stored: slice.stored.as_mut().map(|words| words.as_chunks_mut().0),
        reopened: vec![!0; cells.div_ceil(64)],
        lost: Frontier::new(cells),
        lost_before: Frontier::new(cells),
    };
    let mut events = seeds.events.into_iter();
    for ply in 0..=Plies::LONGEST {
        if give_up() {
            return false;
        }
        state.begin_plane(ply);
        // Black goes first, because it must see White's wins as they stood a ply ago.
        state.find_losses(ply);
        if ply == 0 {
            state.forget_stalemates();
        }
        state.find_wins(ply);
        events.next().unwrap_or_default().into_iter().for_each(|event| state.apply(event, ply));
        drawn.iter().for_each(|position| state.undo(position));
        if events.len() == 0 && is_quiet(&state.reopened) && is_quiet(&state.lost.changed) {
            break;
        }
        std::mem::swap(&mut state.lost, &mut state.lost_before);
        state.lost.clear();
    }
    true
}

fn is_quiet(changed: &[u64]) -> bool {
    changed.iter().all(|&row| row == 0)
}

impl<const L: usize> Retrograde<'_, L> {
    /// Writes the zeros of a plane that this ply is the first to use. Fresh memory that is read before it is
    /// written takes two page faults, and the second stops every thread.
    fn begin_plane(&mut self, ply: u8) {
        if (ply + 1).is_power_of_two() {
            let (plane, cells) = ((ply + 1).ilog2() as usize, self.layout.cells_in_row());
            for stored in self.stored.iter_mut() {
                stored.chunks_mut(cells).skip(plane).step_by(PLANES).for_each(|plane| plane.fill([0; L]));
            }
        }
    }

    fn find_losses(&mut self, ply: u8) {
        if is_quiet(&self.reopened) {
            return;
        }
        let sweep =
            Sweep { moves: &self.moves, target: self.open.white, changed: &self.reopened, ply, vectors: self.vectors };
        let rows = self.open.black.par_chunks_mut(64).zip(self.stored.black.par_chunks_mut(64 * PLANES));
        (rows, self.lost.cells.par_chunks_mut(64), &mut self.lost.changed)
            .into_par_iter()
            .enumerate()
            .with_min_len(ROWS_PER_TASK)
            .for_each(|(number, ((open, stored), fresh, changed))| {
                *changed = sweep.run::<false>(Row { number, open, stored, fresh });
            });
        self.reopened.fill(0);
    }

    fn find_wins(&mut self, ply: u8) {
        let Frontier { cells: target, changed } = &self.lost_before;
        if is_quiet(changed) {
            return;
        }
        let sweep = Sweep { moves: &self.moves, target, changed, ply, vectors: self.vectors };
        (self.open.white.par_chunks_mut(64), self.stored.white.par_chunks_mut(64 * PLANES), &mut self.reopened)
            .into_par_iter()
            .enumerate()
            .with_min_len(ROWS_PER_TASK)
            .for_each(|(number, (open, stored, changed))| {
                *changed = sweep.run::<true>(Row { number, open, stored, fresh: &mut [] });
            });
    }

    /// Ply 0 finds every position without a move. Those also legal with White to move have no check.
    fn forget_stalemates(&mut self) {
        for (row, &changed) in self.lost.changed.iter().enumerate() {
            for cell in Bitboard(changed).into_iter().map(|i| row * 64 + i as usize) {
                for (lost, unchecked) in self.lost.cells[cell].iter_mut().zip(&self.open.white[cell]) {
                    *lost &= !unchecked;
                }
                self.stored.black[self.layout.stored_at(cell, 0)] = self.lost.cells[cell];
            }
        }
    }

    fn apply(&mut self, Event { news, lane, cell, squares }: Event, ply: u8) {
        let (cell, lane) = (cell as usize, usize::from(lane));
        match news {
            News::LostAfterCapture => self.lost.cells[cell][lane] |= squares,
            News::WonAfterCapture => self.open.white[cell][lane] &= !squares,
            News::PawnMovesLose => self.open.black[cell][lane] |= squares,
            News::PawnMoveWins => {
                let won = self.open.white[cell][lane] & squares;
                if won == 0 {
                    return;
                }
                self.open.white[cell][lane] ^= won;
                planes_of(ply).for_each(|plane| self.stored.white[self.layout.stored_at(cell, plane)][lane] |= won);
            }
        }
        let changed = if matches!(news, News::LostAfterCapture) { &mut self.lost.changed } else { &mut self.reopened };
        changed[cell / 64] |= 1 << (cell % 64);
    }

    /// Takes back whatever this ply decided about a drawn position, before any other can read it.
    fn undo(&mut self, &Drawn { turn, cell, lane, defending_king }: &Drawn) {
        let bit = Bitboard::from(defending_king).0;
        (0..PLANES).for_each(|plane| self.stored[turn][self.layout.stored_at(cell, plane)][lane] &= !bit);
        match turn {
            Color::White => self.open.white[cell][lane] |= bit,
            Color::Black => self.lost.cells[cell][lane] &= !bit,
        }
    }
}
