//! Writes test suites, and grades an engine's answers to them.

mod compose;
mod grade;

pub use compose::{Wanted, compose};
pub use grade::{Graded, grade};
