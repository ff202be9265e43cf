"""The installed package among threads, signals and processes."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import chess.syzygy
import pytest
import torres

FOUR_MEN = ["8/2K5/4B3/3N4/8/8/4k3/8 b", "8/8/8/3k4/3r4/8/8/KQ6 w", "8/2k5/8/8/2K5/4p3/P7/8 b"]
# Each pawn can promote, so it needs dozens of five-man endings.
SLOW = "4k3/p7/8/8/8/8/3PP3/4K3 w"
INHERITED = torres.open_tablebase(cache=False)


def probe_inherited(fen):
    return INHERITED.probe_dtm(fen)


def test_threads_share_a_tablebase(tables):
    with torres.open_tablebase(cache=False) as fresh, ThreadPoolExecutor(6) as pool:
        assert list(pool.map(fresh.probe_dtm, FOUR_MEN * 4)) == [tables.probe_dtm(fen) for fen in FOUR_MEN * 4]


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_tablebase_travels_to_other_processes(tables, tmp_path, method):
    with multiprocessing.get_context(method).Pool(2) as pool:
        values = pool.map(torres.open_tablebase(cache=tmp_path / "own").probe_dtm, FOUR_MEN)
    assert values == [tables.probe_dtm(fen) for fen in FOUR_MEN]
    assert any((tmp_path / "own").iterdir())


def test_a_missing_table_in_another_process_is_still_that_of_python_chess(tables):
    with multiprocessing.get_context("spawn").Pool(1) as pool, pytest.raises(chess.syzygy.MissingTableError):
        pool.apply(tables.probe_wdl, ["k7/pp6/8/8/8/8/PP6/K7 w"])


@pytest.mark.skipif(sys.platform == "win32", reason="it needs fork and POSIX signals")
def test_others_run_during_a_solve_and_ctrl_c_ends_it(tables):
    forked = []

    def fork_and_interrupt():
        try:
            with multiprocessing.get_context("fork").Pool(1) as pool:
                forked.extend(pool.map_async(probe_inherited, FOUR_MEN).get(60))
        finally:
            signal.raise_signal(signal.SIGINT)

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, fork_and_interrupt).start()
        INHERITED.probe_dtm(SLOW)
    signal.signal(signal.SIGINT, earlier)
    assert forked == [tables.probe_dtm(fen) for fen in FOUR_MEN] == list(map(probe_inherited, FOUR_MEN))


def test_it_needs_no_python_chess():
    script = "import sys; sys.modules['chess'] = None; import torres; t = torres.open_tablebase()"
    script += "; print(t.best_moves('k7/8/1K6/8/8/8/8/7R w'), t.get_wdl('k7/pp6/8/8/8/8/PP6/K7 w'))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "['h1h8'] None"
