"""Runs Ronald de Man's generators, `rtbgen` and `rtbgenp`, as the solver's peers."""

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from measure import Run


def generate(rtbgen: Path, ending: str, smaller: Path) -> Run:
    """On one thread, up to the last iteration: the statistics and compression that follow are left out.

    `rtbgenp`, for endings with pawns, is expected beside `rtbgen`. It works one file of the pawn at a time, so its
    time is the sum of each file's. `smaller` holds the Syzygy files of the endings that this one can turn into.
    """
    program = rtbgen.with_name("rtbgenp") if "P" in ending else rtbgen
    files_left = 4 if "P" in ending else 1
    command: list[str | Path] = ["stdbuf", "-oL", program, "-t", "1", ending]
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "RTBWDIR": str(smaller), "RTBPATH": str(smaller), "RTBSTATSDIR": folder}
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout
            start = last = time.perf_counter()
            seconds = 0.0
            for line in process.stdout:
                if line.startswith("Generating the"):
                    start = time.perf_counter()
                elif re.match(r"Iteration|([a-d][2-7] ){6}", line):
                    last = time.perf_counter()
                elif line.startswith("#####"):
                    seconds, files_left = seconds + last - start, files_left - 1
                    if not files_left:
                        process.kill()
                        return Run(seconds, 0, "")
    raise SystemExit(f"{program} did not finish {ending}")
