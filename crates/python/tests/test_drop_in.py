"""What a user of python-chess does with the wheel. `TABLES` names a folder with `syzygy` and `gaviota` in it."""

import os
import pickle
import random
import shutil
import sysconfig

import chess
import chess.engine
import chess.gaviota
import chess.syzygy
import pytest
import torres


def test_the_engine_in_the_wheel_mates_with_a_rook():
    board = chess.Board("8/8/3k4/8/8/8/8/KR6 w - - 0 1")
    with chess.engine.SimpleEngine.popen_uci(shutil.which("torres", path=sysconfig.get_path("scripts"))) as engine:
        while not board.is_game_over():
            board.push(engine.play(board, chess.engine.Limit(depth=1)).move)
    assert board.is_checkmate() and len(board.move_stack) == 29


def script(open_syzygy, open_gaviota):
    """Written for python-chess: follows random games from four men to their end."""
    rng, seen = random.Random(1), []
    with open_syzygy() as syzygy, open_gaviota() as gaviota:
        for fen in ["8/2p5/8/1k6/8/8/3P2K1/8 w", "r3k3/8/8/8/8/8/8/3QK3 b q", "k7/pp6/8/8/8/8/PP6/K7 w"] * 10:
            board = chess.Board(fen)
            while len(board.move_stack) < 60 and not board.is_game_over():
                try:
                    seen.append((syzygy.probe_wdl(board), gaviota.probe_dtm(board)))
                except chess.syzygy.MissingTableError:
                    seen.append("missing")
                    break
                except KeyError:
                    seen.append((syzygy.get_dtz(board), gaviota.get_dtm(board, "castling")))
                board.push(rng.choice(list(board.legal_moves)))
    return seen


@pytest.mark.skipif("TABLES" not in os.environ, reason="it needs Syzygy and Gaviota files")
def test_a_script_runs_the_same_with_only_its_open_lines_changed():
    folder = os.environ["TABLES"]
    due = script(
        lambda: chess.syzygy.open_tablebase(f"{folder}/syzygy"),
        lambda: chess.gaviota.open_tablebase(f"{folder}/gaviota"),
    )
    assert len(due) > 500 and "missing" in due and (None, "castling") in due
    assert script(torres.open_tablebase, torres.open_tablebase) == due


@pytest.mark.skipif("TABLES" not in os.environ, reason="it needs Syzygy files")
def test_syzygy_files_answer_with_no_solve_and_survive_a_pickle(tmp_path):
    folder = f"{os.environ['TABLES']}/syzygy"
    ours, theirs = torres.Tablebase(cache=tmp_path), chess.syzygy.Tablebase()
    assert ours.add_directory(folder, load_dtz=False) == theirs.add_directory(folder, load_dtz=False)
    assert ours.add_directory(folder, load_wdl=False) == theirs.add_directory(folder, load_wdl=False)
    board = chess.Board("8/2K5/4B3/3N4/8/8/4k3/8 b")
    for tables in (ours, pickle.loads(pickle.dumps(ours)), torres.open_tablebase(folder, cache=tmp_path)):
        assert (tables.probe_wdl(board), tables.probe_dtz(board)) == (-2, theirs.probe_dtz(board))
    assert not any(path.is_file() for path in tmp_path.rglob("*"))
