//! Solved tables, in memory and on disk.

mod cache;
mod codec;
mod file;
mod store;
mod table;
mod values;

pub use cache::{Cache, CachedEnding};
pub use file::{Key, Summary};
pub use store::{Reservation, Store};
pub use table::{Damaged, Pages, Table};
pub use values::{PLANES, Values, planes_of, plies_of, stored_value};
