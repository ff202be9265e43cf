//! Loads an ONNX model, checks it against the contract, and runs it.

use std::{fs::File, io::Read, path::Path, sync::Arc};

use once_cell::sync::Lazy;
use shakmaty::Square;
use tract_onnx::prelude::*;

use super::{
    encoding::{Encoding, Krk, MOVE_SLOTS},
    error::{MOST_BYTES, ModelError},
    runtime::{Origin, Parsed, guarded},
};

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

pub struct Network {
    pub name: String,
    pub kind: Kind,
    /// With its external data.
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
            Arc::new(Network::load($file, bytes, Origin::Embedded).expect("the tests load every embedded model"))
        })
    };
}

static EMBEDDED: [Lazy<Arc<Network>>; 3] =
    [embedded!("category-sigmoid.onnx"), embedded!("category-softmax.onnx"), embedded!("policy.onnx")];

impl Network {
    pub fn embedded(kind: Kind) -> Arc<Self> {
        Arc::clone(&EMBEDDED[kind as usize])
    }

    pub fn open(path: &Path) -> Result<Self, ModelError> {
        let mut bytes = Vec::new();
        File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(ModelError::TooLarge);
        }
        let folder = std::path::absolute(path)?.with_file_name("").canonicalize()?;
        Self::load(&path.display().to_string(), &bytes, Origin::Folder(folder))
    }

    fn load(name: &str, bytes: &[u8], origin: Origin) -> Result<Self, ModelError> {
        let parsed = Parsed::read(bytes, origin)?;
        let property = |key| parsed.metadata.iter().find(|entry| entry.key == key).map(|entry| entry.value.trim());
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
        let network = Self {
            name: name.to_owned(),
            kind,
            bytes: parsed.bytes as usize,
            trained_on_all: property("torres.trained_on") == Some("all"),
            mixed_threshold,
            plan: parsed.compile()?,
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
        })?;
        if shape != [1, self.kind.outputs()] {
            return Err(ModelError::Output { kind: self.kind.name(), outputs: self.kind.outputs(), shape });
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
