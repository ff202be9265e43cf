//! Encodes a KRK position and runs an ONNX model on it. `docs/models.md` states the contract.

mod encoding;
mod model;
mod opinion;

pub use encoding::{Encoding, Krk, MOVE_SLOTS};
pub use model::{Kind, ModelError, Network};
pub use opinion::{Category, Opinion};
