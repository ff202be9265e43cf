//! What a thread learns as it searches: which moves refute others, and how the evaluation errs.

use bytemuck::allocation::zeroed_box;
use shakmaty::Role;

use super::node::{Move16, Node};

const LIMIT: i32 = 16_384;
/// A man and its target square.
const ARRIVALS: usize = 6 * 64;
const CORRECTIONS: usize = 1 << 14;

/// A move as continuation history knows it: by colour, man and target. The last value stands for no move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arrival(u16);

impl Arrival {
    pub const NONE: Self = Self(2 * ARRIVALS as u16);
    #[cfg(test)]
    pub const NO_MOVES: Previous = [Self::NONE; 2];

    #[inline]
    pub fn of(node: &Node, legal: Move16) -> Self {
        Self((node.turn as usize * ARRIVALS + arrival(node.mover(legal), legal)) as u16)
    }
}

/// The last move and the one before it.
pub type Previous = [Arrival; 2];

pub struct History {
    /// By colour, and by origin and target.
    butterfly: Box<[[i16; 4096]; 2]>,
    /// By an earlier move, and by this one's colour and arrival.
    continuation: Box<[[[i16; ARRIVALS]; 2]; 2 * ARRIVALS + 1]>,
    /// By colour, arrival and victim.
    capture: Box<[[[i16; 8]; ARRIVALS]; 2]>,
    /// By the key of one side's pieces or of the pawns, and by the side to move.
    correction: Box<[[[i16; 2]; CORRECTIONS]; 3]>,
}

/// The tables that score the quiet moves of one node.
pub struct QuietRecords<'a> {
    butterfly: &'a [i16; 4096],
    continuations: [&'a [i16; ARRIVALS]; 2],
}

impl QuietRecords<'_> {
    #[inline(always)]
    pub fn of(&self, role: Role, quiet: Move16) -> i32 {
        let mut sum = i32::from(self.butterfly[usize::from(quiet.0) % 4096]);
        for records in self.continuations {
            sum += i32::from(records[arrival(role, quiet)]);
        }
        sum
    }
}

/// Moves a record by `bonus`, the less the nearer it is to the limit.
#[inline]
fn update(record: &mut i16, bonus: i32) {
    *record += (bonus - i32::from(*record) * bonus.abs() / LIMIT) as i16;
}

#[inline(always)]
fn arrival(role: Role, legal: Move16) -> usize {
    (role as usize - 1) * 64 + usize::from(legal.to())
}

#[inline(always)]
fn victim(node: &Node, noisy: Move16) -> usize {
    node.role_at(noisy.to()).map_or(0, |role| role as usize)
}

impl History {
    pub fn new() -> Self {
        Self { butterfly: zeroed_box(), continuation: zeroed_box(), capture: zeroed_box(), correction: zeroed_box() }
    }

    #[inline(always)]
    pub fn quiet_records(&self, node: &Node, previous: Previous) -> QuietRecords<'_> {
        let us = node.turn as usize;
        let continuations = previous.map(|earlier| &self.continuation[usize::from(earlier.0)][us]);
        QuietRecords { butterfly: &self.butterfly[us], continuations }
    }

    #[inline(always)]
    pub fn noisy(&self, node: &Node, role: Role, noisy: Move16) -> i32 {
        self.capture[node.turn as usize][arrival(role, noisy)][victim(node, noisy)].into()
    }

    pub fn reward_quiet(&mut self, node: &Node, quiet: Move16, previous: Previous, bonus: i32) {
        let (us, arrival) = (node.turn as usize, arrival(node.mover(quiet), quiet));
        update(&mut self.butterfly[us][usize::from(quiet.0) % 4096], bonus);
        for earlier in previous {
            if earlier != Arrival::NONE {
                update(&mut self.continuation[usize::from(earlier.0)][us][arrival], bonus);
            }
        }
    }

    pub fn reward_noisy(&mut self, node: &Node, noisy: Move16, bonus: i32) {
        update(&mut self.capture[node.turn as usize][arrival(node.mover(noisy), noisy)][victim(node, noisy)], bonus);
    }

    /// The centipawns by which searches of like positions have beaten the evaluation.
    #[inline]
    pub fn correction(&self, node: &Node) -> i32 {
        let mut sum = 0;
        for (records, key) in self.correction.iter().zip(node.part_keys) {
            sum += i32::from(records[usize::from(key) % CORRECTIONS][node.turn as usize]);
        }
        sum / 320
    }

    pub fn correct(&mut self, node: &Node, error: i32, depth: i32) {
        let bonus = (3 * error * depth).clamp(-LIMIT / 4, LIMIT / 4);
        for (records, key) in self.correction.iter_mut().zip(node.part_keys) {
            update(&mut records[usize::from(key) % CORRECTIONS][node.turn as usize], bonus);
        }
    }
}
