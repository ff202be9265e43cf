//! Solves one slice backwards from the mates.

use std::sync::Arc;

use rayon::prelude::*;
use shakmaty::{Color, Square};

use super::{
    exits::{Exits, NEVER},
    lane::Lane,
    pawns::Source,
    sheet::Sheet,
    successors::{PawnMove, victims},
    vectors::{Vectors, vectorized},
    workspace::{Sheets, Workspace, exit_planes},
};
use crate::{
    Error, Metric,
    index::{
        Placement, Slice,
        row::{EMPTY, Row},
    },
    storage::{Damaged, Key, Pages, Summary, Table, planes_of, stored_value},
};

/// What the solver needs from outside.
pub trait Tables {
    fn get(&self, key: Key) -> Result<Arc<Table>, Error>;
    /// Drops a table, so that the next `get` solves it again.
    fn discard(&self, damaged: Damaged) -> Result<(), Error>;
    /// Called between steps, with the plies done. An error ends the solve.
    fn step(&self, key: Key, ply: u32) -> Result<(), Error>;
}

/// A position that counts as drawn whatever its moves are worth.
#[derive(Clone, Copy)]
pub struct Drawn {
    pub turn: Color,
    pub word: usize,
    pub black_king: Square,
}

pub struct Job<'a> {
    pub key: Key,
    /// In a folded slice, each stands for its mirror images too.
    pub drawn: &'a [Drawn],
    pub vectors: Vectors,
    pub tables: &'a dyn Tables,
}

/// A solved slice, still in its workspace.
pub struct Solution<'a> {
    slice: Slice,
    lanes: Vec<Lane<'a>>,
}

/// It uses the current thread pool if the slice has several lanes.
pub fn solve<'a>(job: &Job<'_>, workspace: &'a mut Workspace) -> Result<Solution<'a>, Error> {
    debug_assert!(job.key.slice.has_wins(), "a bare king needs no table");
    let mut sheets = workspace.sheets(job.key)?;
    let frontiers = [(); 3].map(|()| sheets.take_layer());
    let mut lanes = lay_out(job.key, &mut sheets);
    seed(job, &mut lanes)?;
    propagate(job, &mut lanes, frontiers)?;
    let vectors = job.vectors;
    job.each_lane(&mut lanes, |lane| {
        vectorized!(vectors, lane.finish());
        Ok::<(), Error>(())
    })?;
    Ok(Solution { slice: job.key.slice, lanes })
}

fn lay_out<'a>(key: Key, sheets: &mut Sheets<'a>) -> Vec<Lane<'a>> {
    let mut lanes: Vec<Lane<'a>> = (0..key.slice.lanes()).map(|number| Lane::new(key, number)).collect();
    let mut blocks: Vec<_> = lanes.iter_mut().flat_map(|lane| &mut lane.blocks).collect();
    for side in Color::ALL {
        for (number, block) in blocks.iter_mut().enumerate() {
            block.open[side] = sheets.take_real(number);
        }
        if key.slice.pawns().any(|pawn| pawn.piece.color == side) {
            let mut exits: Vec<_> = blocks.iter().map(|_| Box::new(Exits::new(sheets.take(), sheets.take()))).collect();
            for plane in 0..exit_planes(key.metric) {
                exits.iter_mut().for_each(|exits| exits.planes[plane] = sheets.take());
            }
            blocks.iter_mut().zip(exits).for_each(|(block, exits)| block.exits[side] = Some(exits));
        }
    }
    for plane in 0..planes_of(key.metric) {
        for side in Color::ALL {
            for (number, block) in blocks.iter_mut().enumerate() {
                block.stored[side].planes[plane] = sheets.take_real(number);
            }
        }
    }
    lanes
}

impl Job<'_> {
    fn each_lane<E: Send>(
        &self,
        lanes: &mut [Lane<'_>],
        work: impl Fn(&mut Lane<'_>) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        match lanes {
            [only] => work(only),
            _ => lanes.par_iter_mut().try_for_each(&work),
        }
    }

    /// The table that values a capture or pawn move into this placement, if White can still win there.
    fn successor(&self, next: &Placement) -> Result<Option<Arc<Table>>, Error> {
        let metric = if self.key.metric == Metric::Dtm { Metric::Dtm } else { Metric::Wdl };
        let slice = next.locate().slice;
        slice.has_wins().then(|| self.tables.get(Key { slice, metric })).transpose()
    }

    /// Repeats `read` until none of its tables turns out to be damaged.
    fn reading(&self, mut read: impl FnMut() -> Result<Result<(), Damaged>, Error>) -> Result<(), Error> {
        self.tables.step(self.key, 0)?;
        while let Err(damaged) = read()? {
            self.tables.discard(damaged)?;
        }
        Ok(())
    }
}

