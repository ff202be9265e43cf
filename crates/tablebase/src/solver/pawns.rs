//! Values each pawn move from the table that it leads to.

use std::sync::Arc;

use shakmaty::{Bitboard, Color, Position, Square};

use super::{lane::Lane, successors::PawnMove};
use crate::{
    Metric,
    index::{
        Placement,
        row::{self, EMPTY, Row, bits},
    },
    storage::{Damaged, Table, Values},
};

/// A pawn move and its table, which is `None` if White has no men left.
pub struct Source {
    pub pawn_move: PawnMove,
    pub table: Option<Arc<Table>>,
}

impl Source {
    /// The values after the move. If it takes the first mover, only one word of the row has it.
    #[inline(always)]
    fn read(&self, next: &Placement, metric: Metric, values: &mut Values) -> Result<(), Damaged> {
        let PawnMove { mover, to, victim, .. } = self.pawn_move;
        values.clear();
        let Some(table) = &self.table else { return Ok(()) };
        if victim != Some(0) {
            return table.read_row(next, 0, !mover, metric, values);
        }
        table.read_word(next, !mover, to as usize, values)?;
        if metric == Metric::Wdl {
            values.keep_results(table.key.metric);
        }
        Ok(())
    }

    /// The positions in which the move leaves its side out of check, and no man shares the pawn's new square.
    #[inline(always)]
    fn legal(&self, next: &Placement) -> Row {
        let PawnMove { mover, to, victim, .. } = self.pawn_move;
        if victim != Some(0) {
            return next.legal_row(0, !mover);
        }
        let mut legal = EMPTY;
        legal[to as usize] = next.legal(!mover);
        legal
    }
}

impl Lane<'_> {
    /// Lets the exits of every position consider one more pawn move. Doing so twice changes nothing.
    #[inline(always)]
    pub fn consider(&mut self, source: &Source, en_passant: &[Source]) -> Result<(), Damaged> {
        let PawnMove { mover, to, victim, passed, .. } = source.pawn_move;
        let (slice, metric) = (self.key.slice, self.successor_metric());
        debug_assert_eq!(self.blocks.len(), 1, "a slice with a pawn has at most two pieces");
        let (block, [mut values, mut best]) = (&mut self.blocks[0], [Values::NONE; 2]);
        let exits = block.exits[mover].as_mut().expect("a side with a pawn has exits");
        for row in bits(block.open[mover].filled) {
            let placement = slice.placement(64 * (self.number * 64 + row));
            let is_elsewhere = |victim: usize| victim > 0 && placement.men[victim].square != to;
            let others = placement.without(0).occupied();
            if victim.is_some_and(is_elsewhere) || passed.is_some_and(|passed| others.contains(passed)) {
                continue;
            }
            let next = source.pawn_move.play(&placement);
            source.read(&next, metric, &mut values)?;
            let mut moving = *block.open[mover].get(row);
            row::and(&mut moving, &row::clear_of((others | Bitboard::from_iter(passed)).0));
            if !en_passant.is_empty() {
                row::and(&mut moving, &source.legal(&next));
                answer_en_passant(&next, en_passant, metric, &moving, &mut values)?;
            }
            // A value is stored only for a legal position, so White's winning moves need no other test.
            if mover.is_black() {
                let mut holding = source.legal(&next);
                row::and(&mut holding, &moving);
                if row::and_not(&mut holding, &values.won()) {
                    block.open.black.remove(row, &holding);
                }
            }
            if row::and(&mut moving, &values.won()) {
                exits.consider(mover, row, &moving, &mut values, &mut best);
            }
        }
        Ok(())
    }
}

/// Corrects the `values` after a double step, which ignore the right to take the pawn. Few slices come here, so it
/// goes one position at a time.
fn answer_en_passant(
    stepped: &Placement,
    captures: &[Source],
    metric: Metric,
    moving: &Row,
    values: &mut Values,
) -> Result<(), Damaged> {
    let taker = captures[0].pawn_move.mover;
    let mut replies = Vec::new();
    for capture in captures {
        let (next, mut after) = (capture.pawn_move.play(stepped), Values::NONE);
        capture.read(&next, metric, &mut after)?;
        replies.push((capture.legal(&next), after));
    }
    for word in 0..64 {
        for king in bits(moving[word] & replies.iter().fold(0, |any, (legal, _)| any | legal[word])) {
            let legal_replies = replies.iter().filter(|(legal, _)| legal[word] >> king & 1 == 1);
            let mut options: Vec<u8> = legal_replies.map(|(_, after)| after.get(word, king)).collect();
            if taker.is_black() && metric == Metric::Dtm {
                options.iter_mut().filter(|value| **value > 0).for_each(|value| *value += 1);
            }
            // A stalemate is no option for a side that can take en passant.
            let usual = values.get(word, king);
            if usual > 0 || taker.is_white() || options.contains(&0) || black_can_move(stepped, word, king) {
                options.push(usual);
            }
            let by_length = options.into_iter().map(|value| value.wrapping_sub(1));
            let best = if taker.is_white() { by_length.min() } else { by_length.max() };
            values.set(word, king, best.map_or(usual, |best| best.wrapping_add(1)));
        }
    }
    Ok(())
}

fn black_can_move(placement: &Placement, runner: usize, king: usize) -> bool {
    let mut placement = placement.clone();
    placement.men[0].square = Square::new(runner as u32);
    let position = placement.position(Square::new(king as u32), Color::White, Color::Black);
    position.is_none_or(|position| !position.legal_moves().is_empty())
}
