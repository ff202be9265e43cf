//! Gets tables: from memory, from the cache, or by solving them and whatever they need.

mod access;
mod census;
mod plan;
mod run;

pub use access::{Access, Entry};
