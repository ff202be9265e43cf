"""Trains the evaluation network on files that `torres samples` wrote, and writes it to the search crate."""

import argparse
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from arrays import ROOT
from nnue import GAP, MOST_MEN, RESULT, ROW_LENGTH, SCALE, SCORE, Floats, Network, Samples, adam_step, gradients, loss
from nnue_file import deserialize, serialize

BATCH = 8192
# No one step of a game counts for more expected points than this, as a blunder says little of what came before.
LARGEST_STEP = 0.2
# The result's share in the label of a game's last sample, and of a table's.
RESULT_WEIGHT = 0.3
# One stretch in a hundred is kept for validation. A stretch holds several games, so few are cut in two.
STRETCH = 500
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
        weight = decay**gap if gap else RESULT_WEIGHT
        due[row] = min(max(points + weight * (step + later_due - later_points), 0), 1)
        later_points, later_due = points, due[row]
    return due


class Part(NamedTuple):
    samples: Samples
    due: Floats


def read(paths: list[Path], decay: float) -> tuple[Part, Part]:
    """The training and the validation samples."""
    files = []
    for path in paths:
        numbers = np.memmap(path, "<i2", "r", shape=path.stat().st_size // 2)
        files.append(numbers[: len(numbers) // ROW_LENGTH * ROW_LENGTH].reshape(-1, ROW_LENGTH))
    rows = np.concatenate(files)
    due, is_kept = targets(rows, decay), np.arange(len(rows)) // STRETCH % 100 == 0
    return Part(rows[~is_kept], due[~is_kept]), Part(rows[is_kept], due[is_kept])


def material_loss(training: Part, validation: Part) -> float:
    """The baseline: a logistic curve on the number of men of each kind."""

    def counts(samples: Samples) -> NDArray[np.float64]:
        return np.array([(samples[:, :MOST_MEN] // 64 == kind).sum(axis=1) for kind in range(12)], np.float64).T

    stride = max(1, len(training.due) // 100_000)
    men, due, weights = counts(training.samples[::stride]), training.due[::stride], np.zeros(12)
    for _ in range(20):
        points = 1 / (1 + np.exp(-men @ weights))
        weights += np.linalg.lstsq(men * (points * (1 - points))[:, None], due - points)[0]
    points = 1 / (1 + np.exp(-counts(validation.samples) @ weights))
    return float(np.mean((points - validation.due) ** 2))


def train(network: Network, training: Part, validation: Part, epochs: int, peak_rate: float) -> None:
    """AdamW, with a rate that falls in a straight line to nothing."""
    rng = np.random.default_rng(SEED)
    means, squares = ([np.zeros_like(part) for part in network] for _ in range(2))
    batches, step = len(training.due) // BATCH, 0
    for epoch in range(epochs):
        total = 0.0
        for rows in rng.permutation(len(training.due))[: batches * BATCH].reshape(batches, BATCH):
            step += 1
            rate = peak_rate * min(step / 200, 1.002 - step / (epochs * batches))
            error, slopes = gradients(network, training.samples[rows], training.due[rows])
            total += error
            for part, slope, mean, square in zip(network, slopes, means, squares, strict=True):
                adam_step(part.ravel(), slope.ravel(), mean.ravel(), square.ravel(), rate, step)
        unseen = loss(network, *validation)
        print(f"epoch {epoch + 1}: loss {total / batches:.5f}, in validation {unseen:.5f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, nargs="+")
    parser.add_argument("--start", type=Path, help="a network to go on from (default: random weights)")
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--rate", type=float, default=2e-3, help="the learning rate at its peak")
    parser.add_argument("--decay", type=float, default=0.9, help="the lambda of TD(lambda), for each ply")
    parser.add_argument("--out", type=Path, default=ROOT / "crates" / "search" / "models" / "evaluation.onnx")
    args = parser.parse_args()
    training, validation = read(args.samples, args.decay)
    if len(training.due) < BATCH:
        raise SystemExit(f"training needs at least {BATCH} samples, and the files have {len(training.due)}")
    network = Network.initial(np.random.default_rng(SEED))
    if args.start:
        network = deserialize(args.start.read_bytes())
    baseline, before = material_loss(training, validation), loss(network, *validation)
    print(f"{len(training.due)} samples; in validation, material has a loss of {baseline:.5f}, the start {before:.5f}")
    train(network, training, validation, args.epochs, args.rate)
    args.out.write_bytes(serialize(network))


if __name__ == "__main__":
    main()
