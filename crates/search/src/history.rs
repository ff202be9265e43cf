//! What a thread learns as it searches: which moves refute others, and how the evaluation errs.

use bytemuck::{allocation::zeroed_box, fill_zeroes};
use shakmaty::{Bitboard, Role};

use super::node::{Move16, Node};

const LIMIT: i32 = 16_384;
/// A man and its target square.
const ARRIVALS: usize = 6 * 64;
const BUTTERFLIES: usize = 64 * 64 * 4;
const CORRECTIONS: usize = 1 << 14;

/// A move as continuation history knows it: by colour, man and target. The last value stands for no move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arrival(u16);

impl Arrival {
    pub const NONE: Self = Self(2 * ARRIVALS as u16);

    #[inline]
    pub fn of(node: &Node, legal: Move16) -> Self {
        Self((node.turn as usize * ARRIVALS + arrival(node.mover(legal), legal)) as u16)
    }
}

/// What the records of a node's quiet moves go by, besides the moves.
#[derive(Clone, Copy)]
pub struct Context {
    /// The moves one, two and four plies ago.
    pub previous: [Arrival; 3],
    /// See [`Node::threats`].
    pub threats: [Bitboard; 6],
}

impl Context {
    pub const NONE: Self = Self { previous: [Arrival::NONE; 3], threats: [Bitboard::EMPTY; 6] };
}

pub struct History {
    /// By colour, by origin and target, and by which of those are attacked.
    butterfly: Box<[[i16; BUTTERFLIES]; 2]>,
    /// By an earlier move, and by this one's colour and arrival.
    continuation: Box<[[[i16; ARRIVALS]; 2]; 2 * ARRIVALS + 1]>,
    /// By colour, arrival and victim.
    capture: Box<[[[i16; 8]; ARRIVALS]; 2]>,
    /// By the key of one side's pieces or of the pawns, and by the side to move.
    correction: Box<[[[i16; 2]; CORRECTIONS]; 3]>,
    /// By the last two moves.
    continuation_correction: Box<[[i16; ARRIVALS]; 2 * ARRIVALS + 1]>,
}

/// The tables that score the quiet moves of one node.
pub struct QuietRecords<'a> {
    butterfly: &'a [i16; BUTTERFLIES],
    attacked: Bitboard,
    continuations: [&'a [i16; ARRIVALS]; 3],
}

impl QuietRecords<'_> {
    #[inline(always)]
    pub fn of(&self, role: Role, quiet: Move16) -> i32 {
        let [last, own, older] = self.continuations.map(|records| i32::from(records[arrival(role, quiet)]));
        i32::from(self.butterfly[butterfly(quiet, self.attacked)]) + last + own + older / 2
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
fn butterfly(quiet: Move16, attacked: Bitboard) -> usize {
    let is_attacked = |square| usize::from(attacked.contains(square));
    usize::from(quiet.0) % 4096 * 4 + 2 * is_attacked(quiet.from()) + is_attacked(quiet.to())
}

#[inline(always)]
fn victim(node: &Node, noisy: Move16) -> usize {
    node.role_at(noisy.to()).map_or(0, |role| role as usize)
}

impl History {
    pub fn new() -> Self {
        Self {
            butterfly: zeroed_box(),
            continuation: zeroed_box(),
            capture: zeroed_box(),
            correction: zeroed_box(),
            continuation_correction: zeroed_box(),
        }
    }

    pub fn clear(&mut self) {
        fill_zeroes(&mut *self.butterfly);
        fill_zeroes(&mut *self.continuation);
        fill_zeroes(&mut *self.capture);
        fill_zeroes(&mut *self.correction);
        fill_zeroes(&mut *self.continuation_correction);
    }

    /// Lets what earlier searches have learned of quiet moves count for less.
    pub fn age(&mut self) {
        for record in self.butterfly.as_flattened_mut() {
            *record -= *record / 4;
        }
    }

    #[inline(always)]
    pub fn quiet_records(&self, node: &Node, context: &Context) -> QuietRecords<'_> {
        let us = node.turn as usize;
        let continuations = context.previous.map(|earlier| &self.continuation[usize::from(earlier.0)][us]);
        QuietRecords { butterfly: &self.butterfly[us], attacked: context.threats[5], continuations }
    }

    #[inline(always)]
    pub fn noisy(&self, node: &Node, role: Role, noisy: Move16) -> i32 {
        self.capture[node.turn as usize][arrival(role, noisy)][victim(node, noisy)].into()
    }

    pub fn reward_quiet(&mut self, played: Arrival, quiet: Move16, context: &Context, bonus: i32) {
        self.reward_butterfly(played, quiet, context, bonus);
        self.reward_continuation(played, context, bonus);
    }

    pub fn reward_butterfly(&mut self, played: Arrival, quiet: Move16, context: &Context, bonus: i32) {
        update(&mut self.butterfly[usize::from(played.0) / ARRIVALS][butterfly(quiet, context.threats[5])], bonus);
    }

    pub fn reward_continuation(&mut self, played: Arrival, context: &Context, bonus: i32) {
        let (us, arrival) = (usize::from(played.0) / ARRIVALS, usize::from(played.0) % ARRIVALS);
        for earlier in context.previous {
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
    pub fn correction(&self, node: &Node, [last, own]: [Arrival; 2]) -> i32 {
        let mut sum = i32::from(self.continuation_correction[usize::from(own.0)][usize::from(last.0) % ARRIVALS]);
        for (records, key) in self.correction.iter().zip(node.part_keys) {
            sum += i32::from(records[usize::from(key) % CORRECTIONS][node.turn as usize]);
        }
        sum / 270
    }

    pub fn correct(&mut self, node: &Node, [last, own]: [Arrival; 2], error: i32, depth: i32) {
        let bonus = (5 * error * depth).clamp(-LIMIT / 4, LIMIT / 4);
        if last != Arrival::NONE && own != Arrival::NONE {
            update(&mut self.continuation_correction[usize::from(own.0)][usize::from(last.0) % ARRIVALS], bonus);
        }
        for (records, key) in self.correction.iter_mut().zip(node.part_keys) {
            update(&mut records[usize::from(key) % CORRECTIONS][node.turn as usize], bonus);
        }
    }
}
