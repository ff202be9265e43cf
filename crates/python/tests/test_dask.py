"""The example for Dask, on a local cluster of processes that share one cache."""

import random
import runpy
from pathlib import Path

import chess
from distributed import Client, LocalCluster

label = runpy.run_path(str(Path(__file__).parent.parent / "examples" / "label_with_dask.py"))["label"]


def random_fens(count):
    rng, fens = random.Random(1), []
    while len(fens) < count:
        board = chess.Board(None)
        for man, square in zip(rng.choice(["KQkr", "KRkp", "KPkp"]), rng.sample(range(64), 4), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(man))
        fens += [board.fen()] if board.is_valid() else []
    return fens


def test_workers_label_in_order_and_fill_one_cache(tables, tmp_path):
    fens = random_fens(600)
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster, Client(cluster) as client:
        assert label(client, fens, tmp_path / "shared", chunk=50) == list(tables.probe_many(fens, ["wdl"])["wdl"])
    assert (tmp_path / "shared" / "KRvKP.wdl.v3").exists()
