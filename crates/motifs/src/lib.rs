//! Motifs for any board game: their language, libraries, fit, discovery and scoring. A game implements [`Scene`].
//!
//! The method is BinProp, by Ori Press and Alexander Golubev. This is a part of the Torres engine, whose
//! `docs/motifs.md` describes our version; its API is not stable.
#![allow(missing_docs, reason = "only Torres uses this crate, so it is documented as private code is")]

pub mod discovery;
mod fit;
mod library;
mod motif;
pub mod pool;
mod reasons;
mod scene;
pub mod scoring;

pub use fit::{LINE_PLIES, READINGS, Readings, readings};
pub use library::{Entry, Library, Rejection};
pub use motif::{Finding, Flaw, Language, Motif, Side, Source};
pub use reasons::{Reason, chosen, fitting};
pub use scene::{Player, Scene};

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
