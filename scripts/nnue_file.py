"""The evaluation network as ONNX. The engine reads the integers by name; any runtime can run the graph."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from nnue import BUCKETS, FEATURES, HIDDEN, SCALE, ZONES, Floats, Network

HIDDEN_ONE, OUTPUT_ONE = 255, 64


def serialize(network: Network) -> bytes:
    """The input has a row for each view, the side to move's first, by zone and feature. The output is by bucket."""
    nodes: list[onnx.NodeProto] = []
    constants: list[TensorProto] = []

    def constant(name: str, values: object, dtype: type = np.float32) -> str:
        constants.append(numpy_helper.from_array(np.asarray(values, dtype), name))
        return name

    def node(operator: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(operator, inputs, [f"{operator}{len(nodes)}"], **attributes))
        return str(nodes[-1].output[0])

    def weights(name: str, values: Floats, one: int) -> str:
        whole = node("Cast", constant(name, np.round(values * one), np.int16), to=TensorProto.FLOAT)
        return node("Div", whole, constant(f"{name}_one", one))

    rows = network.feature_weights.reshape(ZONES * FEATURES, HIDDEN)
    sums = node("MatMul", "features", weights("feature_weights", rows, HIDDEN_ONE))
    sums = node("Add", sums, weights("hidden_bias", network.hidden_bias, HIDDEN_ONE))
    clipped = node("Clip", sums, constant("zero", 0), constant("one", 1))
    hidden = node("Flatten", node("Mul", clipped, clipped), axis=0)
    output = weights("output_weights", network.output_weights.reshape(BUCKETS, 2 * HIDDEN), OUTPUT_ONE)
    values = node(
        "Gemm", hidden, output, weights("output_bias", network.output_bias, HIDDEN_ONE * OUTPUT_ONE), transB=1
    )
    nodes.append(helper.make_node("Mul", [values, constant("scale", SCALE)], ["centipawns"]))

    features = helper.make_tensor_value_info("features", TensorProto.FLOAT, [2, ZONES * FEATURES])
    centipawns = helper.make_tensor_value_info("centipawns", TensorProto.FLOAT, [1, BUCKETS])
    body = helper.make_graph(nodes, "evaluation", [features], [centipawns], constants)
    file = helper.make_model(body, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    helper.set_model_props(file, {"torres.kind": "evaluation"})
    onnx.checker.check_model(file, full_check=True)
    return bytes(file.SerializeToString())


def deserialize(file: bytes) -> Network:
    tensors = {tensor.name: numpy_helper.to_array(tensor) for tensor in onnx.load_from_string(file).graph.initializer}
    network = Network(*(tensors[name].astype(np.float32) / tensors[f"{name}_one"] for name in Network._fields))
    return network._replace(
        feature_weights=network.feature_weights.reshape(-1, FEATURES, len(network.hidden_bias)),
        output_weights=network.output_weights.reshape(BUCKETS, 2, -1),
    )
