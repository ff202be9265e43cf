"""Holds the prover's bounds on every move against the five-man tables, which are hidden from it."""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import chess

from measure import program
from positions import random_position

RESULTS = ["loss", "draw", "win"]
# With two pieces at most, either side to move and either colour.
ENDINGS = [
    *["KPPvKP", "KPPPvK", "KNPvKP", "KBPvKP", "KRPvKP", "KQPvKP", "KNvKPP", "KBvKPP", "KRvKPP", "KQvKPP"],
    *["KRPvKR", "KBPvKB", "KBPvKN", "KNPvKN", "KRPvKB", "KQPvKQ", "KQPvKR", "KRNvKP", "KNNvKP", "KBNPvK"],
]
# Positions with the same pawns follow each other, as they share a proof.
RUN = 100


def with_other_pieces(board: chess.Board, rng: random.Random) -> chess.Board:
    """The same pawns, with the kings and pieces anywhere, and the clock at random in a quarter."""
    pawns = {square: man for square, man in board.piece_map().items() if man.piece_type == chess.PAWN}
    others = [man for man in board.piece_map().values() if man.piece_type != chess.PAWN]
    while True:
        squares = rng.sample([square for square in chess.SQUARES if square not in pawns], len(others))
        board.set_piece_map(pawns | dict(zip(squares, others, strict=True)))
        board.turn = rng.random() < 0.5
        board.halfmove_clock = rng.randrange(100) if rng.random() < 0.25 else 0
        if board.is_valid() and any(board.legal_moves):
            return board.copy()


def after_double_step(board: chess.Board) -> chess.Board | None:
    """The position after one that can be taken en passant, if there is one."""
    for move in board.generate_legal_moves(board.pawns):
        after = board.copy()
        after.push(move)
        if after.has_legal_en_passant():
            return after
    return None


def run_of(ending: str, rng: random.Random) -> list[chess.Board]:
    """Where both sides have pawns, a third of the runs have a capture en passant in the air."""
    board = random_position(ending, rng)
    if all("P" in side for side in ending.split("v")) and rng.random() < 1 / 3:
        while not after_double_step(board):
            board = random_position(ending, rng)
    if rng.random() < 0.5:
        board = board.mirror()
    boards = [with_other_pieces(board, rng) for _ in range(RUN)]
    return [(rng.random() < 0.5 and after_double_step(board)) or board for board in boards]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("cache", help="a folder for the five-man tables")
    parser.add_argument("--positions", type=int, default=100_000, help=f"in runs of {RUN}")
    parser.add_argument("--proof-time", default="20", help="milliseconds a position")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng, tally = random.Random(args.seed), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        with (Path(folder) / "positions").open("w") as positions:
            for number in range(args.positions // RUN):
                for board in run_of(ENDINGS[number % len(ENDINGS)], rng):
                    tally["with en passant"] += board.has_legal_en_passant()
                    print(board.fen(), file=positions)
        probe = [args.torres, "probe", "--file", positions.name, "--cache", args.cache, "--cache-size", "0"]
        capped = [*probe, "--men", "4", "--proof-time", args.proof_time, "--no-estimates"]
        with (
            subprocess.Popen(capped, stdout=subprocess.PIPE) as prover,
            subprocess.Popen([*probe, "--no-mate"], stdout=subprocess.PIPE) as tables,
        ):
            assert prover.stdout and tables.stdout
            for proof, truth in zip(map(json.loads, prover.stdout), map(json.loads, tables.stdout), strict=True):
                due = {move["uci"]: RESULTS.index(move["result"]) for move in truth["moves"]}
                tally["positions"] += 1
                tally["positions proven"] += any(move["best"] and move["result"] for move in proof["moves"])
                for move in proof["moves"]:
                    tally["moves"] += 1
                    tally["moves proven"] += move["result"] is not None
                    if not RESULTS.index(move["at_least"]) <= due[move["uci"]] <= RESULTS.index(move["at_most"]):
                        tally["contradictions"] += 1
                        print(f"{proof['fen']}: the table has a {RESULTS[due[move['uci']]]} for {move}", flush=True)
    print(f"{tally['contradictions']} contradictions in {dict(tally)}")
    raise SystemExit(tally["contradictions"] > 0 or tally["positions"] != args.positions)


if __name__ == "__main__":
    main()
