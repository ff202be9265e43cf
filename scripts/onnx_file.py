"""Writes a model as ONNX. Weights are stored small, and widened by nodes that a runtime folds on loading."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from arrays import Data
from mlp import Model, centre, quantize


class Graph:
    """Names its values with one or two characters, because every byte counts in the smallest model."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def fresh_name(self) -> str:
        return np.base_repr(len(self.nodes) + len(self.constants), 36)

    def constant(self, values: Any, dtype: type) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype), self.fresh_name()))
        return self.constants[-1].name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [self.fresh_name()], **attributes))
        return str(self.nodes[-1].output[0])

    def widened(self, values: Any, dtype: type) -> str:
        return self.node("Cast", self.constant(values, dtype), to=TensorProto.FLOAT)

    def weights(self, values: Any, bits: int) -> str:
        whole, scale = map(np.asarray, quantize(values, bits))
        assert np.allclose(whole * scale, values, rtol=1e-5), "the model's weights are already rounded"
        if bits > 4:
            wide = self.widened(whole, np.int8)
        else:
            # A byte holds 16 times a weight from the left half of the columns, plus one from the right half.
            left, right = np.split(whole, 2, axis=1)
            packed, sixteen = self.widened(16 * left + right, np.int8), self.constant(16, np.float32)
            high = self.node("Round", self.node("Div", packed, sixteen))
            wide = self.node("Concat", high, self.node("Sub", packed, self.node("Mul", high, sixteen)), axis=1)
        return self.node("Mul", wide, self.widened(scale, np.float16))


def serialize(model: Model, data: Data, **properties: str) -> bytes:
    """Each property is stored in the metadata as `torres.NAME`."""
    recipe, graph = model.recipe, Graph()
    layers = [(graph.weights(w, recipe.bits), graph.widened(bias, np.float16)) for w, bias in model.layers]

    def perceptron(values: str) -> str:
        for depth, (weights, bias) in enumerate(layers):
            if depth:
                values = graph.node("Mul", values, graph.node("Sigmoid", values))
            values = graph.node("Add", graph.node("MatMul", values, weights), bias)
        return values

    def permuted(values: str, order: Any) -> str:
        return graph.node("Gather", values, graph.constant(order, np.int32), axis=1)

    centred = graph.node("Sub", "features", graph.constant(centre(recipe), np.float32))
    result = perceptron(centred)
    if recipe.two_views:
        second = perceptron(permuted(centred, data.transposed_features))
        second = permuted(second, data.transposed_slots) if recipe.kind == "policy" else second
        result = graph.node("Mul", graph.node("Add", result, second), graph.constant(0.5, np.float32))
    if recipe.kind != "policy":
        graph.node(recipe.kind.capitalize(), result)
    graph.nodes[-1].output[0] = "scores"

    ends = [("features", model.layers[0][0].shape[0]), ("scores", model.layers[-1][0].shape[1])]
    features, scores = (helper.make_tensor_value_info(name, TensorProto.FLOAT, ["N", width]) for name, width in ends)
    body = helper.make_graph(graph.nodes, "krk", [features], [scores], graph.constants)
    file = helper.make_model(body, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    properties |= {"kind": recipe.kind, "encoding": data.encoding_version}
    helper.set_model_props(file, {f"torres.{name}": value for name, value in properties.items()})
    onnx.checker.check_model(file, full_check=True)
    return bytes(file.SerializeToString())
