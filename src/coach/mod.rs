//! Teaches chess: explanations, reviews of games, maps and test suites, all returned as data. It also has the pools
//! of positions that motifs are measured on.

mod candidates;
mod comment;
mod contrast;
mod error;
mod explainer;
mod explanation;
mod fault;
mod ideas;
mod job;
mod knowledge;
mod libraries;
pub mod map;
mod motif;
mod outcome;
pub mod pool;
pub mod practice;
mod reasons;
mod review;
pub mod scoring;
mod standing;
pub mod suite;
mod survey;
#[cfg(test)]
mod tests;

pub use explainer::{Explainer, PROOF_TIME, REVIEW_PROOF_TIME};
pub use explanation::Explanation;
pub use ideas::{About, Idea};
pub use job::Job;
pub use knowledge::Knowledge;
pub use libraries::{Library, embedded};
pub use motif::Scene;
pub use review::{GameSummary, Grade, Habits, Judged, Pending, Scope, Team, passages};
pub use standing::{winning_chances, worth};
pub use survey::Survey;
