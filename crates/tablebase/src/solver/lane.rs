//! One thread's share of a slice, and the solver's inner loop.

use shakmaty::{ByColor, Color, Piece, Role};

use super::{
    exits::{Exits, NEVER},
    kings::Neighbours,
    moves::{self, Rows},
    recorder::Recorder,
    sheet::Sheet,
};
use crate::{
    FIFTY_MOVE_PLIES, Metric,
    index::{
        Slice,
        row::{self, EMPTY, Row, bits},
    },
    storage::{Key, Summary, stored_value},
};

/// Entries of one word that a capture decides. There are millions, hence the packing.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Capture {
    /// Within the lane.
    pub word: u32,
    pub kings: u64,
}

#[derive(Default)]
pub struct Block<'a> {
    /// By side to move: what White has not won yet. Black's positions join only once their pawn moves all lose.
    pub open: ByColor<Sheet<'a>>,
    pub stored: ByColor<Recorder<'a>>,
    pub exits: ByColor<Option<Box<Exits<'a>>>>,
    /// The squares of the men who stand still in the whole block.
    fixed: u64,
    /// The rows in which no two of those men and the second mover share a square.
    real: u64,
    /// The rows in which Black must look again.
    changed: u64,
    /// Words, and Black's kings in them, where White to move counts as drawn whatever its moves are worth.
    pub drawn: Vec<(usize, u64)>,
}

pub struct Lane<'a> {
    pub key: Key,
    pub number: usize,
    pub blocks: Vec<Block<'a>>,
    /// By taker, then by the taker's distance.
    pub captures: ByColor<Vec<Vec<Capture>>>,
    /// Counts each entry once.
    pub summary: Summary,
    /// Who moves along a row, across the rows of a block, and across blocks.
    movers: [Option<Piece>; 3],
    neighbours: Neighbours,
}

/// The rows of one block, for White.
struct Attack<'a, 'b, 'c>(&'a Sheet<'b>, &'a mut Sheet<'c>);
/// The rows of one block, for Black, whose moves take positions out of those that might be lost.
struct Defence<'a, 'b, 'c>(&'a Sheet<'b>, &'a mut Sheet<'c>);
/// One row of each block.
struct Column<'a, 'b, 'c>(&'a [Sheet<'b>], &'a mut [Sheet<'c>], usize);

impl Rows for Attack<'_, '_, '_> {
    #[inline(always)]
    fn target(&self, square: usize) -> &Row {
        self.0.get(square)
    }

    #[inline(always)]
    fn found(&mut self, square: usize, positions: &Row) {
        self.1.add(square, positions);
    }
}

impl Rows for Defence<'_, '_, '_> {
    #[inline(always)]
    fn target(&self, square: usize) -> &Row {
        self.0.get(square)
    }

    #[inline(always)]
    fn found(&mut self, square: usize, positions: &Row) {
        self.1.remove(square, positions);
    }
}

impl Rows for Column<'_, '_, '_> {
    #[inline(always)]
    fn target(&self, square: usize) -> &Row {
        self.0[square].get(self.2)
    }

    #[inline(always)]
    fn found(&mut self, square: usize, positions: &Row) {
        self.1[square].add(self.2, positions);
    }
}

/// Adds to a lane the positions in which the twins have traded places, so that either can move into them.
#[inline(always)]
fn add_twins(lane: &mut [Sheet<'_>]) {
    for block in 1..lane.len() {
        let (lower, rest) = lane.split_at_mut(block);
        for row in bits(rest[0].filled) {
            lower[row].set(block, rest[0].get(row));
        }
    }
}

impl Block<'_> {
    /// The real positions of a row that may yet be won.
    #[inline(always)]
    fn undecided(&self, row: usize, turn: Color, has_second_mover: bool) -> Row {
        let (open, mut undecided) = (self.open[turn].get(row), EMPTY);
        if turn.is_white() {
            let clear = self.clear(row, has_second_mover);
            for i in 0..64 {
                undecided[i] = open[i] & clear[i];
            }
        } else {
            let waiting = self.exits.black.as_ref().map_or(&EMPTY, |exits| exits.waiting.get(row));
            for i in 0..64 {
                undecided[i] = open[i] | waiting[i];
            }
        }
        undecided
    }

    /// The entries of a row in which every man has a square to itself.
    #[inline(always)]
    fn clear(&self, row: usize, has_second_mover: bool) -> Row {
        row::clear_of(self.fixed | u64::from(has_second_mover) << row)
    }
}

