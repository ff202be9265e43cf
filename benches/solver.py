"""The solver beside Syzygy's `rtbgen` and Prophet's `gen_main.out`, on one thread, and its own scaling."""

import argparse
import re
import tempfile
from functools import partial
from pathlib import Path

from measure import Run, medians, program, whole
from rtbgen import generate


def solve(torres: Path, ending: str, threads: int = 1) -> Run:
    return whole([torres, "solve", ending, "--threads", str(threads), "--no-cache"])


def against_rtbgen(torres: Path, rtbgen: Path, syzygy: Path, rounds: int) -> None:
    for ending, times in (("KQvKR", rounds), ("KBNvK", rounds), ("KBBvKN", 1), ("KRBvKR", 1)):
        peer, ours = medians(times, partial(generate, rtbgen, ending, syzygy), partial(solve, torres, ending))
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
    parser.add_argument("--syzygy", type=Path, help="a folder with the three- and four-man Syzygy files, for rtbgen")
    parser.add_argument("--prophet", type=program, help="takes several minutes")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    if args.rtbgen:
        if not args.syzygy:
            parser.error("--rtbgen needs --syzygy")
        against_rtbgen(args.torres, args.rtbgen, args.syzygy.absolute(), args.rounds)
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
