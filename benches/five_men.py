"""Five men: the waits that a user has, in units of `rtbgen`'s time for KQvKR, and the solver beside its peers."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from measure import Run, medians, program, until, whole
from rtbgen import generate

LUCENA = "1K6/1P1k4/8/8/8/8/r7/2R5 w - - 0 1"
# For each ending: those that it turns into, and a position whose pawn, if any, needs every slice of its file.
PEERS = {
    "KBBvKN": ("KBBvK KBvKN", ["8/8/8/8/8/K1B5/3n4/2k2B2 w"]),
    "KRBvKR": ("KRBvK KRvKR KRvKB", ["8/7r/8/4BR2/8/8/8/3K2k1 w"]),
    "KRPvKR": (
        "KQRvKR KRRvKR KRBvKR KRNvKR KRPvK KRvKP",
        [f"k6r/8/8/8/8/8/{rank}/K5R1 w" for rank in ("P7", "1P6", "2P5", "3P4")],
    ),
}


def stages(torres: Path, fen: str, last: str) -> list[float]:
    """The seconds until a GUI has the proven result and, if `last` is "mate", the mate distance."""
    with tempfile.TemporaryDirectory() as cache:
        start, times = time.perf_counter(), list[float]()
        with subprocess.Popen([torres], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
            assert engine.stdin and engine.stdout
            options = f"setoption name Threads value 2\nsetoption name CachePath value {cache}"
            print(f"{options}\nposition fen {fen}\ngo infinite", file=engine.stdin, flush=True)
            for line in engine.stdout:
                if "the result is proven" in line or (times and " score mate " in line):
                    times.append(time.perf_counter() - start)
                if len(times) == (2 if last == "mate" else 1):
                    engine.stdin.close()
                    return times
    raise SystemExit(f"{fen} was not proven")


def lucena(args: argparse.Namespace, unit: float) -> None:
    runs = [stages(args.torres, LUCENA, "mate") for _ in range(3)]
    for name, seconds in zip(("result", "mate distance"), map(statistics.median, zip(*runs, strict=True)), strict=True):
        print(f"Lucena, {name}: {seconds:.2f} s, {seconds / unit:.1f} units")


def course(args: argparse.Namespace, unit: float) -> None:
    fens = [" ".join(line.split()[:4]) for line in args.course.read_text().splitlines()]
    fens = [fen for fen in fens if sum(letter.isalpha() for letter in fen.split()[0]) == 5][::10]
    times = sorted((stages(args.torres, fen, "result")[0], fen) for fen in fens)
    for name, (seconds, fen) in (("median", times[len(times) // 2]), ("worst", times[-1])):
        print(f"{len(times)} course positions, {name} result: {seconds:.2f} s, {seconds / unit:.1f} units ({fen})")


def all5(args: argparse.Namespace, unit: float) -> None:
    with tempfile.TemporaryDirectory() as cache:
        run = whole(
            [args.torres, "solve", "all5", "--threads", "2", "--cache-size", "0", "--cache", args.keep or cache]
        )
        size = json.loads(whole([args.torres, "cache", "--json", "--cache", args.keep or cache]).output)["bytes"]
    print(f"all5: {run.seconds:.0f} s, {run.seconds / unit:.0f} units, {run.peak_mib:.0f} MiB of memory")
    print(f"The cache holds {size / 2**30:.1f} GiB")


def cached(args: argparse.Namespace, _unit: float) -> None:
    for fen in (LUCENA, "8/8/8/8/8/K1B5/3n4/2k2B2 w", "8/8/8/4BR2/8/8/7r/3K2k1 w"):
        with tempfile.TemporaryDirectory() as cache:
            probe: list[str | Path] = [args.torres, "probe", fen, "--json", "--cache", cache]
            whole(probe)
            go = f"uci\nsetoption name CachePath value {cache}\nisready\nposition fen {fen}\ngo depth 1"
            peer, move, listing = medians(
                11,
                partial(until, args.stockfish, "uci\nisready", "readyok"),
                partial(until, args.torres, go, "bestmove"),
                partial(whole, probe),
            )
        print(
            f"{fen} from the cache: go {1000 * move.seconds:.0f} ms, probe {1000 * listing.seconds:.0f} ms; "
            f"Stockfish is ready after {1000 * peer.seconds:.0f} ms"
        )


def with_smaller_ready(torres: Path, smaller: str, commands: list[list[str]]) -> Run:
    with tempfile.TemporaryDirectory() as cache:
        whole([torres, "solve", *smaller.split(), "--cache", cache])
        runs = [whole([torres, *command, "--threads", "1", "--cache", cache]) for command in commands]
    return Run(sum(run.seconds for run in runs), max(run.peak_mib for run in runs), "")


def peers(args: argparse.Namespace, _unit: float) -> None:
    for ending, (smaller, fens) in PEERS.items():
        peer = generate(args.rtbgen, ending, args.syzygy.absolute()).seconds
        both, zeroing = medians(
            3,
            partial(with_smaller_ready, args.torres, smaller, [["solve", ending]]),
            partial(with_smaller_ready, args.torres, smaller, [["probe", fen, "--no-mate"] for fen in fens]),
        )
        print(
            f"{ending}: peer {peer:.1f} s; solve {both.seconds:.2f} s, {peer / both.seconds:.1f} times faster; "
            f"results under the rule alone {zeroing.seconds:.2f} s, {peer / zeroing.seconds:.1f} times faster"
        )


PARTS = {part.__name__: part for part in (lucena, course, all5, cached, peers)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("stockfish", type=program)
    parser.add_argument("rtbgen", type=program, help="with rtbgenp beside it")
    parser.add_argument("syzygy", type=Path, help="a folder with the Syzygy files that the peers need")
    parser.add_argument("course", type=Path, help="an EPD file")
    parser.add_argument("--part", action="append", choices=PARTS, help="run only this one; may be repeated")
    parser.add_argument("--keep", type=Path, help="an empty folder in which to leave the cache of all5")
    args = parser.parse_args()
    for name in args.part or PARTS:
        unit = medians(5, partial(generate, args.rtbgen, "KQvKR", args.syzygy.absolute()))[0].seconds
        print(f"The unit is {unit:.3f} s")
        PARTS[name](args, unit)


if __name__ == "__main__":
    main()
