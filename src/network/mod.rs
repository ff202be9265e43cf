//! Encodes a KRK position and runs an ONNX model on it. `docs/models.md` states the contract.

mod encoding;
mod error;
mod external_data;
mod model;
mod opinion;
mod runtime;

pub use encoding::{Encoding, Krk, MOVE_SLOTS};
pub use error::ModelError;
pub use model::{Kind, Network};
pub use opinion::{Category, Opinion};
