//! A player's practice records: mistakes, the tries at them, and drills. They are the user's data, so each is kept
//! as it happened, and schedules are worked out from them. `docs/serve.md` gives the format.

mod entries;
mod schedule;
mod store;
#[cfg(test)]
mod tests;

pub use entries::{Archive, DrillRecord, Rating, Try, now};
pub use schedule::due;
pub use store::Store;