impl<'a> Lane<'a> {
    pub fn new(key: Key, number: usize) -> Self {
        let (slice, men) = (key.slice, key.slice.men());
        let inner = slice.pieces() + usize::from(slice.lanes() == 1);
        let movers = std::array::from_fn(|i| (i < inner).then(|| men[i].piece));
        debug_assert!(movers[2].is_none_or(|piece: Piece| piece.color.is_white()), "Black never leaves a block");
        let blocks = (0..slice.blocks_in_lane()).map(|block| Self::block(slice, number, block)).collect();
        let neighbours = Neighbours::new(slice, number);
        Self { key, number, blocks, captures: ByColor::default(), summary: Summary::default(), movers, neighbours }
    }

    fn block(slice: Slice, lane: usize, block: usize) -> Block<'a> {
        let placement = slice.placement(4096 * (lane * slice.blocks_in_lane() + block));
        let still = &placement.men[if slice.pieces() == 0 { 1 } else { 2 }..];
        let fixed: u64 = still.iter().fold(0, |fixed, man| fixed | 1 << man.square as u32);
        let real = match slice.pieces() {
            _ if (fixed.count_ones() as usize) < still.len() => 0,
            0 => 1,
            _ if slice.has_twins() => !fixed & ((1 << block) - 1),
            _ => !fixed,
        };
        Block { fixed, real, changed: real, ..Block::default() }
    }

    /// What captures and pawn moves are valued by.
    pub fn successor_metric(&self) -> Metric {
        if self.key.metric == Metric::Dtm { Metric::Dtm } else { Metric::Wdl }
    }

    /// Opens every legal position.
    #[inline(always)]
    pub fn open(&mut self) {
        let first_block = self.number * self.blocks.len();
        for (number, block) in self.blocks.iter_mut().enumerate() {
            for row in bits(block.real) {
                let placement = self.key.slice.placement(4096 * (first_block + number) + 64 * row);
                for turn in Color::ALL {
                    let legal = placement.legal_row(0, turn);
                    self.summary.legal[turn] += row::count(&legal);
                    block.open[turn].set(row, &legal);
                }
            }
        }
    }

    /// Once every pawn move has been considered, finds when the first of them counts.
    #[inline(always)]
    pub fn schedule_exits(&mut self) {
        for block in &mut self.blocks {
            for (mover, exits) in block.exits.as_mut().zip_color() {
                let Some(exits) = exits else { continue };
                for row in bits(exits.waiting.filled) {
                    exits.waiting.keep(row, block.open[mover].get(row));
                    if mover.is_black() {
                        block.open.black.remove(row, exits.waiting.get(row));
                    }
                    exits.schedule(self.key.metric, mover, row);
                }
            }
        }
    }

    /// The first pass after `ply` that a capture or pawn move gives work to.
    pub fn next_exit(&self, ply: u32) -> u32 {
        let mut next = NEVER;
        for (taker, by_ply) in self.captures.as_ref().zip_color() {
            let passes = (ply + 1 + u32::from(taker.is_white()))..by_ply.len() as u32;
            let due = passes.into_iter().find(|&distance| !by_ply[distance as usize].is_empty());
            next = next.min(due.map_or(NEVER, |distance| distance - u32::from(taker.is_white())));
        }
        for (mover, exits) in self.blocks[0].exits.as_ref().zip_color() {
            next =
                next.min(exits.as_ref().map_or(NEVER, |exits| exits.next_ply.saturating_add(mover.is_white().into())));
        }
        next
    }

    fn take_captures(&mut self, taker: Color, ply: u32) -> Vec<Capture> {
        self.captures[taker].get_mut(ply as usize).map(std::mem::take).unwrap_or_default()
    }

    /// Finds White's wins in `ply - 1` from `lost`, the whole slice's losses in `ply - 2`; and then, while each block
    /// is still in the processor's cache, Black's losses in `ply`. Those end up in `fresh`, which must start empty.
    #[inline(always)]
    pub fn pass(&mut self, ply: u32, lost: &[Sheet<'_>], fresh: &mut [Sheet<'_>]) {
        debug_assert!(fresh.iter().all(|sheet| sheet.filled == 0));
        for Capture { word, kings } in self.take_captures(Color::Black, ply) {
            let (block, row) = (&mut self.blocks[word as usize / 4096], word as usize / 64 % 64);
            block.open.white.get_mut(row)[word as usize % 64] &= !kings;
            block.changed |= 1 << row;
        }
        let blocks = self.blocks.len();
        let own = &lost[self.number * blocks..][..blocks];
        self.attack_across_blocks(own, fresh);
        for (number, found) in fresh.iter_mut().enumerate() {
            let block = &self.blocks[number];
            self.neighbours.reaching(lost, blocks, number, block.open.white.filled & block.real, found);
            if ply > 0 {
                self.attack(number, ply - 1, &own[number], found);
            }
            self.defend(number, ply, found);
        }
        if self.key.slice.has_twins() {
            add_twins(fresh);
        }
        for Capture { word, kings } in self.take_captures(Color::White, ply + 1) {
            fresh[word as usize / 4096].get_mut(word as usize / 64 % 64)[word as usize % 64] |= kings;
        }
    }

    #[inline(always)]
    fn attack_across_blocks(&self, lost: &[Sheet<'_>], found: &mut [Sheet<'_>]) {
        let Some(piece) = self.movers[2] else { return };
        let (mut wanted, mut filled) = ([0; 64], [0; 64]);
        for (square, block) in self.blocks.iter().enumerate() {
            bits(block.open.white.filled & block.real).for_each(|row| wanted[row] |= 1 << square);
            bits(lost[square].filled).for_each(|row| filled[row] |= 1 << square);
        }
        let king = self.blocks[0].fixed & self.blocks[1].fixed;
        for row in 0..64 {
            moves::across_rows(piece.role, wanted[row], filled[row], king | 1 << row, &mut Column(lost, found, row));
        }
    }

    /// White wins where some move reaches a loss. `found` has the moves from other blocks, and is left empty.
    #[inline(always)]
    fn attack(&mut self, number: usize, ply: u32, lost: &Sheet<'_>, found: &mut Sheet<'_>) {
        let [first, second] = self.roles(Color::White);
        let block = &mut self.blocks[number];
        let wanted = block.open.white.filled & block.real;
        if let Some(role) = second {
            moves::across_rows(role, wanted, lost.filled, block.fixed, &mut Attack(lost, found));
        }
        if let Some(exits) = &mut block.exits.white {
            exits.release(self.key.metric, ply, Some(&block.open.white), found);
        }
        let along = if first.is_some() { lost.filled } else { 0 };
        for row in bits(wanted & (found.filled | along)) {
            let block = &mut self.blocks[number];
            block.open.white.prefetch((row + 2) % 64);
            block.open.black.prefetch(row);
            let clear = block.clear(row, self.movers[1].is_some());
            let won = found.get_mut(row);
            if let Some(role) = first.filter(|_| lost.has(row)) {
                moves::along_row(role, lost.get(row), &clear, won);
            }
            for &(word, kings) in block.drawn.iter().filter(|(word, _)| word / 64 == row) {
                won[word % 64] &= !kings;
            }
            row::and(won, &clear);
            if row::and(won, block.open.white.get(row)) {
                block.changed |= 1 << row;
                self.decide(number, row, Color::White, ply, won);
            }
        }
        found.filled = 0;
    }

    /// Black loses where no move reaches a position that White has not won.
    #[inline(always)]
    fn defend(&mut self, number: usize, ply: u32, lost: &mut Sheet<'_>) {
        let [first, second] = self.roles(Color::Black);
        let block = &mut self.blocks[number];
        let mut rows = std::mem::take(&mut block.changed);
        if let Some(role) = second {
            rows |= moves::reach_of_all(role, rows);
        }
        if let Some(exits) = &mut block.exits.black {
            rows |= exits.release(self.key.metric, ply, None, &mut block.open.black);
        }
        let safe = &block.open.white;
        for row in bits(rows & block.open.black.filled) {
            let mut trapped = moves::black_king_stuck(safe.get(row));
            if !row::and(&mut trapped, block.open.black.get(row)) {
                continue;
            }
            if let Some(role) = first.filter(|_| safe.has(row)) {
                let mut escapes = EMPTY;
                moves::along_row(role, safe.get(row), &block.clear(row, self.movers[1].is_some()), &mut escapes);
                if !row::and_not(&mut trapped, &escapes) {
                    continue;
                }
            }
            lost.set(row, &trapped);
        }
        if let Some(role) = second {
            moves::across_rows(role, lost.filled, safe.filled, block.fixed, &mut Defence(safe, lost));
        }
        for row in bits(lost.filled) {
            let block = &mut self.blocks[number];
            if ply == 0 {
                // These positions have no move. Those that are legal with White to move too are stalemates.
                let mut stalemates = *lost.get(row);
                row::and(&mut stalemates, block.open.white.get(row));
                block.open.black.remove(row, &stalemates);
                lost.remove(row, &stalemates);
            }
            if lost.has(row) {
                self.decide(number, row, Color::Black, ply, lost.get(row));
            }
        }
    }

    /// Once nothing more can be decided, turns the recorded codes into values.
    #[inline(always)]
    pub fn finish(&mut self) {
        for block in &mut self.blocks {
            for turn in Color::ALL {
                for row in bits(block.stored[turn].rows()) {
                    let undecided = block.undecided(row, turn, self.movers[1].is_some());
                    block.stored[turn].finish(self.key.metric, row, &undecided);
                }
            }
        }
    }

    /// The first two movers, where they are this side's.
    #[inline(always)]
    fn roles(&self, side: Color) -> [Option<Role>; 2] {
        let role = |piece: Option<Piece>| piece.filter(|piece| piece.color == side).map(|piece| piece.role);
        [role(self.movers[0]), role(self.movers[1])]
    }

    #[inline(always)]
    fn decide(&mut self, number: usize, row: usize, turn: Color, ply: u32, decided: &Row) {
        let (metric, block) = (self.key.metric, &mut self.blocks[number]);
        debug_assert!(metric != Metric::Dtm || (ply % 2 == 1) == turn.is_white(), "White gives the mate");
        debug_assert!(
            !row::and_not(&mut decided.clone(), block.open[turn].get(row)),
            "only an open position is decided"
        );
        let flips = block.stored[turn].count_to(metric, row, stored_value(metric, ply) as u8);
        if flips != 0 {
            let undecided = block.undecided(row, turn, self.movers[1].is_some());
            for plane in bits(flips.into()) {
                block.stored[turn].planes[plane].flip(row, &undecided);
                block.stored[turn].planes[plane].prefetch((row + 2) % 64);
            }
        }
        block.open[turn].remove(row, decided);
        let count = row::count(decided);
        self.summary.won[turn] += count;
        self.summary.slow[turn] += if ply > FIFTY_MOVE_PLIES { count } else { 0 };
        if turn.is_white() && u64::from(ply) > self.summary.longest {
            let word = decided.iter().position(|&kings| kings != 0).unwrap_or(0);
            let first = 4096 * (self.number * self.blocks.len() + number) + 64 * row;
            self.summary.longest = ply.into();
            self.summary.longest_at = ((first + word) as u64, decided[word].trailing_zeros().into());
        }
    }
}
