"""Holds the prover's bounds against known mates of six and seven men, such as those of vondele/matetrack."""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from measure import program


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("epd", type=Path, nargs="+", help="files whose lines have `bm #N`, negative for the loser")
    parser.add_argument("--proof-time", default="300", help="milliseconds a position")
    args = parser.parse_args()
    due = {}
    for path in args.epd:
        for line in path.read_text().splitlines():
            mate, fields = re.search(r"bm #(-?\d+)", line), line.split()
            men = [letter for letter in fields[0].upper() if letter.isalpha()] if mate else []
            if mate and len(men) in (6, 7) and sum(man in "QRBN" for man in men) <= 3:
                due[" ".join(fields[:4])] = "win" if int(mate[1]) > 0 else "loss"
    probe = [args.torres, "probe", "-", "--no-fifty-move-rule", "--no-estimates", "--proof-time", args.proof_time]
    output = subprocess.run(probe, input="\n".join(due), stdout=subprocess.PIPE, text=True, check=False).stdout
    tally = Counter[str]()
    for (fen, result), line in zip(due.items(), output.splitlines(), strict=True):
        moves = json.loads(line).get("moves", [])
        may_win = any(move.get("at_most", "win") == "win" for move in moves)
        may_lose = all(move.get("at_least", "loss") == "loss" for move in moves)
        tally["positions"] += bool(moves)
        tally["proven"] += bool(moves) and moves[0]["result"] == result
        if moves and not (may_win if result == "win" else may_lose):
            tally["contradictions"] += 1
            print(f"{fen} is a {result}, but the bounds say otherwise")
    print(f"{tally['contradictions']} contradictions in {dict(tally)}")
    return int(tally["contradictions"] > 0 or not tally["positions"])


if __name__ == "__main__":
    sys.exit(main())
