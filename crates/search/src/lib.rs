//! Alpha-beta and its evaluation network, for what the oracle leaves open.
//! `docs/search.md` names the techniques.
#![allow(missing_docs, reason = "only Torres uses this crate, so it is documented as private code is")]

mod alphabeta;
mod conversion;
mod history;
pub mod nnue;
mod node;
mod picker;
mod pruning;
mod quiescence;
mod reductions;
mod request;
mod rewards;
mod root;
mod searcher;
mod tables;
mod threads;
mod transposition;
mod visit;

pub use node::wins_at_least;
pub use request::{LIKELY_WIN, MAX_DEPTH, Noise, Request, in_centipawns};
pub use root::{Estimate, Iteration, Line};
pub use threads::{STACK_BYTES, Search};
