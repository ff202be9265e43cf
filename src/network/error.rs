//! Why a model is refused, and the limits on its size.

use super::Encoding;

/// For a model and its external data together.
pub const MOST_BYTES: u64 = 16 << 20;
/// In all the tensors of a graph. A few bytes can ask for a tensor of any size.
pub const MOST_NUMBERS: u64 = 100_000_000;

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("cannot read it: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("it is larger than the limit of {} MiB", MOST_BYTES >> 20)]
    TooLarge,
    #[error("its tensors hold more than the limit of {} million numbers", MOST_NUMBERS / 1_000_000)]
    TooManyNumbers,
    #[error("cannot read its external data '{location}': {cause}")]
    ExternalData { location: String, cause: String },
    #[error("it is not a usable ONNX model: {0}")]
    Damaged(String),
    #[error("its metadata must set {key} to {allowed}")]
    Metadata { key: &'static str, allowed: &'static str },
    #[error("it must take one float input of shape [N, {}]: {cause}", Encoding::FEATURES)]
    Input { cause: String },
    #[error("a {kind} model must give one float output of shape [N, {outputs}], not {shape:?}")]
    Output { kind: &'static str, outputs: usize, shape: Vec<usize> },
    #[error("it gave {0}, where {1} is needed")]
    Value(f32, &'static str),
}
