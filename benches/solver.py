"""The solver beside Syzygy's `rtbgen` and Prophet's `gen_main.out`, on one thread, and its own scaling."""

import argparse
import os
import re
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from measure import Run, medians, program, whole


def solve(torres: Path, ending: str, threads: int = 1) -> Run:
    return whole([torres, "solve", ending, "--threads", str(threads), "--no-cache"])


def rtbgen_to_last_iteration(rtbgen: Path, ending: str, folder: Path) -> Run:
    """Leaves out the statistics and compression that follow. The smaller tables are ready beforehand."""
    start = last = time.perf_counter()
    command: list[str | Path] = ["stdbuf", "-oL", rtbgen, "-t", "1", ending]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        for line in process.stdout:
            if line.startswith("Iteration"):
                last = time.perf_counter()
            elif line.startswith("#####"):
                process.kill()
                return Run(last - start, 0, "")
    raise SystemExit(f"rtbgen did not finish {ending}")


def against_rtbgen(torres: Path, rtbgen: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(RTBWDIR=name, RTBSTATSDIR=name)
        for smaller in ("KQvK", "KRvK", "KBvK", "KNvK"):
            whole([rtbgen, "-t", "1", smaller], folder)
        for ending in ("KQvKR", "KBNvK"):
            peer, ours = medians(
                rounds, partial(rtbgen_to_last_iteration, rtbgen, ending, folder), partial(solve, torres, ending)
            )
            print(
                f"{ending}: rtbgen {peer.seconds:.3f} s, Torres {ours.seconds:.3f} s in {ours.peak_mib:.0f} MiB: "
                f"{peer.seconds / ours.seconds:.1f} times faster"
            )


def prophet_solving_seconds(prophet: Path) -> float:
    """The sum of the times that it reports for its two solving phases; loading, checks and writing are left out."""
    with tempfile.TemporaryDirectory() as folder:
        output = whole([prophet, folder, "2", "1"]).output
    return sum(map(float, re.findall(r"Finished (?:init|retrograde) in ([\d.]+)s", output)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("--rtbgen", type=program)
    parser.add_argument("--prophet", type=program, help="takes several minutes")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    if args.rtbgen:
        against_rtbgen(args.torres, args.rtbgen, args.rounds)
    one, two = medians(args.rounds, partial(solve, args.torres, "all"), partial(solve, args.torres, "all", 2))
    print(f"All 35, one thread: {one.seconds:.2f} s in {one.peak_mib:.0f} MiB")
    print(
        f"All 35, two threads: {two.seconds:.2f} s in {two.peak_mib:.0f} MiB: {one.seconds / two.seconds:.2f} times one"
    )
    if args.prophet:
        peer = prophet_solving_seconds(args.prophet)
        print(f"All 35, Prophet: {peer:.0f} s: Torres is {peer / one.seconds:.0f} times faster")


if __name__ == "__main__":
    main()
