//! What a search is asked, and the scale of its values.

use shakmaty::Move;
use torres_tablebase::Tablebase;

use crate::{endings::Syzygy, rules::Game};

pub const MAX_DEPTH: u32 = 100;
pub const MAX_PLY: usize = 128;
/// The value of mating now. A mate `n` plies away is worth `n` less.
pub const MATE: i32 = 32_000;
/// Any value beyond this is a mate.
pub const MATE_BOUND: i32 = 31_000;
/// A table win whose mate the clock or a repetition might spoil.
pub const LIKELY_WIN: i32 = 5_000;

pub struct Request<'a> {
    pub game: &'a Game,
    /// The legal moves to choose among; at least one.
    pub moves: &'a [Move],
    /// How many of them need a value and a line.
    pub lines: usize,
    pub depth: u32,
    pub nodes: u64,
    pub fifty_move_rule: bool,
    /// Only the tables that are open count.
    pub tablebase: &'a Tablebase,
    pub syzygy: Option<&'a Syzygy>,
    pub must_stop: &'a dyn Fn() -> bool,
}
