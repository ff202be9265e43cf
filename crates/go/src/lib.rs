//! Explains what KataGo finds in games of Go. Torres does not play Go. `docs/go.md` is the manual.
#![allow(missing_docs, reason = "only Torres uses this crate, so it is documented as private code is")]

mod explain;
mod katago;
mod motif;
mod pool;
mod review;
mod rules;
pub mod sgf;

pub use explain::{ExplainError, Explainer, Explanation, Idea, Line, Theme};
pub use katago::{Defaults, KataGo};
pub use motif::{Library, Scene, embedded};
pub use pool::score_game;
pub use review::review;
pub use rules::{Color, Move, Point, Points, Position, Rules, Ruleset};

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
