"""Finding programs and timing whole processes, for the benchmarks beside this file. Linux only."""

import argparse
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float
    output: str


def program(name: str) -> Path:
    """What a shell would run. `Path` alone would turn `./torres` into `torres`, a name to look up on PATH."""
    found = shutil.which(name)
    if not found:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found).absolute()


def peak_mib(pid: int) -> float:
    """Of a process that still runs."""
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def whole(command: Sequence[str | Path], folder: Path | None = None) -> Run:
    """From before the process starts until it has ended."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"{command} failed")
    return Run(seconds, usage.ru_maxrss / 1024, output)


def until(engine: Path, commands: str, answer: str) -> Run:
    """From before a UCI engine starts until it prints a line that starts with `answer`."""
    start = time.perf_counter()
    with subprocess.Popen([engine], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        print(commands, file=process.stdin, flush=True)
        output = ""
        for line in process.stdout:
            output += line
            if line.startswith(answer):
                seconds = time.perf_counter() - start
                return Run(seconds, peak_mib(process.pid), output)
    raise SystemExit(f"{engine} never said {answer}")


def medians(rounds: int, *contenders: Callable[[], Run]) -> list[Run]:
    """Takes turns, so that a change in the machine's load falls on all alike."""
    runs = [[contender() for contender in contenders] for _ in range(rounds)]
    return [
        Run(statistics.median(run.seconds for run in own), max(run.peak_mib for run in own), own[-1].output)
        for own in zip(*runs, strict=True)
    ]
