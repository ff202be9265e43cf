//! Says what is proven about a game of chess and each of its moves, whatever the source: Torres's tables, the user's
//! Syzygy files, or the prover. Start with [`Oracle::ask`].
#![allow(missing_docs, reason = "only Torres uses this crate, so it is documented as private code is")]

mod answer;
mod bounds;
mod judge;
mod obstacle;
mod oracle;
mod patience;
mod positions;
mod prover;
mod rules;
mod syzygy;
mod tables;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub use answer::{Answer, ProvenMove, Source, Work};
pub use bounds::{Bounds, Outcome};
pub use obstacle::Obstacle;
pub use oracle::Oracle;
pub use patience::{DEFAULT_PROOF_TIME, Detail, Patience, QUICK_MEN, Wait};
pub use positions::Results;
pub use prover::{MOST_PROVEN_PIECES, is_provable};
pub use syzygy::{NoFiles, Syzygy};
