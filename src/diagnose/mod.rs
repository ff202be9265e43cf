//! Holds a network against the table, and exports the data that networks are trained on.

mod dataset;
mod evaluation;
mod export;
mod grade;
mod metrics;
mod page;
mod playout;
mod report;
mod tables;
#[cfg(test)]
mod tests;

pub use dataset::samples;
pub use evaluation::EvaluationReport;
pub use export::export;
pub use grade::{Grade, Tally, optimal_moves, verdicts};
pub use page::html;
pub use report::Report;
pub use tables::side_by_side;
