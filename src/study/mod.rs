//! Work on users' material: grading suites, writing them, and reviewing games.

mod compose;
mod grade;
mod review;

pub use compose::{Wanted, compose};
pub use grade::{Graded, grade};
pub use review::{Remark, review};
