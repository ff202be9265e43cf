"""What the study measures in one category network, on the held-out positions."""

import numpy as np
from numpy.typing import NDArray

from arrays import HELD_OUT, VALIDATION, Data, Floats
from mlp import Model
from scoring import Flags, exact_set, threshold, top_piece_optimal

CATEGORIES = ("king", "rook", "mixed", "neither")
MATE_RANGES = ((1, 4), (5, 8), (9, 12), (13, 16))
BINS = 10
Doubles = NDArray[np.float64]


def category(flags: Flags) -> NDArray[np.intp]:
    """An index into `CATEGORIES`."""
    return np.asarray((flags[:, 0] + 2 * flags[:, 1].astype(np.intp) - 1) % 4)


def clipped(outputs: Floats | Doubles) -> Doubles:
    return np.clip(outputs.astype(np.float64), 1e-7, 1 - 1e-7)


def cross_entropy(chances: Doubles, labels: Flags) -> float:
    return float(-np.log(np.where(labels, chances, 1 - chances)).mean())


def reliability(chances: Doubles, labels: Flags) -> Doubles:
    """For each tenth of the scale: the mean chance given, the share that came true, and the weight."""
    bins = (chances.ravel() * BINS).astype(np.intp)
    count = np.bincount(bins, minlength=BINS)
    said, true = (np.bincount(bins, values.ravel(), BINS) / np.maximum(count, 1) for values in (chances, labels))
    return np.stack([said, true, count / count.sum()])


def calibration_error(chances: Doubles, labels: Flags) -> float:
    said, true, weight = reliability(chances, labels)
    return float((np.abs(said - true) * weight).sum())


def rescaled(model: Model, data: Data) -> Doubles:
    """Held-out outputs after Platt scaling, which turns a softmax's share into a chance. Fitted in validation."""

    def design(part: int) -> Doubles:
        chances = clipped(model.outputs(data, data.rows(part))).ravel()
        return np.stack([np.log(chances / (1 - chances)), np.ones_like(chances)], axis=1)

    def chances(inputs: Doubles) -> Doubles:
        return clipped(0.5 + np.tanh(inputs @ weights / 2) / 2)

    inputs, truth, weights = design(VALIDATION), data.labels[data.rows(VALIDATION)].ravel(), np.zeros(2)
    for _ in range(25):  # Newton's method
        said = chances(inputs)
        weights -= np.linalg.solve(inputs.T * (said * (1 - said)) @ inputs, inputs.T @ (said - truth))
    return chances(design(HELD_OUT)).reshape(-1, 2)


class Figures:
    def __init__(self, model: Model, data: Data) -> None:
        rows = data.rows(HELD_OUT)
        outputs, labels, mate = model.outputs(data, rows), data.labels[rows], data.mate[rows]
        cut, truth = threshold(model, data), category(labels)
        groups = {"": np.full(len(rows), True)}
        groups |= {f", {name}": truth == index for index, name in enumerate(CATEGORIES[:3])}
        groups |= {f", mate in {low} to {high}": (low <= mate) & (mate <= high) for low, high in MATE_RANGES}
        top, exact = top_piece_optimal(outputs, labels), exact_set(outputs, labels, cut)
        self.percent = {f"Preferred piece optimal{name}": 100 * top[group].mean() for name, group in groups.items()}
        self.percent |= {f"Both labels right{name}": 100 * exact[group].mean() for name, group in groups.items()}
        self.other = {"Threshold": cut}
        self.reliability = {}
        for name, chances in (("raw", clipped(outputs)), ("rescaled", rescaled(model, data))):
            self.other[f"Cross-entropy, {name}"] = cross_entropy(chances, labels)
            self.other[f"Calibration error, {name}"] = calibration_error(chances, labels)
            self.reliability[name] = reliability(chances, labels)
        self.confusion = np.bincount(4 * truth + category(outputs >= cut), minlength=12).reshape(3, 4)
        self.exact_by_mate = np.array([100 * exact[mate == moves].mean() for moves in range(1, 17)])
