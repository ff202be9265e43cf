//! A user's own ONNX models: as exporters write them, and malformed.

mod common;

use common::*;
use prost::Message;
use tract_onnx::pb::{
    GraphProto, ModelProto, NodeProto, StringStringEntryProto, TensorProto, TensorShapeProto, TypeProto,
    ValueInfoProto,
    tensor_proto::{DataLocation, DataType},
    tensor_shape_proto::{Dimension, dimension::Value},
    type_proto,
};

fn entry(key: &str, value: impl ToString) -> StringStringEntryProto {
    StringStringEntryProto { key: key.into(), value: value.to_string() }
}

fn batch_of(name: &str, batch: &str, width: i64) -> ValueInfoProto {
    let dim = [Value::DimParam(batch.into()), Value::DimValue(width)];
    let dim = dim.map(|value| Dimension { value: Some(value), ..Dimension::default() }).into();
    let tensor = type_proto::Tensor { elem_type: DataType::Float as i32, shape: Some(TensorShapeProto { dim }) };
    let kind = TypeProto { value: Some(type_proto::Value::TensorType(tensor)), ..TypeProto::default() };
    ValueInfoProto { name: name.into(), r#type: Some(kind), ..ValueInfoProto::default() }
}

fn node(operator: &str, inputs: &[&str], output: &str) -> NodeProto {
    let input = inputs.iter().map(|&name| name.into()).collect();
    NodeProto { op_type: operator.into(), input, output: vec![output.into()], ..NodeProto::default() }
}

fn whole_numbers(name: &str, values: &[i64]) -> TensorProto {
    let (dims, data_type) = (vec![values.len() as i64], DataType::Int64 as i32);
    TensorProto { name: name.into(), dims, data_type, int64_data: values.into(), ..TensorProto::default() }
}

/// One layer: `scores = sigmoid(features × weights)`, as changed by `alter`.
fn model(alter: impl FnOnce(&mut GraphProto)) -> Vec<u8> {
    let weights = TensorProto {
        name: "weights".into(),
        dims: vec![139, 2],
        data_type: DataType::Float as i32,
        raw_data: (0..278).flat_map(|index| ((index % 7) as f32 / 50.0 - 0.05).to_le_bytes()).collect(),
        ..TensorProto::default()
    };
    let mut graph = GraphProto {
        input: vec![batch_of("features", "batch", 139)],
        output: vec![batch_of("scores", "batch", 2)],
        initializer: vec![weights],
        node: vec![node("MatMul", &["features", "weights"], "logits"), node("Sigmoid", &["logits"], "scores")],
        ..GraphProto::default()
    };
    alter(&mut graph);
    let opset_import = vec![tract_onnx::pb::OperatorSetIdProto { domain: String::new(), version: 13 }];
    let metadata_props = vec![entry("torres.kind", "sigmoid"), entry("torres.encoding", 1)];
    ModelProto { graph: Some(graph), opset_import, metadata_props, ..ModelProto::default() }.encode_to_vec()
}

/// The model with its weights at this place in another file, and the weights.
fn with_external_data(location: &str, offset: u64, length: Option<u64>) -> (Vec<u8>, Vec<u8>) {
    let mut data = Vec::new();
    let bytes = model(|graph| {
        let weights = &mut graph.initializer[0];
        data = std::mem::take(&mut weights.raw_data);
        weights.data_location = Some(DataLocation::External as i32);
        weights.external_data = vec![entry("location", location), entry("offset", offset)];
        weights.external_data.extend(length.map(|length| entry("length", length)));
    });
    (bytes, data)
}

fn diagnosis(scratch: &Scratch, bytes: &[u8]) -> String {
    stdout(&["diagnose", "--model", &scratch.write("model.onnx", bytes), MATE_IN_15, "--json"])
}

/// The one line with which a model is refused.
fn cause(scratch: &Scratch, bytes: &[u8]) -> String {
    let message = refusal(&["diagnose", "--model", &scratch.write("model.onnx", bytes), MATE_IN_15]);
    assert!(message.starts_with("error: ") && message.lines().count() == 1, "{message}");
    message
}

#[test]
fn noted_shapes_and_the_name_of_the_batch_change_nothing() {
    let scratch = Scratch::new();
    let plain = diagnosis(&scratch, &model(|_| ()));
    assert_eq!(diagnosis(&scratch, &model(|graph| graph.value_info.push(batch_of("logits", "batch", 2)))), plain);
    let nested = format!("{}N{}", "(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(diagnosis(&scratch, &model(|graph| graph.input[0] = batch_of("features", &nested, 139))), plain);
}

#[test]
fn external_data_gives_the_same_answers() {
    let scratch = Scratch::new();
    let plain = diagnosis(&scratch, &model(|_| ()));
    for (padding, length) in [(0, None), (64, Some(1112))] {
        let (bytes, data) = with_external_data("model.onnx.data", padding as u64, length);
        scratch.write("model.onnx.data", [vec![255; padding], data, vec![255; padding]].concat());
        assert_eq!(diagnosis(&scratch, &bytes), plain);
    }
    let by_bare_name =
        torres(&["diagnose", "--model", "model.onnx", MATE_IN_15]).current_dir(scratch.path("")).output().unwrap();
    assert!(by_bare_name.status.success(), "{}", text(&by_bare_name.stderr));
}

#[test]
fn external_data_stays_within_the_folder_and_the_limit() {
    let (scratch, elsewhere) = (Scratch::new(), Scratch::new());
    let refused = |location: &str, offset, length| cause(&scratch, &with_external_data(location, offset, length).0);
    let data = with_external_data("", 0, None).1;
    let outside = elsewhere.write("weights", &data);
    let neighbour = std::path::Path::new(&outside).parent().unwrap().file_name().unwrap().display().to_string();
    let mut escapes = vec![outside.clone(), format!("../{neighbour}/weights"), ".".into()];
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, scratch.path("link")).unwrap();
    escapes.extend(cfg!(unix).then(|| "link".into()));
    for location in escapes {
        assert!(refused(&location, 0, None).contains("not a file inside the model's folder"), "{location}");
    }
    assert!(refused("lost.data", 0, None).contains("cannot read its external data 'lost.data'"));
    scratch.write("short", &data);
    assert!(refused("short", 1, Some(1112)).contains("only 1112 bytes"));
    assert!(refused("short", u64::MAX, Some(u64::MAX)).contains("only 1112 bytes"));
    std::fs::File::create(scratch.path("large")).unwrap().set_len(16 << 20).unwrap();
    assert!(refused("large", 0, None).contains("limit of 16 MiB"));
}

#[test]
fn a_malformed_model_is_refused_with_its_cause_and_no_panic() {
    let scratch = Scratch::new();
    let refused = |alter: fn(&mut GraphProto)| cause(&scratch, &model(alter));
    assert!(refused(|graph| graph.output.clear()).contains("no output"));
    assert!(refused(|graph| graph.output[0].name = "absent".into()).contains("inconsistent"));
    assert!(refused(|graph| graph.initializer.clear()).contains("'weights'"));
    assert!(refused(|graph| graph.input.push(batch_of("more", "N", 1))).contains("it has 2 inputs"));
    assert!(refused(|graph| graph.node[1].op_type = "Unheard".into()).contains("not a usable ONNX model"));
    let narrow = refused(|graph| {
        graph.input[0] = batch_of("features", "N", 2);
        graph.initializer[0].dims = vec![2, 139];
    });
    assert!(narrow.contains("one float input of shape [N, 139]"), "{narrow}");
    let vast = refused(|graph| {
        graph.initializer = vec![whole_numbers("shape", &[139, 1 << 30])];
        graph.node.insert(0, node("ConstantOfShape", &["shape"], "weights"));
    });
    let fine_steps = refused(|graph| {
        for (name, value) in [("start", 0.0), ("end", 1.0), ("step", 1e-12)] {
            let (name, data_type, float_data) = (name.into(), DataType::Float as i32, vec![value]);
            graph.initializer.push(TensorProto { name, data_type, float_data, ..TensorProto::default() });
        }
        graph.node[1] = node("Range", &["start", "end", "step"], "scores");
    });
    for message in [vast, fine_steps] {
        assert!(message.contains("limit of 100 million numbers"), "{message}");
    }
}

#[test]
fn a_model_that_fails_on_some_positions_leaves_the_move_to_the_table() {
    // The third feature picks column 0 or column 9 of two. It is 1 only with the lone king on a middle file.
    let bytes = model(|graph| {
        let mut cast = node("Cast", &["flag"], "whole");
        let (name, r#type) = ("to".into(), tract_onnx::pb::attribute_proto::AttributeType::Int as i32);
        cast.attribute.push(tract_onnx::pb::AttributeProto { name, r#type, i: 7, ..Default::default() });
        graph.initializer.extend(
            [("third", 2), ("flat", -1), ("one", 1), ("nine", 9)].map(|(name, value)| whole_numbers(name, &[value])),
        );
        graph.node[1].output[0] = "sound".into();
        graph.node.extend([
            node("Reshape", &["features", "flat"], "row"),
            node("Gather", &["row", "third"], "flag"),
            cast,
            node("Sub", &["one", "whole"], "at_edge"),
            node("Mul", &["at_edge", "nine"], "index"),
            node("Gather", &["sound", "index"], "scores"),
        ]);
    });
    let scratch = Scratch::new();
    let path = scratch.write("model.onnx", bytes);
    let output = converse(&format!("setoption name WeightsFile value {path}\nposition fen {MATE_IN_2}\ngo depth 1\n"));
    assert!(output.contains("the model failed") && output.contains("score mate 2"), "{output}");
    assert_eq!(best_moves(&output).len(), 1);
}

#[test]
fn no_damage_to_a_model_stops_the_engine_or_prints_a_panic() {
    const TRIALS: usize = 300;
    let whole = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/models/category-sigmoid.onnx")).unwrap();
    let whole = ModelProto::decode(&whole[..]).unwrap();
    let operators = ["Gather", "Concat", "Reshape", "Expand", "Tile", "Slice", "Pad", "Range", "TopK", "Conv", "If"];
    let (scratch, mut rng, mut input) = (Scratch::new(), fastrand::Rng::with_seed(5), String::new());
    for trial in 0..TRIALS {
        let mut damaged = whole.clone();
        let graph = damaged.graph.as_mut().unwrap();
        let other = graph.node[rng.usize(..graph.node.len())].output[0].clone();
        let node = rng.choice(&mut graph.node).unwrap();
        let tensor = rng.choice(&mut graph.initializer).unwrap();
        match rng.u8(..8) {
            0 => node.op_type = rng.choice(operators).unwrap().into(),
            1 => node.input[0] = other,
            2 => node.input.clear(),
            3 => node.output.clear(),
            4 => node.attribute.iter_mut().for_each(|attribute| attribute.i = rng.i64(-3..20)),
            5 => tensor.dims.reverse(),
            6 => tensor.data_type = rng.i32(0..17),
            _ => rng.fill(&mut tensor.raw_data),
        }
        let path = scratch.write(&format!("{trial}.onnx"), damaged.encode_to_vec());
        input += &format!("setoption name WeightsFile value {path}\nposition fen {MATE_IN_2}\ngo depth 1\n");
    }
    let output = converse(&input);
    assert_eq!(best_moves(&output).len(), TRIALS);
    assert!((TRIALS / 4..TRIALS).contains(&output.matches("cannot use the model").count()), "{output}");
}
