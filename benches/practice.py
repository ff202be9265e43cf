"""Times the verdict and reply to each move of some drills in `torres serve`, once their tables are cached."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from measure import program

LESSONS = [
    "rook",
    "bishop-knight",
    "opposition-defence",
    "queen-rook",
    "outside-passer",
    "lucena",
    "philidor",
    "vancura",
]
MOST_MOVES = 15


@contextmanager
def server(torres: Path, folder: Path) -> Iterator[str]:
    command: list[str | Path] = [torres, "serve", "--port", "0", "--no-open", "--data", folder, "--cache", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().split()[-1] + "api/"
        finally:
            process.kill()


def job(api: str, path: str, body: dict[str, Any]) -> Any:
    status = json.load(urllib.request.urlopen(api + path, json.dumps(body).encode()))
    while status["job"]:
        status = json.load(urllib.request.urlopen(f"{api}jobs/{status['job']}/0"))
    return status["result"]


def play(api: str, request: dict[str, Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    verdict = job(api, "drill/move", request)
    return 1000 * (time.perf_counter() - start), verdict


def drill(api: str, lesson: str) -> list[dict[str, Any]]:
    """The requests of a pupil who plays the hints."""
    started, requests = job(api, "drill/start", {"lesson": lesson}), []
    game = {"fen": started["frame"]["fen"], "moves": []}
    for _ in range(MOST_MOVES):
        requests.append({**game, "text": job(api, "hint", game)["uci"], "goal": started["goal"], "rating": "passed"})
        _, verdict = play(api, requests[-1])
        if verdict["end"] or verdict["mistake"]:
            break
        game = {**game, "moves": game["moves"] + [frame["uci"] for frame in verdict["frames"]]}
    return requests


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        with server(args.torres, Path(folder)) as api:
            drills = {lesson: drill(api, lesson) for lesson in LESSONS}
        # A new server has the tables on disk alone.
        with server(args.torres, Path(folder)) as api:
            for lesson, requests in drills.items():
                job(api, "drill/start", {"lesson": lesson})
                times = [play(api, request)[0] for request in requests]
                print(
                    f"{lesson}: {len(times)} moves, median {statistics.median(times):.0f} ms, most {max(times):.0f} ms"
                )


if __name__ == "__main__":
    main()
