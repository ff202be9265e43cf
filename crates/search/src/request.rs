//! What a search is asked, and the scale of its values.

use shakmaty::Move;
use torres_oracle::Oracle;
use torres_rules::Game;

pub const MAX_DEPTH: u32 = 100;
pub const MAX_PLY: usize = 128;
/// The value of mating now. A mate `n` plies away is worth `n` less.
pub const MATE: i32 = 32_000;
/// Any value beyond this is a mate.
pub const MATE_BOUND: i32 = 31_000;
/// A table win whose mate is unknown, or that the clock or a repetition might spoil.
pub const LIKELY_WIN: i32 = 5_000;
/// No static evaluation goes beyond this.
pub const MAX_EVALUATION: i32 = 4_000;

/// Whether only a mate or a table can have given the value.
pub fn is_decisive(value: i32) -> bool {
    value.abs() > MAX_EVALUATION
}

/// A value past `beta` that rests on little search is trusted only half way.
pub fn towards(beta: i32, value: i32) -> i32 {
    if is_decisive(beta) || is_decisive(value) { value } else { (beta + value) / 2 }
}

/// The network's values match centipawns up to about a piece, and then grow much faster, so the excess is scaled down.
pub fn in_centipawns(value: i32) -> i32 {
    let near = value.clamp(-400, 400);
    if is_decisive(value) { value } else { near + (value - near) / 3 }
}

/// An error that is added to each evaluation, to weaken play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Noise {
    /// The most, in centipawns.
    pub size: i32,
    pub seed: u64,
}

impl Noise {
    pub(super) fn at(self, key: u64) -> i32 {
        if self.size == 0 { 0 } else { fastrand::Rng::with_seed(key ^ self.seed).i32(-self.size..=self.size) }
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub game: &'a Game,
    /// The legal moves to choose among; at least one.
    pub moves: &'a [Move],
    /// How many of them need a value and a line.
    pub lines: usize,
    pub depth: u32,
    pub nodes: u64,
    pub threads: usize,
    pub fifty_move_rule: bool,
    /// The search takes only what it has at hand.
    pub oracle: Option<&'a Oracle>,
    /// Whether a result with no mate distance ends a line. Where the root is won already, that would hide the mate.
    pub uses_results: bool,
    /// The same for a result that the prover has ready.
    pub uses_proofs: bool,
    pub noise: Noise,
}

impl<'a> Request<'a> {
    /// For one line, on one thread, with no limit and no tables.
    pub fn new(game: &'a Game, moves: &'a [Move]) -> Self {
        Self {
            game,
            moves,
            lines: 1,
            depth: MAX_DEPTH,
            nodes: u64::MAX,
            threads: 1,
            fifty_move_rule: true,
            oracle: None,
            uses_results: true,
            uses_proofs: false,
            noise: Noise::default(),
        }
    }
}