/// Opens the legal positions, and values the moves that leave the slice. It holds one large table at a time.
fn seed(job: &Job<'_>, lanes: &mut [Lane<'_>]) -> Result<(), Error> {
    let (slice, vectors) = (job.key.slice, job.vectors);
    let placement = slice.placement(0);
    job.each_lane(lanes, |lane| {
        vectorized!(vectors, lane.open());
        Ok::<(), Error>(())
    })?;
    for pawn_move in PawnMove::all(slice) {
        job.reading(|| {
            let next = pawn_move.play(&placement);
            let (source, mut en_passant) = (Source { pawn_move, table: job.successor(&next)? }, Vec::new());
            for capture in pawn_move.en_passant(slice) {
                en_passant.push(Source { pawn_move: capture, table: job.successor(&capture.play(&next))? });
            }
            Ok(job.each_lane(lanes, |lane| vectorized!(vectors, lane.consider(&source, &en_passant))))
        })?;
    }
    for victim in victims(slice) {
        job.reading(|| {
            let table = job.successor(&placement.without(victim))?;
            Ok(job.each_lane(lanes, |lane| vectorized!(vectors, lane.list_captures(victim, table.as_deref()))))
        })?;
    }
    for &Drawn { turn, word, black_king } in job.drawn {
        let (lane, block) = (word / 4096 / slice.blocks_in_lane(), word / 4096 % slice.blocks_in_lane());
        let (block, mut position) = (&mut lanes[lane].blocks[block], EMPTY);
        position[word % 64] = 1 << black_king as u32;
        match turn {
            Color::White => block.drawn.push((word % 4096, position[word % 64])),
            Color::Black => block.open.black.remove(word / 64 % 64, &position),
        }
    }
    job.each_lane(lanes, |lane| {
        vectorized!(vectors, lane.schedule_exits());
        Ok(())
    })
}

/// `frontiers` hold Black's losses of two plies ago, of one ply ago and of this ply.
fn propagate(job: &Job<'_>, lanes: &mut [Lane<'_>], mut frontiers: [Vec<Sheet<'_>>; 3]) -> Result<(), Error> {
    let (vectors, blocks) = (job.vectors, job.key.slice.blocks_in_lane());
    let is_empty = |frontier: &[Sheet<'_>]| frontier.iter().all(|sheet| sheet.filled == 0);
    let (mut ply, mut next_exit) = (0, 0);
    loop {
        let [lost, last, fresh] = &mut frontiers;
        if is_empty(lost) && ply != next_exit {
            debug_assert!(ply < next_exit);
            match (is_empty(last), next_exit) {
                (true, NEVER) => return Ok(()),
                (true, _) => ply = next_exit,
                (false, _) => {
                    std::mem::swap(lost, last);
                    ply += 1;
                }
            }
            continue;
        }
        if stored_value(job.key.metric, ply) > u8::MAX.into() {
            return Err(Error::Failed(format!("a distance in {} does not fit a byte", job.key)));
        }
        job.tables.step(job.key, ply)?;
        let pass = |(lane, fresh): (&mut Lane<'_>, &mut [Sheet<'_>])| {
            vectorized!(vectors, lane.pass(ply, lost, fresh));
            lane.next_exit(ply)
        };
        next_exit = match &mut *lanes {
            [only] => pass((only, fresh)),
            lanes => lanes.par_iter_mut().zip(fresh.par_chunks_mut(blocks)).map(pass).min().unwrap_or(NEVER),
        };
        lost.iter_mut().for_each(|sheet| sheet.filled = 0);
        // A distance to mate fills every other frontier, and this order keeps it to two of the three.
        std::mem::swap(last, fresh);
        std::mem::swap(lost, fresh);
        ply += 1;
    }
}

impl Solution<'_> {
    pub fn summary(&self) -> Summary {
        let mut sum = Summary::default();
        for Lane { number, summary, .. } in &self.lanes {
            let images = self.slice.images(*number);
            for turn in Color::ALL {
                sum.legal[turn] += images * summary.legal[turn];
                sum.won[turn] += images * summary.won[turn];
                sum.slow[turn] += images * summary.slow[turn];
            }
            if summary.longest > sum.longest {
                (sum.longest, sum.longest_at) = (summary.longest, summary.longest_at);
            }
        }
        for count in [&mut sum.legal, &mut sum.won, &mut sum.slow].into_iter().flat_map(|counts| counts.iter_mut()) {
            debug_assert_eq!(*count % self.slice.permutations(), 0, "like pieces can trade places");
            *count /= self.slice.permutations();
        }
        sum
    }
}

impl Pages for Solution<'_> {
    fn copy(&self, turn: Color, first_row: usize, rows: usize, page: &mut Vec<Row>) -> usize {
        let (block, blocks) = (first_row / 64, self.slice.blocks_in_lane());
        let stored = &self.lanes[block / blocks].blocks[block % blocks].stored[turn].planes;
        let mask = u64::MAX >> (64 - rows) << (first_row % 64);
        let depth = stored.iter().rposition(|plane| plane.filled & mask != 0).map_or(0, |top| top + 1);
        page.reserve_exact(rows * depth);
        for row in first_row..first_row + rows {
            page.extend(stored[..depth].iter().map(|plane| plane.get(row % 64)));
        }
        depth
    }
}
