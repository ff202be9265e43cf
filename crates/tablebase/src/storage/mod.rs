//! Solved tables, in memory and on disk.

mod cache;
mod census;
pub mod half;
pub mod plies;
pub mod shelf;
pub mod slice;
mod store;

pub use store::{Access, Store};

pub use crate::index::{material, placement, symmetry};
