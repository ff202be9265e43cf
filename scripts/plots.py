"""The study's plots."""

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from figures import Figures
from mlp import Recipe

GAVIOTA_KRK_BYTES = 10_824


def save(figure: Figure, path: Path) -> None:
    """The same data gives the same file."""
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "torres"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def targets(runs: dict[str, list[Figures]], path: Path) -> None:
    figure = Figure((9, 3.5), layout="constrained")
    by_mate, calibration = figure.add_subplot(121), figure.add_subplot(122)
    calibration.plot([0, 1], [0, 1], color="lightgray")
    for colour, (kind, own) in zip(("C0", "C1"), runs.items(), strict=True):
        exact = np.array([run.exact_by_mate for run in own])
        by_mate.plot(range(1, 17), exact.mean(axis=0), color=colour, label=kind)
        by_mate.fill_between(range(1, 17), exact.min(axis=0), exact.max(axis=0), color=colour, alpha=0.2)
        for name, style in (("raw", "-"), ("rescaled", ":")):
            said, true, _ = np.mean([run.reliability[name] for run in own], axis=0)
            calibration.plot(said, true, style, color=colour, label=f"{kind}, {name}")
    by_mate.set(xlabel="Moves to mate", ylabel="Both labels right (%)", title="Mean and range of the seeds")
    calibration.set(xlabel="Output for a piece", ylabel="Share with an optimal move", title="Calibration")
    by_mate.legend()
    calibration.legend()
    save(figure, path)


def sizes(points: list[tuple[Recipe, int, int]], path: Path) -> None:
    figure = Figure((6, 3.5), layout="constrained")
    axes = figure.add_subplot()
    for bits in sorted({recipe.bits for recipe, _, _ in points}):
        own = np.array(sorted((size, errors) for recipe, size, errors in points if recipe.bits == bits))
        axes.plot(own[:, 0], own[:, 1], "o-", label=f"{bits} bits a weight")
    axes.axvline(GAVIOTA_KRK_BYTES, color="gray", linestyle=":", label="Gaviota's KRK file")
    axes.set(xlabel="Bytes of the ONNX file", ylabel="Positions with a slower move", yscale="symlog", ylim=(-0.3, None))
    axes.legend()
    save(figure, path)
