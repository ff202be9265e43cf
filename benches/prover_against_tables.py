"""Holds the prover's bounds on every move against the five-man tables, which are hidden from it."""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from measure import program
from positions import random_position

RESULTS = ["loss", "draw", "win"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("cache", help="a folder for the five-man tables")
    parser.add_argument("--positions", type=int, default=100_000, help="of KPPvKP and KPPPvK in turn")
    parser.add_argument("--proof-time", default="10", help="milliseconds a position")
    args = parser.parse_args()
    rng, tally = random.Random(1), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        with (Path(folder) / "positions").open("w") as positions:
            for number in range(args.positions):
                board = random_position(("KPPvKP", "KPPPvK")[number % 2], rng)
                board.halfmove_clock = rng.randrange(100) if rng.random() < 0.25 else 0
                print(board.fen(), file=positions)
        probe = [args.torres, "probe", "--file", positions.name, "--cache", args.cache, "--cache-size", "0"]
        with (
            subprocess.Popen([*probe, "--men", "4", "--proof-time", args.proof_time], stdout=subprocess.PIPE) as prover,
            subprocess.Popen([*probe, "--no-mate"], stdout=subprocess.PIPE) as tables,
        ):
            assert prover.stdout and tables.stdout
            for proof, truth in zip(map(json.loads, prover.stdout), map(json.loads, tables.stdout), strict=True):
                due = {move["uci"]: RESULTS.index(move["result"]) for move in truth["moves"]}
                tally["positions"] += 1
                tally["positions proven"] += any(move["best"] and move["result"] for move in proof["moves"])
                for move in proof["moves"]:
                    tally["moves"] += 1
                    tally["moves proven"] += move["result"] is not None
                    if not RESULTS.index(move["at_least"]) <= due[move["uci"]] <= RESULTS.index(move["at_most"]):
                        tally["contradictions"] += 1
                        print(f"{proof['fen']}: the table has a {RESULTS[due[move['uci']]]} for {move}", flush=True)
    print(f"{tally['contradictions']} contradictions in {dict(tally)}")
    raise SystemExit(tally["contradictions"] > 0 or tally["positions"] != args.positions)


if __name__ == "__main__":
    main()
