//! Which men are on the board, where they stand, and where that puts them in a table.
//!
//! A table holds the wins of one side, which inside this crate is always White: Black's wins are those of the
//! position with the colours renamed.

mod material;
mod placement;
pub mod row;
pub mod shadows;
mod slice;
mod symmetry;

pub use material::{MAX_MEN, Material, ParseMaterialError};
pub use placement::{Man, Placement};
pub use slice::{Location, Slice};
pub use symmetry::{Symmetry, TRIANGLE, triangle_lane};
