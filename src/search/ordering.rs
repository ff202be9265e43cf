//! Which moves to try first.

use arrayvec::ArrayVec;
use shakmaty::{Chess, Move, MoveList, Position, Role};

use super::{evaluation::piece_value, request::MAX_PLY, transposition::code};

const HISTORY_LIMIT: i32 = 16_384;

/// The killer and history heuristics: the quiet moves that have refuted others.
pub struct History {
    killers: [[u16; 2]; MAX_PLY],
    /// By colour, then origin and target.
    history: Vec<i32>,
}

fn history_index(position: &Chess, legal: Move) -> usize {
    (position.turn() as usize) << 12 | usize::from(code(legal)) & 0xfff
}

/// Whether a capture gives a more valuable man for a defended one.
pub fn loses_material(position: &Chess, legal: Move) -> bool {
    let board = position.board();
    let occupied = board.occupied() ^ shakmaty::Bitboard::from_iter(legal.from());
    piece_value(legal.role()) > legal.capture().map_or(0, piece_value) + 50
        && board.attacks_to(legal.to(), !position.turn(), occupied).any()
}

impl History {
    pub fn new() -> Self {
        Self { killers: [[0; 2]; MAX_PLY], history: vec![0; 2 << 12] }
    }

    /// The hashed move, good captures, killers, then the rest by their record.
    pub fn ordered(
        &self,
        position: &Chess,
        moves: MoveList,
        hashed: u16,
        ply: usize,
    ) -> impl Iterator<Item = Move> + use<> {
        let urgency = |legal: Move| match (code(legal), legal.capture()) {
            (code, _) if code == hashed => 4 * HISTORY_LIMIT,
            _ if legal.promotion() == Some(Role::Queen) => 3 * HISTORY_LIMIT + 9_000,
            (_, Some(victim)) if loses_material(position, legal) => piece_value(victim),
            (_, Some(victim)) => 3 * HISTORY_LIMIT + 10 * piece_value(victim) - legal.role() as i32,
            (code, None) if self.killers[ply].contains(&code) => 2 * HISTORY_LIMIT,
            _ => self.history[history_index(position, legal)],
        };
        let mut left: ArrayVec<(i32, Move), 320> = moves.into_iter().map(|legal| (urgency(legal), legal)).collect();
        std::iter::from_fn(move || {
            let next = (0..left.len()).max_by_key(|&i| left[i].0)?;
            Some(left.swap_remove(next).1)
        })
    }

    /// Notes that a quiet move refuted the last one, after the `failed` ones had not.
    pub fn reward(&mut self, position: &Chess, refutation: Move, failed: &[Move], depth: i32, ply: usize) {
        let killers = &mut self.killers[ply];
        if killers[0] != code(refutation) {
            *killers = [code(refutation), killers[0]];
        }
        let bonus = (16 * depth * depth).min(1_600);
        for (legal, change) in failed.iter().map(|&legal| (legal, -bonus)).chain([(refutation, bonus)]) {
            let record = &mut self.history[history_index(position, legal)];
            *record += change - *record * bonus / HISTORY_LIMIT;
        }
    }
}
