//! Says why one move of Go beats another.

mod contrast;
mod explanation;
mod ideas;
mod line;

pub use contrast::{ExplainError, Explainer};
pub use explanation::Explanation;
pub use ideas::{Idea, Theme};
pub use line::Line;
