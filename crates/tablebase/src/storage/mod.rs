//! Solved tables, in memory and on disk.

mod cache;
mod file;
mod format;
mod key;
mod packing;
mod pages;
mod planes;
mod sides;
mod store;
mod table;
mod values;

pub use cache::{Cache, CachedEnding};
pub use key::{Key, Summary};
pub use pages::Pages;
pub use sides::always_whole;
pub use store::{Keep, Reservation, Store};
pub use table::{Damaged, Table};
pub use values::{PLANES, Values, planes_of, plies_of, stored_value};
