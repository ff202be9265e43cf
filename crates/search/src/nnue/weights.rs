//! The integer weights, read from the embedded ONNX file.

use bytemuck::{Zeroable, allocation::zeroed_box};
use once_cell::sync::Lazy;
use prost::Message;
use shakmaty::{Color, Role, Square};

use super::features::{BUCKETS, FEATURES, View, ZONES};
use crate::node::Man;

pub const FILE: &[u8] = include_bytes!("../../models/evaluation.onnx");
pub const HIDDEN: usize = 128;
/// The integer that stands for 1 in the hidden layer, and in an output weight.
pub const HIDDEN_ONE: i16 = 255;
pub const OUTPUT_ONE: i32 = 64;
/// The centipawns for an output of 1.
pub const SCALE: i32 = 270;

/// A number for each hidden unit.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [i16; HIDDEN]);

// SAFETY: it holds only integers.
unsafe impl Zeroable for Row {}

pub struct Weights {
    /// For each zone, the row of each man in White's view, where that is not mirrored. Nobody's is zero.
    pub men: Box<[[Row; Man::COUNT]; ZONES]>,
    pub hidden_bias: Row,
    /// For each bucket: the row for the side to move, and the one for the other. None is beyond 127.
    pub output: Vec<Row>,
    pub output_bias: Vec<i16>,
}

/// The parts of an ONNX file that hold the weights, with the field numbers of `onnx.proto`. Reading only these keeps
/// this crate from waiting for tract in a build; a test holds the values against tract's.
#[derive(Message)]
struct Model {
    #[prost(message, optional, tag = "7")]
    graph: Option<Graph>,
}

#[derive(Message)]
struct Graph {
    #[prost(message, repeated, tag = "5")]
    initializer: Vec<Tensor>,
}

#[derive(Message)]
struct Tensor {
    #[prost(string, tag = "8")]
    name: String,
    #[prost(bytes, tag = "9")]
    raw_data: Vec<u8>,
}

pub static WEIGHTS: Lazy<Weights> = Lazy::new(|| {
    let graph = Model::decode(FILE).ok().and_then(|model| model.graph).expect("the embedded model has a graph");
    let numbers = |name: &str, count: usize| -> Vec<i16> {
        let tensor = graph.initializer.iter().find(|tensor| tensor.name == name && tensor.raw_data.len() == 2 * count);
        let bytes = &tensor.expect("the embedded model has each tensor, at its size").raw_data;
        bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
    };
    let rows = |name: &str, count: usize| -> Vec<Row> {
        numbers(name, count * HIDDEN).as_chunks().0.iter().map(|&row| Row(row)).collect()
    };
    let features = rows("feature_weights", ZONES * FEATURES);
    let mut men = zeroed_box::<[[Row; Man::COUNT]; ZONES]>();
    for role in Role::ALL {
        for (side, square) in Color::ALL.into_iter().flat_map(|side| Square::ALL.map(|square| (side, square))) {
            let feature = View::with_king(Color::White, Square::A1).feature(role.of(side), square);
            for (zone, men) in men.iter_mut().enumerate() {
                men[Man::new(role, side, square).index()] = features[zone * FEATURES + feature];
            }
        }
    }
    Weights {
        men,
        hidden_bias: rows("hidden_bias", 1)[0],
        output: rows("output_weights", 2 * BUCKETS),
        output_bias: numbers("output_bias", BUCKETS),
    }
});
