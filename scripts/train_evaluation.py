"""Trains the evaluation network on files that `torres samples` wrote, and writes it to the search crate."""

import argparse
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from arrays import ROOT
from nnue import (
    GAP,
    MOST_MEN,
    RESULT,
    ROW_LENGTH,
    SCALE,
    SCORE,
    Floats,
    Network,
    Samples,
    adam_step,
    expected_points,
    gradients,
    loss,
    share,
)
from nnue_file import OUTPUT_ONE, deserialize, serialize

BATCH = 16_384
# No one step of a game counts for more expected points than this, as a blunder says little of what came before.
LARGEST_STEP = 0.2
# The result's share in the label of a game's last sample, and of a table's.
RESULT_WEIGHT = 0.3
# One stretch in a hundred is kept for validation. A stretch holds several games, so few are cut in two.
STRETCH = 500
# A zone learns for itself at this share of the rate, and is drawn back to the others as by this weight decay.
ZONE_PACE, ZONE_PULL = 0.3, 1.0
# The share of the network's own values in a label, beside the scores of the weaker networks that played.
OWN_SHARE = 0.6
# For this last share of the steps the output weights are rounded as in the file, so that the others can make up for it.
ROUNDED_SHARE = 0.15
SEED = 1


@numba.njit(fastmath=True)
def targets(samples: Samples, decay: float) -> Floats:
    """The expected points by TD(lambda): the score, plus each later change of it in the game, fading by the ply."""
    due = np.empty(len(samples), np.float32)
    later_points, later_due = 0.5, 0.5
    for row in range(len(samples) - 1, -1, -1):
        points, gap = 1 / (1 + np.exp(-samples[row, SCORE] / SCALE)), samples[row, GAP]
        if gap == 0:
            later_points = later_due = (samples[row, RESULT] + 1) / 2
        elif gap % 2:
            later_points, later_due = 1 - later_points, 1 - later_due
        step = min(max(later_points - points, -LARGEST_STEP), LARGEST_STEP)
        # Not a power: for a whole exponent, numba needs a function that some builds of it lack.
        weight = np.exp(np.log(decay) * gap) if gap else RESULT_WEIGHT
        due[row] = min(max(points + weight * (step + later_due - later_points), 0), 1)
        later_points, later_due = points, due[row]
    return due


@numba.njit(fastmath=True)
def revised(samples: Samples, due: Floats, own: Floats, decay: float) -> Floats:
    """The labels, as if each score that went into them had been nearer to the network's `own` expected points."""
    labels, change = due.copy(), 0.0
    for row in range(len(samples) - 1, -1, -1):
        points, gap = 1 / (1 + np.exp(-samples[row, SCORE] / SCALE)), samples[row, GAP]
        weight = np.exp(np.log(decay) * gap)
        change = weight * (-change if gap % 2 else change) + (1 - weight) * (own[row] - points) if gap else 0.0
        labels[row] = min(max(due[row] + OWN_SHARE * change, 0), 1)
    return labels


class Data(NamedTuple):
    samples: Samples
    due: Floats
    # The numbers of the rows.
    training: NDArray[np.intp]
    validation: NDArray[np.intp]

    def at(self, rows: NDArray[np.intp]) -> tuple[Samples, Floats]:
        return self.samples.take(rows, axis=0), self.due[rows]


def read(paths: list[Path], decay: float) -> Data:
    files = []
    for path in paths:
        numbers = np.memmap(path, "<i2", "r", shape=path.stat().st_size // 2)
        files.append(numbers[: len(numbers) // ROW_LENGTH * ROW_LENGTH].reshape(-1, ROW_LENGTH))
    rows = np.concatenate(files)
    is_kept = np.concatenate([np.arange(len(file)) // STRETCH % 100 == 0 for file in files])
    return Data(rows, targets(rows, decay), np.flatnonzero(~is_kept), np.flatnonzero(is_kept))


def material_loss(data: Data) -> float:
    """The baseline: a logistic curve on the number of men of each kind."""

    def counts(samples: Samples) -> NDArray[np.float64]:
        return np.array([(samples[:, :MOST_MEN] // 64 == kind).sum(axis=1) for kind in range(12)], np.float64).T

    samples, due = data.at(data.training[:: max(1, len(data.training) // 100_000)])
    men, weights = counts(samples), np.zeros(12)
    for _ in range(20):
        points = 1 / (1 + np.exp(-men @ weights))
        weights += np.linalg.lstsq(men * (points * (1 - points))[:, None], due - points)[0]
    samples, due = data.at(data.validation)
    return float(np.mean((1 / (1 + np.exp(-counts(samples) @ weights)) - due) ** 2))


def train(network: Network, data: Data, epochs: int, peak_rate: float, decay: float, has_learned: bool) -> None:
    """AdamW, with a rate that falls in a straight line to nothing. What one zone learns, the others learn too."""
    rng = np.random.default_rng(SEED)
    common = np.zeros_like(network.feature_weights[0])
    parts = [*network, common]
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    batches, step = len(data.training) // BATCH, 0
    for epoch in range(epochs):
        total = 0.0
        labels = data.due
        if epoch > 0 or has_learned:
            labels = revised(data.samples, data.due, expected_points(network, data.samples), decay)
        for rows in rng.permutation(data.training)[: batches * BATCH].reshape(batches, BATCH):
            step += 1
            rate = peak_rate * min(step / 200, 1.002 - step / (epochs * batches))
            error, slopes = gradients(network, data.samples, labels, rows)
            total += error
            slopes.append(slopes[0].sum(axis=0))
            for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
                if part is network.output_weights and step > (1 - ROUNDED_SHARE) * epochs * batches:
                    part[:] = np.round(part * OUTPUT_ONE) / OUTPUT_ONE
                else:
                    pace = rate * (ZONE_PACE if part is network.feature_weights else 1)
                    adam_step(part.ravel(), slope.ravel(), mean.ravel(), square.ravel(), pace, step)
            share(network.feature_weights, common, rate * ZONE_PULL)
        unseen = loss(network, *data._replace(due=labels).at(data.validation))
        print(f"epoch {epoch + 1}: loss {total / batches:.6f}, in validation {unseen:.6f}", flush=True)
    print(f"in validation, by the labels before revision: {loss(network, *data.at(data.validation)):.6f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, nargs="+")
    parser.add_argument("--start", type=Path, help="a network to go on from (default: random weights)")
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--rate", type=float, default=2e-3, help="the learning rate at its peak")
    parser.add_argument("--decay", type=float, default=0.87, help="the lambda of TD(lambda), for each ply")
    parser.add_argument("--out", type=Path, default=ROOT / "crates" / "search" / "models" / "evaluation.onnx")
    args = parser.parse_args()
    data = read(args.samples, args.decay)
    if len(data.training) < BATCH:
        raise SystemExit(f"training needs at least {BATCH} samples, and the files have {len(data.training)}")
    network = Network.initial(np.random.default_rng(SEED))
    if args.start:
        network = deserialize(args.start.read_bytes()).widened(np.random.default_rng(SEED))
    baseline, before = material_loss(data), loss(network, *data.at(data.validation))
    print(f"{len(data.training)} samples; in validation, material has a loss of {baseline:.5f}, the start {before:.6f}")
    train(network, data, args.epochs, args.rate, args.decay, has_learned=bool(args.start))
    args.out.write_bytes(serialize(network))


if __name__ == "__main__":
    main()
