//! Says why one move of Go beats another.

mod contrast;
mod diagram;
mod explanation;
mod ideas;
mod line;
mod page;

pub use contrast::{ExplainError, Explainer};
pub use explanation::{Explanation, ExplanationJson};
