"""Trains the evaluation network on files that `torres samples` wrote, and writes it to `models/`."""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arrays import ROOT
from nnue import MOST_MEN, RESULT, ROW_LENGTH, SCALE, SCORE, Network, Samples, adam_step, gradients, loss
from nnue_file import serialize

BATCH = 8192
PEAK_RATE = 4e-3
# One stretch in a hundred is kept for validation. A stretch holds several games, so few are cut in two.
STRETCH = 500
SEED = 1


def read(paths: list[Path]) -> tuple[Samples, Samples]:
    """The training and the validation samples."""
    training, validation = [], []
    for path in paths:
        numbers = np.memmap(path, "<i2", "r", shape=path.stat().st_size // 2)
        rows = numbers[: len(numbers) // ROW_LENGTH * ROW_LENGTH].reshape(-1, ROW_LENGTH)
        is_kept = np.arange(len(rows)) // STRETCH % 100 == 0
        training.append(rows[~is_kept])
        validation.append(rows[is_kept])
    return np.concatenate(training), np.concatenate(validation)


def targets(samples: Samples, result_weight: float) -> NDArray[np.float32]:
    """The expected points: a blend of the score's and the result's."""
    by_score = 1 / (1 + np.exp(-samples[:, SCORE].astype(np.float32) / SCALE))
    return np.asarray((1 - result_weight) * by_score + result_weight * (samples[:, RESULT] + 1) / 2, np.float32)


def material_loss(training: Samples, validation: Samples, result_weight: float) -> float:
    """The baseline: a logistic curve on the number of men of each kind."""

    def counts(samples: Samples) -> NDArray[np.float64]:
        return np.stack([(samples[:, :MOST_MEN] // 64 == kind).sum(axis=1) for kind in range(12)], axis=1) * 1.0

    training = training[:: max(1, len(training) // 100_000)]
    men, due, weights = counts(training), targets(training, result_weight), np.zeros(12)
    for _ in range(20):
        points = 1 / (1 + np.exp(-men @ weights))
        weights += np.linalg.lstsq(men * (points * (1 - points))[:, None], due - points)[0]
    points = 1 / (1 + np.exp(-counts(validation) @ weights))
    return float(np.mean((points - targets(validation, result_weight)) ** 2))


def train(training: Samples, validation: Samples, epochs: int, result_weight: float) -> Network:
    """AdamW, with a rate that falls in a straight line to nothing."""
    rng = np.random.default_rng(SEED)
    network = Network.initial(rng)
    due, due_in_validation = targets(training, result_weight), targets(validation, result_weight)
    means, squares = ([np.zeros_like(part) for part in network] for _ in range(2))
    batches, step = len(training) // BATCH, 0
    for epoch in range(epochs):
        total = 0.0
        for rows in rng.permutation(len(training))[: batches * BATCH].reshape(batches, BATCH):
            step += 1
            rate = PEAK_RATE * min(step / 200, 1.002 - step / (epochs * batches))
            error, slopes = gradients(network, training[rows], due[rows])
            total += error
            for part, slope, mean, square in zip(network, slopes, means, squares, strict=True):
                adam_step(part.ravel(), slope.ravel(), mean.ravel(), square.ravel(), rate, step)
        unseen = loss(network, validation, due_in_validation)
        print(f"epoch {epoch + 1}: loss {total / batches:.5f}, in validation {unseen:.5f}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, nargs="+")
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--result-weight", type=float, default=0.2, help="the result's share in a label")
    parser.add_argument("--out", type=Path, default=ROOT / "models" / "evaluation.onnx")
    args = parser.parse_args()
    training, validation = read(args.samples)
    if len(training) < BATCH:
        raise SystemExit(f"training needs at least {BATCH} samples, and the files have {len(training)}")
    baseline = material_loss(training, validation, args.result_weight)
    print(f"{len(training)} samples; counting material has a loss of {baseline:.5f} in validation", flush=True)
    args.out.write_bytes(serialize(train(training, validation, args.epochs, args.result_weight)))


if __name__ == "__main__":
    main()
