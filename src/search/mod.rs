//! Alpha-beta for the positions that no table covers.

mod alphabeta;
mod evaluation;
mod ordering;
mod request;
mod root;
mod transposition;

pub use evaluation::evaluate;
pub use request::{LIKELY_WIN, MAX_DEPTH, Request};
pub use root::{Estimate, Iteration, Line, search};
pub use transposition::TranspositionTable;
