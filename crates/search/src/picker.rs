//! Move ordering. Each stage is scored only when it is reached.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, ByRole, Chess, File, Move, MoveList, Position, Role, attacks};

use super::{
    exchange::{gain, piece_value, wins_at_least},
    history::{History, Previous},
    node::is_noisy,
    transposition::code,
};

/// A key holds a move's index in this many bits, below its score.
const INDEX_BITS: u32 = 9;
/// Room for the longest `MoveList`.
const MOST_MOVES: usize = 320;
const KILLER: i32 = 1 << 20;
/// What a flight from a lesser man's attack adds to a move's history, for each centipawn that flees.
const ESCAPE: i32 = 30;
/// Puts a capture that loses material after every quiet move.
const LOSING: i32 = -(1 << 20);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hashed,
    ScoreNoisy,
    Noisy,
    Rest,
}

/// Gives the hashed move, the captures that lose nothing, the killer move, the quiet moves by their history and
/// by threats, and the losing captures.
pub struct Picker<'a> {
    moves: &'a mut MoveList,
    /// Of the moves that are scored and not yet given. Plain numbers, so that the greatest is found without a branch.
    keys: ArrayVec<i32, MOST_MOVES>,
    stage: Stage,
    hashed: u16,
    killer: u16,
    previous: Previous,
    skips_quiets: bool,
}

fn index_of(key: i32) -> usize {
    key as usize % (1 << INDEX_BITS)
}

/// For each kind of man of the side to move, the squares that a lesser enemy attacks.
fn threats(position: &Chess) -> ByRole<Bitboard> {
    let board = position.board();
    let (them, occupied) = (position.them(), board.occupied());
    let attacked_by = |men: Bitboard, role: Role| {
        let piece = role.of(!position.turn());
        (men & them).into_iter().fold(Bitboard::EMPTY, |all, square| all | attacks::attacks(square, piece, occupied))
    };
    let ahead = (board.pawns() & them).shift(position.turn().fold_wb(-8, 8));
    let minor = ahead.without(File::A).shift(-1) | ahead.without(File::H).shift(1);
    let rook = minor | attacked_by(board.knights(), Role::Knight) | attacked_by(board.bishops(), Role::Bishop);
    ByRole {
        knight: minor,
        bishop: minor,
        rook,
        queen: rook | attacked_by(board.rooks(), Role::Rook),
        ..ByRole::default()
    }
}

impl<'a> Picker<'a> {
    #[inline(always)]
    pub fn new(moves: &'a mut MoveList, hashed: u16, killer: u16, previous: Previous) -> Self {
        Self { moves, keys: ArrayVec::new(), stage: Stage::Hashed, hashed, killer, previous, skips_quiets: false }
    }

    pub fn skip_quiets(&mut self) {
        if !self.skips_quiets {
            self.skips_quiets = true;
            self.keys.retain(|key| is_noisy(self.moves[index_of(*key)]));
        }
    }

    fn take_best(&mut self) -> Option<i32> {
        // One pass of a bubble sort.
        let mut best = self.keys.pop()?;
        for key in &mut self.keys {
            (best, *key) = (best.max(*key), best.min(*key));
        }
        Some(best)
    }

    pub fn next(&mut self, position: &Chess, history: &History) -> Option<Move> {
        let us = position.turn();
        if self.stage == Stage::Hashed {
            self.stage = Stage::ScoreNoisy;
            if self.hashed != 0
                && let Some(index) = self.moves.iter().position(|&legal| code(legal) == self.hashed)
            {
                return Some(self.moves.swap_remove(index));
            }
        }
        if self.stage == Stage::ScoreNoisy {
            self.stage = Stage::Noisy;
            for (index, &legal) in (0..).zip(self.moves.iter()) {
                if is_noisy(legal) {
                    let score = 16 * gain(legal) + history.noisy(us, legal) / 2 - legal.role() as i32;
                    self.keys.push(score << INDEX_BITS | index);
                }
            }
        }
        while self.stage == Stage::Noisy {
            match self.take_best() {
                Some(key) if key >> INDEX_BITS < LOSING / 2 => self.keys.push(key),
                Some(key) if wins_at_least(position, self.moves[index_of(key)], 0) => {
                    return Some(self.moves[index_of(key)]);
                }
                Some(key) => {
                    self.keys.push(key + (LOSING << INDEX_BITS));
                    continue;
                }
                None => {}
            }
            self.stage = Stage::Rest;
            if !self.skips_quiets {
                self.score_quiets(position, history);
            }
        }
        self.take_best().map(|key| self.moves[index_of(key)])
    }

    fn score_quiets(&mut self, position: &Chess, history: &History) {
        let (us, threats) = (position.turn(), threats(position));
        for (index, &legal) in (0..).zip(self.moves.iter()) {
            if is_noisy(legal) {
                continue;
            }
            let unsafe_squares = *threats.get(legal.role());
            let escapes = legal.from().is_some_and(|from| unsafe_squares.contains(from));
            let safety = i32::from(escapes) - i32::from(unsafe_squares.contains(legal.to()));
            let score = history.quiet(us, legal, self.previous) + ESCAPE * safety * piece_value(legal.role());
            let score = if code(legal) == self.killer { KILLER } else { score };
            self.keys.push(score << INDEX_BITS | index);
        }
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::CastlingMode::{Chess960, Standard};
    use torres_rules::parse_fen_in;

    use super::*;
    use crate::{history::Arrival, node::Node};

    fn perft(node: &Node, history: &History, depth: u32) -> u64 {
        let mut moves = node.position.legal_moves();
        let (hashed, killer) = (moves.first().map_or(0, |&m| code(m)), moves.last().map_or(0, |&m| code(m)));
        let (mut picker, mut leaves) = (Picker::new(&mut moves, hashed, killer, [Arrival::NONE; 2]), 0);
        while let Some(legal) = picker.next(&node.position, history) {
            leaves += if depth == 1 { 1 } else { perft(&node.after(legal), history, depth - 1) };
        }
        leaves
    }

    /// The counts are those of the Chess Programming Wiki.
    #[test]
    fn perft_is_right_in_standard_chess_and_chess960() {
        for (mode, fen, leaves) in [
            (Standard, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq", 197_281),
            (Standard, "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq", 4_085_603),
            (Standard, "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w", 43_238),
            (Standard, "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq", 422_333),
            (Chess960, "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf", 326_672),
            (Chess960, "2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w KQkq", 667_366),
            (Chess960, "b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE", 273_318),
        ] {
            assert_eq!(perft(&Node::root(parse_fen_in(mode, fen).unwrap()), &History::new(), 4), leaves, "{fen}");
        }
    }
}
