"""Holds the installed `torres` package and `torres probe --file` against python-chess, for answers and for speed."""

import argparse
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import chess
import chess.gaviota
import chess.syzygy
import torres

from measure import program
from positions import random_position

FILE_POSITIONS = 10_000


def timed(probe: Callable[[chess.Board], int], boards: list[chess.Board]) -> tuple[list[int], float]:
    """The values, and the microseconds for each."""
    start = time.perf_counter()
    values = [probe(board) for board in boards]
    return values, (time.perf_counter() - start) * 1e6 / len(boards)


def agree(metric: str, ours: int, theirs: int) -> bool:
    """Syzygy may give a distance that is one ply short."""
    return ours == theirs or (metric == "dtz" and ours * theirs > 0 and abs(ours) == abs(theirs) + 1)


def probe_file(engine: Path, boards: list[chess.Board]) -> float:
    """The microseconds for each position, with the cache filled."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "positions").write_text("\n".join(board.fen() for board in boards))
        command: list[str | Path] = [engine, "probe", "--file", "positions", "--cache", "cache"]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        return (time.perf_counter() - start) * 1e6 / len(boards)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("syzygy", type=Path, help="a folder with the files of up to four men")
    parser.add_argument("gaviota", help="the same for Gaviota")
    parser.add_argument("--positions", type=int, default=100_000)
    args = parser.parse_args()
    rng, wrong = random.Random(1), 0
    endings = sorted(file.stem for file in args.syzygy.glob("*.rtbz") if len(file.stem) <= len("KQvKR"))
    boards = [random_position(rng.choice(endings), rng) for _ in range(args.positions)]
    boards = [board.mirror() if rng.random() < 0.5 else board for board in boards]
    with (
        chess.syzygy.open_tablebase(args.syzygy, max_fds=None) as syzygy,
        chess.gaviota.open_tablebase(args.gaviota) as gaviota,
        tempfile.TemporaryDirectory() as cache,
        torres.open_tablebase(cache=cache) as tables,
    ):
        tables.probe_many(boards)
        listing = probe_file(args.torres, boards[:FILE_POSITIONS])
        print(f"{len(boards)} positions of {len(endings)} endings; probe --file takes {listing:.1f} µs a position")
        for metric, peer in (("wdl", syzygy), ("dtz", syzygy), ("dtm", gaviota)):
            theirs, slow = timed(getattr(peer, f"probe_{metric}"), boards)
            ours, single = timed(getattr(tables, f"probe_{metric}"), boards)
            start = time.perf_counter()
            many = tables.probe_many(boards, [metric])[metric]
            bulk = (time.perf_counter() - start) * 1e6 / len(boards)
            misses = [b.fen() for b, x, y in zip(boards, ours, theirs, strict=True) if not agree(metric, x, y)]
            wrong += len(misses) + (list(many) != ours)
            print(
                f"{metric}: {len(misses)} disagree {misses[:5]}; python-chess {slow:.1f} µs; "
                f"one call {single:.2f} µs, {slow / single:.0f} times faster; "
                f"in bulk {bulk:.2f} µs, {slow / bulk:.0f} times; probe --file {slow / listing:.1f} times"
            )
    raise SystemExit(wrong > 0)


if __name__ == "__main__":
    main()
