//! Alpha-beta for the positions that no table covers.

mod alphabeta;
mod evaluation;
mod hash;
mod ordering;
mod root;

pub use evaluation::evaluate;
pub use hash::HashTable;
pub use root::{Estimate, Iteration, Line, MAX_DEPTH, Request, search};

/// The value of mating now. A mate `n` plies away is worth `n` less.
const MATE: i32 = 32_000;
/// Any value beyond this is a mate.
const MATE_BOUND: i32 = 31_000;
/// A table win whose mate the clock or a repetition might spoil.
const LIKELY_WIN: i32 = 5_000;
const MAX_PLY: usize = 128;
