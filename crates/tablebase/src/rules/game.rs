//! A position together with the history that the repetition rule needs.

use std::collections::HashMap;

use shakmaty::{Chess, EnPassantMode, Move, Position, zobrist::Zobrist64};

use crate::value::FIFTY_MOVE_PLIES;

/// Equal for positions that the repetition rule calls the same.
pub fn repetition_key(position: &Chess) -> u64 {
    position.zobrist_hash::<Zobrist64>(EnPassantMode::Legal).0
}

/// The position that a legal move leads to.
pub(crate) fn after(position: &Chess, legal: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(legal);
    next
}

/// A game in progress.
#[derive(Clone, Debug)]
pub struct Game {
    start: Chess,
    moves: Vec<Move>,
    position: Chess,
    /// Every position since the last irreversible move, the current one included.
    seen: HashMap<u64, (Chess, u32)>,
}

impl From<Chess> for Game {
    fn from(position: Chess) -> Self {
        Self::new(position)
    }
}

impl Game {
    /// A game that starts here.
    pub fn new(position: Chess) -> Self {
        let seen = HashMap::from([(repetition_key(&position), (position.clone(), 1))]);
        Self { start: position.clone(), moves: Vec::new(), position, seen }
    }

    /// Where the game began.
    pub fn start(&self) -> &Chess {
        &self.start
    }

    /// The moves since the start.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Where the game stands.
    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// Plays a move, which must be legal.
    pub fn play(&mut self, legal: Move) {
        debug_assert!(self.position.is_legal(legal));
        self.moves.push(legal);
        if self.position.is_irreversible(legal) {
            self.seen = HashMap::new();
        }
        self.position.play_unchecked(legal);
        self.seen.entry(repetition_key(&self.position)).or_insert_with(|| (self.position.clone(), 0)).1 += 1;
    }

    /// The game with one more move, which must be legal.
    pub fn after(&self, legal: Move) -> Self {
        let mut next = self.clone();
        next.play(legal);
        next
    }

    /// How often the position with this [`repetition_key`] has occurred.
    pub fn occurrences(&self, key: u64) -> u32 {
        self.seen.get(&key).map_or(0, |(_, count)| *count)
    }

    /// The positions that draw the game if they come again.
    pub fn seen_twice(&self) -> impl Iterator<Item = &Chess> {
        self.seen.values().filter_map(|(position, count)| (*count >= 2).then_some(position))
    }

    /// Whether the game has ended, or is drawn by rule.
    pub fn is_over(&self, fifty_move_rule: bool) -> bool {
        self.position.is_game_over() || self.is_drawn_by_rule(fifty_move_rule)
    }

    /// Whether a threefold repetition or the clock has drawn the game already.
    pub fn is_drawn_by_rule(&self, fifty_move_rule: bool) -> bool {
        let expired = fifty_move_rule && self.position.halfmoves() >= FIFTY_MOVE_PLIES;
        self.occurrences(repetition_key(&self.position)) >= 3 || expired && !self.position.is_checkmate()
    }
}
