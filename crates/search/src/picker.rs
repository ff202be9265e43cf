//! Move ordering. Each stage is generated and scored only when it is reached.

use arrayvec::ArrayVec;
use shakmaty::Role;

use super::{
    history::{Context, History},
    node::{Move16, Node, piece_value},
};

/// More than any position has.
const MOST_MOVES: usize = 384;
/// What a flight from a lesser man's attack adds to a move's history, for each centipawn that flees.
const ESCAPE: i32 = 30;
/// What a check from a square that is not attacked adds to it.
const SAFE_CHECK: i32 = 12_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hashed,
    ScoreNoisy,
    Noisy,
    Killer,
    ScoreQuiet,
    Quiet,
    Losing,
}

/// Gives the legal moves: the hashed one, the captures that lose nothing, the killer move, the quiet moves by their
/// history and by threats, and the losing captures.
pub struct Picker {
    /// The losing captures so far, and then the moves that are scored and not yet given. A key has a move below its
    /// score, so that the greatest is found without a branch.
    keys: ArrayVec<i32, MOST_MOVES>,
    losing: usize,
    losing_given: usize,
    stage: Stage,
    hashed: Move16,
    killer: Move16,
    skips_quiets: bool,
}

#[inline(always)]
fn key(score: i32, possible: Move16) -> i32 {
    score << 16 | i32::from(possible.0)
}

impl Picker {
    #[inline(always)]
    pub fn new(hashed: Move16, killer: Move16) -> Self {
        let keys = ArrayVec::new();
        Self { keys, losing: 0, losing_given: 0, stage: Stage::Hashed, hashed, killer, skips_quiets: false }
    }

    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    /// Whether the last move that it gave was a capture that loses material.
    pub fn is_at_losing_captures(&self) -> bool {
        self.stage == Stage::Losing
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move16> {
        if self.keys.len() == self.losing {
            return None;
        }
        // One pass of a bubble sort.
        let mut best = self.keys.pop()?;
        for key in &mut self.keys[self.losing..] {
            (best, *key) = (best.max(*key), best.min(*key));
        }
        Some(Move16(best as u16))
    }

    #[inline(always)]
    pub fn next(&mut self, node: &Node, history: &History, context: &Context) -> Option<Move16> {
        loop {
            let possible = self.next_possible(node, history, context)?;
            if node.is_legal(possible) {
                return Some(possible);
            }
        }
    }

    #[inline(always)]
    fn next_possible(&mut self, node: &Node, history: &History, context: &Context) -> Option<Move16> {
        if self.stage == Stage::Hashed {
            self.stage = Stage::ScoreNoisy;
            if self.hashed != Move16::NONE && node.is_possible(self.hashed) {
                return Some(self.hashed);
            }
        }
        if self.stage == Stage::ScoreNoisy {
            self.stage = Stage::Noisy;
            self.score_noisy(node, history);
        }
        while self.stage == Stage::Noisy {
            match self.take_best() {
                Some(possible) if possible == self.hashed => {}
                Some(possible) if node.wins_at_least(possible, 0) => return Some(possible),
                Some(possible) => {
                    let last = self.keys.len();
                    self.keys.push(key(0, possible));
                    self.keys.swap(self.losing, last);
                    self.losing += 1;
                }
                None => self.stage = Stage::Killer,
            }
        }
        if self.skips_quiets {
            self.stage = Stage::Losing;
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::ScoreQuiet;
            let is_new = self.killer != self.hashed && self.killer != Move16::NONE;
            if is_new && !node.is_noisy(self.killer) && node.is_possible(self.killer) {
                return Some(self.killer);
            }
        }
        if self.stage == Stage::ScoreQuiet {
            self.stage = Stage::Quiet;
            self.score_quiets(node, history, context);
        }
        while self.stage == Stage::Quiet {
            match self.take_best() {
                Some(possible) if possible == self.hashed || possible == self.killer => {}
                Some(possible) => return Some(possible),
                None => self.stage = Stage::Losing,
            }
        }
        self.losing_given += 1;
        self.keys[..self.losing].get(self.losing_given - 1).map(|&key| Move16(key as u16))
    }

    #[inline(never)]
    fn score_noisy(&mut self, node: &Node, history: &History) {
        node.noisy_moves(
            #[inline(always)]
            |role, possible| {
                let score = 8 * node.gain(possible) + history.noisy(node, role, possible) / 4 - role as i32;
                self.keys.push(key(score, possible));
            },
        );
    }

    #[inline(never)]
    fn score_quiets(&mut self, node: &Node, history: &History, context: &Context) {
        let (threats, records) = (context.threats, history.quiet_records(node, context));
        let safe_checks = node.checking_squares().map(|squares| squares & !threats[Role::King as usize - 1]);
        node.quiet_moves(
            #[inline(always)]
            |role: Role, possible| {
                let unsafe_squares = threats[role as usize - 1];
                let safety = i32::from(unsafe_squares.contains(possible.from()))
                    - i32::from(unsafe_squares.contains(possible.to()));
                let checks = i32::from(safe_checks[role as usize - 1].contains(possible.to()));
                let score = records.of(role, possible) + ESCAPE * safety * piece_value(role) + SAFE_CHECK * checks;
                self.keys.push(key(score >> 2, possible));
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::CastlingMode::{Chess960, Standard};
    use torres_rules::parse_fen_in;

    use super::*;

    /// The hashed and the killer move of each depth are the first and the last that were played there before.
    fn perft(node: &Node, history: &History, guesses: &mut [(Move16, Move16)]) -> u64 {
        let Some(((hashed, killer), deeper)) = guesses.split_first_mut() else { return 1 };
        let (mut picker, mut leaves) = (Picker::new(*hashed, *killer), 0);
        while let Some(legal) = picker.next(node, history, &Context::NONE) {
            *if leaves == 0 { &mut *killer } else { &mut *hashed } = legal;
            leaves += perft(&node.after(legal), history, deeper);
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
            let root = Node::root(&parse_fen_in(mode, fen).unwrap());
            assert_eq!(perft(&root, &History::new(), &mut [(Move16::NONE, Move16::NONE); 4]), leaves, "{fen}");
        }
    }
}
