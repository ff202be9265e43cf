"""A model's answers, judged against the table."""

import numpy as np
from numpy.typing import NDArray

from arrays import VALIDATION, Data, Floats, Rows
from mlp import Model

Flags = NDArray[np.bool_]


def top_piece_optimal(outputs: Floats, labels: Flags) -> Flags:
    return np.asarray(labels[np.arange(len(labels)), outputs.argmax(axis=1)])


def exact_set(outputs: Floats, labels: Flags, threshold: float) -> Flags:
    return np.asarray(((outputs >= threshold) == labels).all(axis=1))


def top_move_optimal(model: Model, data: Data, rows: Rows) -> Flags:
    chosen = np.where(data.legal[rows], model.outputs(data, rows), -np.inf).argmax(axis=1)
    return np.asarray(data.optimal[rows, chosen])


def threshold(model: Model, data: Data) -> float:
    """The output from which a piece counts as optimal. A softmax gets the one that does best in validation."""
    if model.recipe.kind == "sigmoid":
        return 0.5
    rows = data.rows(VALIDATION)
    outputs = model.outputs(data, rows)
    candidates = [percent / 100 for percent in range(1, 50)]
    return max(candidates, key=lambda candidate: exact_set(outputs, data.labels[rows], candidate).mean())
