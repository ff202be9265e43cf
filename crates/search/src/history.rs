//! What a thread learns as it searches: which moves refute others, and how the evaluation errs.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role};

use super::transposition::code;

const LIMIT: i32 = 16_384;
/// A coloured man and its target square.
const ARRIVALS: usize = 12 * 64;
const CORRECTIONS: usize = 1 << 14;

/// A move as continuation history knows it. The last value stands for no move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Arrival(u16);

impl Arrival {
    pub const NONE: Self = Self(ARRIVALS as u16);

    pub fn of(us: Color, legal: Move) -> Self {
        Self((us as u16 * 6 + u16::from(legal.role()) - 1) * 64 + u16::from(legal.to()))
    }
}

/// The last move and the one before it.
pub type Previous = [Arrival; 2];

pub struct History {
    /// By colour, origin and target.
    butterfly: Vec<i16>,
    /// By an earlier move and this one.
    continuation: Vec<i16>,
    /// By the move and its victim.
    capture: Vec<i16>,
    /// By the side to move and a hash of the pawns, or of one side's pieces.
    correction: Vec<i16>,
}

/// Moves a record by `bonus`, the less the nearer it is to the limit.
fn update(record: &mut i16, bonus: i32) {
    *record += (bonus - i32::from(*record) * bonus.abs() / LIMIT) as i16;
}

fn butterfly_index(us: Color, legal: Move) -> usize {
    (us as usize) << 12 | usize::from(code(legal)) & 0xfff
}

fn continuation_index(earlier: Arrival, arrival: Arrival) -> usize {
    usize::from(earlier.0) * ARRIVALS + usize::from(arrival.0)
}

fn capture_index(us: Color, legal: Move) -> usize {
    usize::from(Arrival::of(us, legal).0) * 8 + legal.capture().map_or(0, |victim: Role| victim as usize)
}

fn correction_indices(position: &Chess) -> [usize; 3] {
    let board = position.board();
    let index = |kind: usize, a: Bitboard, b: Bitboard| {
        let hash = (a.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ b.0).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 50;
        (2 * kind + position.turn() as usize) * CORRECTIONS + hash as usize
    };
    let pieces = |kind, side: Bitboard| index(kind, side & !board.pawns(), side & board.rooks_and_queens());
    [index(0, board.pawns(), board.pawns() & board.white()), pieces(1, board.white()), pieces(2, board.black())]
}

impl History {
    pub fn new() -> Self {
        Self {
            butterfly: vec![0; 2 << 12],
            continuation: vec![0; (ARRIVALS + 1) * ARRIVALS],
            capture: vec![0; ARRIVALS * 8],
            correction: vec![0; 6 * CORRECTIONS],
        }
    }

    #[inline]
    pub fn quiet(&self, us: Color, legal: Move, previous: Previous) -> i32 {
        let arrival = Arrival::of(us, legal);
        let after = |earlier| i32::from(self.continuation[continuation_index(earlier, arrival)]);
        i32::from(self.butterfly[butterfly_index(us, legal)]) + after(previous[0]) + after(previous[1])
    }

    #[inline]
    pub fn noisy(&self, us: Color, legal: Move) -> i32 {
        self.capture[capture_index(us, legal)].into()
    }

    pub fn reward_quiet(&mut self, us: Color, legal: Move, previous: Previous, bonus: i32) {
        update(&mut self.butterfly[butterfly_index(us, legal)], bonus);
        for earlier in previous {
            if earlier != Arrival::NONE {
                update(&mut self.continuation[continuation_index(earlier, Arrival::of(us, legal))], bonus);
            }
        }
    }

    pub fn reward_noisy(&mut self, us: Color, legal: Move, bonus: i32) {
        update(&mut self.capture[capture_index(us, legal)], bonus);
    }

    /// The centipawns by which searches of like positions have beaten the evaluation.
    pub fn correction(&self, position: &Chess) -> i32 {
        let [pawns, white, black] = correction_indices(position).map(|index| i32::from(self.correction[index]));
        (pawns + white + black) / 320
    }

    pub fn correct(&mut self, position: &Chess, error: i32, depth: i32) {
        for index in correction_indices(position) {
            update(&mut self.correction[index], (3 * error * depth).clamp(-LIMIT / 4, LIMIT / 4));
        }
    }
}
