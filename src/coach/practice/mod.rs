//! Practice: a course of lessons, fresh positions, drills against Torres, hints, and second tries at mistakes.

mod course;
mod drill;
mod fresh;
mod goal;
mod hint;
mod opponent;
mod retry;
#[cfg(test)]
mod tests;

pub use course::{Lesson, course};
pub use drill::{Drill, Turn};
pub use fresh::{Difficulty, fresh};
pub use goal::Goal;
pub use hint::Hint;
pub use retry::is_good;
