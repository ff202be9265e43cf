"""Reruns the network study, and rewrites the tables and plots of `docs/network-study.md`."""

import argparse
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import plots
import recipes
from arrays import HELD_OUT, ROOT, TRAINING, Data, export
from figures import CATEGORIES, Figures
from fitting import fit
from memorizing import memorize
from mlp import Recipe
from onnx_file import serialize
from scoring import top_move_optimal

PAGE = ROOT / "docs" / "network-study.md"
SEEDS = range(1, 6)
ENCODINGS = {"no-lone-king": "Boards without the lone king", "boards": "One-hot boards", "folded": "Torres's encoding"}
HEADLINES = ("Preferred piece optimal", "Both labels right")


def publish(name: str, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Replaces the table that follows the comment `<!-- name -->`."""
    table = "".join(f"| {' | '.join(map(str, row))} |\n" for row in [heading, ["---"] * len(heading), *rows])
    print(table, flush=True)
    PAGE.write_text(re.sub(rf"(<!-- {name} -->\n)(\|.*\n)*", lambda found: found[1] + table, PAGE.read_text()))


def spread(values: Sequence[float], digits: int) -> str:
    return f"{np.mean(values):.{digits}f} ± {np.std(values, ddof=1):.{digits}f}"


def over_seeds(recipe: Recipe, data: Data) -> list[Figures]:
    return [Figures(fit(recipe, data, data.rows(TRAINING), seed), data) for seed in SEEDS]


def targets(runs: dict[str, list[Figures]]) -> None:
    first, rows = runs["sigmoid"][0], []
    for name in first.percent | first.other:
        sigmoid, softmax = ([(run.percent | run.other)[name] for run in own] for own in runs.values())
        apart = min(sigmoid) > max(softmax) or max(sigmoid) < min(softmax)
        digits = 2 if name in first.percent or name == "Threshold" else 4
        rows.append([name, spread(sigmoid, digits), spread(softmax, digits), "yes" if apart else "no"])
    publish("targets", ["Held out", "Sigmoid", "Softmax", "Seeds apart"], rows)
    publish(
        "confusion",
        ["Network, truth", *(f"Said {name}" for name in CATEGORIES)],
        (
            [f"{kind}, {truth}", *(f"{count:,.0f}" for count in counts)]
            for kind, own in runs.items()
            for truth, counts in zip(CATEGORIES, np.mean([run.confusion for run in own], axis=0), strict=False)
        ),
    )
    plots.targets(runs, PAGE.with_name("targets.svg"))


def encodings(folded: list[Figures], data: Data) -> None:
    rows = []
    for encoding, title in ENCODINGS.items():
        # Unfolded boards have more inputs, so the first layer narrows to keep the number of weights.
        inputs, (width, second, *rest) = data.features[encoding].shape[1], recipes.PLAIN.hidden
        width = width * (data.features["folded"].shape[1] + second) // (inputs + second)
        recipe = replace(recipes.PLAIN, encoding=encoding, hidden=(width, second, *rest))
        runs = folded if encoding == "folded" else over_seeds(recipe, data)
        rows.append([title, inputs, *(spread([run.percent[name] for run in runs], 2) for name in HEADLINES)])
    publish("encodings", ["Encoding", "Inputs", *HEADLINES], rows)


def generalization(data: Data) -> None:
    model = fit(recipes.GENERALIZING_POLICY, data, data.rows(TRAINING), SEEDS[0])
    shares = (f"{100 * top_move_optimal(model, data, data.rows(part)).mean():.2f}%" for part in (TRAINING, HELD_OUT))
    publish(
        "policy", ["Bytes", "Optimal in training", "Optimal held out"], [[f"{len(serialize(model, data)):,}", *shares]]
    )


def shrinking(data: Data) -> None:
    points = []
    for recipe in recipes.SHRINKING:
        model = memorize(recipe, data, SEEDS[0])
        errors = int((~top_move_optimal(model, data, np.arange(len(data.part)))).sum())
        points.append((recipe, len(serialize(model, data, trained_on="all")), errors))
    publish(
        "sizes",
        ["Hidden layers", "Bits a weight", "Bytes", "Errors in 175,168"],
        (
            [" × ".join(map(str, recipe.hidden)), recipe.bits, f"{size:,}", f"{errors:,}"]
            for recipe, size, errors in points
        ),
    )
    plots.sizes(points, PAGE.with_name("sizes.svg"))


def main() -> None:
    parts = ["categories", "policy", "sizes"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=parts, help="run only this part; may be repeated")
    parser.add_argument("--torres", type=Path, help="the binary that exports the data (default: build it)")
    args = parser.parse_args()
    data, parts = export(args.torres), args.part or parts
    if "categories" in parts:
        sigmoid = over_seeds(recipes.PLAIN, data)
        targets({"sigmoid": sigmoid, "softmax": over_seeds(replace(recipes.PLAIN, kind="softmax"), data)})
        encodings(sigmoid, data)
    if "policy" in parts:
        generalization(data)
    if "sizes" in parts:
        shrinking(data)


if __name__ == "__main__":
    main()
