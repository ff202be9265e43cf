"""Labels a file of FENs on a Dask cluster whose workers share one cache: `label_with_dask.py FENS CACHE`."""

import sys
from pathlib import Path

import torres
from distributed import Client, LocalCluster

CHUNK = 100_000


def ending(fen: str) -> str:
    return "".join(sorted(letter for letter in fen.split()[0] if letter.isalpha()))


def label(client: Client, fens: list[str], cache: Path, chunk: int = CHUNK) -> list[int]:
    """The result of each position, in their order."""
    # Each worker solves with one thread. With no cap, no worker deletes what another is about to read.
    tablebase = torres.open_tablebase(cache=cache, cache_size=0, threads=1)
    # A chunk of few endings keeps its tables in memory.
    order = sorted(range(len(fens)), key=lambda index: ending(fens[index]))
    chunks = [[fens[index] for index in order[start : start + chunk]] for start in range(0, len(fens), chunk)]
    futures = client.map(tablebase.probe_many, chunks, metrics=["wdl"])
    results = [0] * len(fens)
    for index, result in zip(order, (result for part in client.gather(futures) for result in part["wdl"]), strict=True):
        results[index] = result
    return results


if __name__ == "__main__":
    # For many machines, give `Client` the scheduler's address, and the workers a folder that they all see.
    with LocalCluster(threads_per_worker=1, dashboard_address=None) as cluster, Client(cluster) as client:
        print(*label(client, Path(sys.argv[1]).read_text().splitlines(), Path(sys.argv[2])), sep="\n")
