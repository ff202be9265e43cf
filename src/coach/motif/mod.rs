//! The motif language of chess.

mod scene;
mod side;
mod squares;
#[cfg(test)]
mod tests;
mod words;

pub use scene::Scene;
