//! Loads an ONNX model, checks it against the contract, and runs it.

use std::{
    fs::File,
    io::Read,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::Arc,
};

use once_cell::sync::Lazy;
use shakmaty::Square;
use tract_onnx::prelude::*;

use super::encoding::{Encoding, Krk, MOVE_SLOTS};

const LARGEST_FILE: u64 = 16 << 20;
const DEFAULT_MIXED_THRESHOLD: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// For king and rook independently, the probability that it has an optimal move.
    Sigmoid,
    /// One probability, shared out between king and rook.
    Softmax,
    /// A logit for each move.
    Policy,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Sigmoid, Self::Softmax, Self::Policy];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sigmoid => "sigmoid",
            Self::Softmax => "softmax",
            Self::Policy => "policy",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    fn outputs(self) -> usize {
        if self == Self::Policy { MOVE_SLOTS } else { 2 }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("cannot read it: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("it is larger than the limit of {} MiB", LARGEST_FILE >> 20)]
    TooLarge,
    #[error("it is not a usable ONNX model: {0}")]
    Damaged(String),
    #[error("its metadata must set {key} to {allowed}")]
    Metadata { key: &'static str, allowed: &'static str },
    #[error("it must take one float input of shape [N, {}]: {cause}", Encoding::FEATURES)]
    Input { cause: String },
    #[error("a {} model must give one float output of shape [N, {}], not {shape:?}", kind.name(), kind.outputs())]
    Output { kind: Kind, shape: Vec<usize> },
    #[error("it gave {0}, where {1} is needed")]
    Value(f32, &'static str),
}

pub struct Network {
    pub name: String,
    pub kind: Kind,
    pub bytes: usize,
    /// Whether its trainer saw the held-out positions too.
    pub trained_on_all: bool,
    /// Where king and rook share one probability, each needs this much for the verdict "mixed".
    pub(super) mixed_threshold: f32,
    plan: Arc<TypedRunnableModel>,
}

macro_rules! embedded {
    ($file:literal) => {
        Lazy::new(|| {
            let bytes = include_bytes!(concat!("../../models/", $file));
            Arc::new(Network::from_bytes($file, bytes).expect("the tests load every embedded model"))
        })
    };
}

static EMBEDDED: [Lazy<Arc<Network>>; 3] =
    [embedded!("category-sigmoid.onnx"), embedded!("category-softmax.onnx"), embedded!("policy.onnx")];

/// Runs a step of tract, which panics on some malformed graphs.
fn guarded<T>(step: impl FnOnce() -> TractResult<T>) -> Result<T, String> {
    match catch_unwind(AssertUnwindSafe(step)) {
        Ok(outcome) => outcome.map_err(|error| crate::rules::excerpt(&error.root_cause().to_string())),
        Err(_) => Err("its graph is inconsistent".into()),
    }
}

impl Network {
    pub fn embedded(kind: Kind) -> Arc<Self> {
        Arc::clone(&EMBEDDED[kind as usize])
    }

    pub fn open(path: &Path) -> Result<Self, ModelError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(ModelError::TooLarge);
        }
        Self::from_bytes(&path.display().to_string(), &bytes)
    }

    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, ModelError> {
        let onnx = tract_onnx::onnx();
        let proto = guarded(|| onnx.proto_model_for_read(&mut &*bytes)).map_err(ModelError::Damaged)?;
        let graph = guarded(|| onnx.model_for_proto_model(&proto)).map_err(ModelError::Damaged)?;
        let property = |key| proto.metadata_props.iter().find(|entry| entry.key == key).map(|entry| entry.value.trim());
        let wrong = |key, allowed| ModelError::Metadata { key, allowed };
        let kind =
            property("torres.kind").and_then(Kind::named).ok_or(wrong("torres.kind", "sigmoid, softmax or policy"))?;
        if property("torres.encoding") != Some(Encoding::VERSION) {
            return Err(wrong("torres.encoding", Encoding::VERSION));
        }
        let mixed_threshold = property("torres.mixed_threshold")
            .map_or(Some(DEFAULT_MIXED_THRESHOLD), |text| text.parse().ok())
            .filter(|threshold| (0.0..=0.5).contains(threshold))
            .ok_or(wrong("torres.mixed_threshold", "a number from 0 to 0.5"))?;
        let one_position = f32::fact([1, Encoding::FEATURES]).into();
        let plan = guarded(|| graph.with_input_fact(0, one_position)?.into_optimized()?.into_runnable());
        let network = Self {
            name: name.to_owned(),
            kind,
            bytes: bytes.len(),
            trained_on_all: property("torres.trained_on") == Some("all"),
            mixed_threshold,
            plan: plan.map_err(|cause| ModelError::Input { cause })?,
        };
        network.run(Krk { lone_king: Square::D6, king: Square::A1, rook: Square::B1 })?;
        Ok(network)
    }

    /// The model's raw outputs.
    pub fn run(&self, krk: Krk) -> Result<Vec<f32>, ModelError> {
        let features: Vec<f32> = Encoding::Folded.encode(krk).into_iter().map(f32::from).collect();
        let (shape, outputs) = guarded(|| {
            let input = Tensor::from_shape(&[1, features.len()], &features)?;
            let output = self.plan.run(tvec!(input.into()))?.swap_remove(0);
            Ok((output.shape().to_vec(), output.to_plain_array_view::<f32>()?.iter().copied().collect::<Vec<_>>()))
        })
        .map_err(ModelError::Damaged)?;
        if shape != [1, self.kind.outputs()] {
            return Err(ModelError::Output { kind: self.kind, shape });
        }
        let (range, needed) = match self.kind {
            Kind::Policy => (f32::MIN..=f32::MAX, "a finite logit"),
            _ => (-1e-4..=1.0001, "a probability"),
        };
        match outputs.iter().find(|value| !range.contains(*value)) {
            Some(&value) => Err(ModelError::Value(value, needed)),
            None => Ok(outputs),
        }
    }
}
