"""The answers of the installed package."""

import doctest
import pickle
from pathlib import Path

import chess
import chess.gaviota
import chess.syzygy
import chess.variant
import pytest
import torres

MATE_IN_15 = "8/8/3k4/8/8/8/8/KR6 w - - 0 1"
CASTLING = "8/8/8/8/8/8/6k1/R3K3 w Q - 0 1"
SIX_MEN = "k7/pp6/8/8/8/8/PP6/K7 w - - 0 1"


def test_the_readme_is_right():
    outcome = doctest.testfile(str(Path(__file__).parent.parent / "README.md"), module_relative=False)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize(
    ("fen", "values"),
    [
        (MATE_IN_15, (2, 29, 29)),
        ("8/8/8/8/8/8/8/K2kr3 w - - 0 1", (-2, -10, -10)),
        ("k6R/8/1K6/8/8/8/8/8 b - - 0 1", (-2, -1, 0)),
        ("k7/8/1K6/8/8/8/8/7R w - - 99 90", (2, 1, 1)),
        ("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1", (0, 0, 0)),
        ("k7/8/1K6/8/8/8/8/8 b - - 0 1", (0, 0, 0)),
    ],
)
def test_signs_and_scales_are_those_of_python_chess(tables, fen, values):
    for board in (fen, chess.Board(fen), chess.Board(fen).mirror()):
        assert (tables.probe_wdl(board), tables.probe_dtz(board), tables.probe_dtm(board)) == values
        assert (tables.get_wdl(board), tables.get_dtz(board), tables.get_dtm(board)) == values
        assert tuple(column[0] for column in tables.probe_many([board]).values()) == values


def test_en_passant_counts(tables):
    board = chess.Board("7K/8/8/8/1p6/8/P7/7k w - - 0 1")
    board.push_san("a4")
    assert (tables.probe_wdl(board), tables.probe_dtz(board.fen())) == (2, 1)
    assert tables.best_moves(board) == [chess.Move.from_uci("b4a3")]


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (CASTLING, "castling"),
        (chess.Board(CASTLING), "castling"),
        (chess.Board(SIX_MEN), "6 men"),
        (chess.Board(None), "illegal position"),
        ("k6R/8/1K6/8/8/8/8/8 w", "illegal position"),
        (chess.variant.AtomicBoard(MATE_IN_15), "atomic"),
    ],
)
def test_a_position_that_no_table_has_is_a_key_error(tables, board, cause):
    with pytest.raises(KeyError, match=cause):
        tables.probe_dtz(board)
    with pytest.raises(KeyError, match=f"position 1: .*{cause}"):
        tables.probe_many([MATE_IN_15, board])
    assert (tables.get_wdl(board), tables.get_dtm(board, "none")) == (None, "none")
    assert list(tables.probe_many([board, MATE_IN_15], ["dtm"], default=-999)["dtm"]) == [-999, 29]


@pytest.mark.parametrize("kind", [torres, chess.syzygy, chess.gaviota])
def test_too_many_men_are_a_missing_table_to_every_library(tables, kind):
    with pytest.raises(kind.MissingTableError) as caught:
        tables.probe_wdl(SIX_MEN)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(copy, kind.MissingTableError) and copy.args == caught.value.args


def test_bad_arguments_name_the_cause(tables):
    for call, kind, cause in [
        (lambda: tables.get_wdl("8/8 w"), ValueError, "8/8 w"),
        (lambda: tables.get_wdl(7), TypeError, "chess.Board or a FEN"),
        (lambda: tables.probe_many(MATE_IN_15), TypeError, "not one FEN"),
        (lambda: tables.probe_many([], ["dtc"]), ValueError, "dtc"),
        (lambda: torres.open_tablebase(threads=0), ValueError, "threads"),
        (lambda: torres.open_tablebase("no such folder"), FileNotFoundError, "no such folder"),
        (lambda: tables.probe_bounds(SIX_MEN, proof_time=-1), ValueError, "proof_time"),
        (lambda: tables.probe_bounds(SIX_MEN, proof_time=float("nan")), ValueError, "proof_time"),
        (lambda: tables.best_moves(SIX_MEN), torres.MissingTableError, "6 men"),
        (
            lambda: torres.open_tablebase(cache=False, memory=16).probe_dtm("8/8/8/8/8/K1B5/3n4/2k2B2 w"),
            MemoryError,
            "MiB",
        ),
    ]:
        with pytest.raises(kind, match=cause):
            call()


def test_a_closed_tablebase_has_no_tables():
    with torres.open_tablebase() as tables:
        assert tables.get_wdl(MATE_IN_15) == 2
    assert tables.get_wdl(MATE_IN_15) is None


def test_many_positions_keep_their_order_across_batches(tables):
    fens = [MATE_IN_15, "8/8/8/8/8/8/8/K2kr3 w", "k7/8/1K6/8/8/8/8/7R w"]
    assert list(tables.probe_many(fens[index % 3] for index in range(3 * 4096))["dtm"]) == [29, -10, 1] * 4096
    assert [len(column) for column in tables.probe_many([]).values()] == [0, 0, 0]


def test_best_moves_heed_castling_and_repetition(tables):
    assert tables.best_moves("k6R/8/1K6/8/8/8/8/8 b") == []
    assert tables.best_moves("8/8/8/6k1/8/8/8/4K2R w K") == ["e1g1"]
    assert tables.best_moves(chess.Board("8/8/8/6k1/8/8/8/4K2R w K", chess960=True)) == [chess.Move.from_uci("e1h1")]
    board = chess.Board(MATE_IN_15)
    for san in ["Re1", "Kd5", "Rb1", "Kd6"] * 2:
        board.push_san(san)
    board.pop()
    assert tables.best_moves(board) == [board.parse_san("Kd6")]
    assert len(tables.best_moves(board.fen())) > 1
    assert len(board.move_stack) == 7


@pytest.mark.parametrize(
    ("fen", "bounds"),
    [
        (MATE_IN_15, (2, 2)),
        ("8/8/3k4/8/8/8/8/KR6 w - - 90 80", (0, 0)),
        (CASTLING, (2, 2)),
        ("8/8/8/1p3k1p/1P5P/8/6K1/8 b - - 0 1", (2, 2)),
        ("8/8/k7/p1p1p1p1/P1P1P1P1/8/K7/8 w - - 0 1", (0, 0)),
        ("rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3", (-2, -2)),
        (chess.STARTING_FEN, (-2, 2)),
    ],
)
def test_bounds_are_given_for_any_number_of_men(tables, fen, bounds):
    assert tables.probe_bounds(fen) == tables.probe_bounds(chess.Board(fen), proof_time=float("inf")) == bounds


def test_a_file_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "KQvK.rtbw").write_bytes(bytes(81))
    (tmp_path / "KPPvKPP.rtbw").write_bytes(bytes(80))
    tables = torres.Tablebase()
    with pytest.warns(UserWarning, match="KQvK.rtbw"):
        assert tables.add_directory(tmp_path) == 1
    assert tables.probe_wdl("k7/8/8/8/8/8/8/KQ6 w") == 2
    with pytest.raises(torres.MissingTableError, match=r"KPPvKPP\.rtbw cannot be read"):
        tables.probe_wdl(SIX_MEN)
