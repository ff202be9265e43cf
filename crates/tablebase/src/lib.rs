#![doc = include_str!("../README.md")]

mod cancel;
mod error;
#[allow(missing_docs, reason = "only `internals` shows parts of it")]
mod index;
#[doc(hidden)]
#[allow(missing_docs, reason = "it is not part of the API")]
pub mod internals;
mod options;
mod progress;
mod rules;
mod schedule;
#[allow(missing_docs, reason = "only `internals` shows parts of it")]
mod solver;
mod statistics;
mod storage;
mod tablebase;
mod value;
mod verdict;

pub use cancel::Cancel;
pub use error::Error;
pub use index::{MAX_MEN, Material, ParseMaterialError};
pub use options::Options;
pub use progress::Progress;
pub use rules::{Game, Probe, ProbedMove, repetition_key};
/// The version of shakmaty whose types this crate takes.
pub use shakmaty;
pub use statistics::{Counts, LongestMate, Statistics};
pub use storage::{Cache, CachedEnding};
pub use tablebase::Tablebase;
pub use value::{Dtm, Dtz, FIFTY_MOVE_PLIES, Metric, Wdl};
pub use verdict::Verdict;
