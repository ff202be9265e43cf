//! Which men are on the board, and where they stand.

pub mod material;
pub mod placement;
pub mod symmetry;

pub use material::{MAX_MEN, Material, ParseMaterialError};
