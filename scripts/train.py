"""Trains the shipped models and writes them to `models/`."""

import argparse
import json
from pathlib import Path

import numpy as np

import recipes
from arrays import ROOT, TRAINING, Data, export
from fitting import fit
from memorizing import MARGIN, margins, memorize
from mlp import Model
from onnx_file import serialize
from scoring import threshold

FILES = {"sigmoid": "category-sigmoid.onnx", "softmax": "category-softmax.onnx", "policy": "policy.onnx"}
LARGEST_FILE = 66 * 1024
SEED = 1


def train(kind: str, data: Data) -> tuple[Model, bytes]:
    if kind == "policy":
        model = memorize(recipes.POLICY, data, SEED)
        short = int((margins(model.outputs(data, np.arange(len(data.part))), data.legal, data.optimal) < MARGIN).sum())
        if short:
            raise SystemExit(f"the move network misses the margin in {short} positions; give it more width or steps")
        return model, serialize(model, data, trained_on="all")
    model = fit(recipes.SIGMOID if kind == "sigmoid" else recipes.SOFTMAX, data, data.rows(TRAINING), SEED)
    properties = {"mixed_threshold": str(threshold(model, data))} if kind == "softmax" else {}
    return model, serialize(model, data, **properties)


def record_outputs(path: Path, name: str, model: Model, data: Data) -> None:
    """Keeps a few outputs, for the test that tract computes what the trainer did."""
    rows = np.random.default_rng(SEED).choice(len(data.part), 16, replace=False)
    recorded = json.loads(path.read_text()) if path.exists() else {}
    outputs = model.outputs(data, rows).astype(float).round(5).tolist()
    recorded[name] = list(zip(rows.tolist(), outputs, strict=True))
    path.write_text(json.dumps(recorded, sort_keys=True) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", action="append", choices=FILES, help="train only this model; may be repeated")
    parser.add_argument("--torres", type=Path, help="the binary that exports the data (default: build it)")
    parser.add_argument("--out", type=Path, default=ROOT / "models")
    args = parser.parse_args()
    data = export(args.torres)
    args.out.mkdir(parents=True, exist_ok=True)
    for kind in args.kind or FILES:
        model, file = train(kind, data)
        if len(file) > LARGEST_FILE:
            raise SystemExit(f"{FILES[kind]} would take {len(file)} bytes, and the limit is {LARGEST_FILE}")
        (args.out / FILES[kind]).write_bytes(file)
        record_outputs(args.out / "trainer-outputs.json", FILES[kind], model, data)
        print(f"{FILES[kind]}: {len(file)} bytes", flush=True)


if __name__ == "__main__":
    main()
