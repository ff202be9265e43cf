//! The evaluation network, which is updated incrementally in integers. `docs/search.md` describes it.

mod evaluator;
mod features;
#[cfg(test)]
mod tests;
mod weights;

pub use evaluator::Evaluator;
pub use features::{FEATURES, View, bucket};
