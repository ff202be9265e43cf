"""Plays out the prover's wins and draws against Stockfish, from random pawn endings of six to eight men."""

import argparse
import random
import sys
from collections import Counter

import chess
import chess.engine

from measure import program
from positions import random_position

ANNOUNCEMENT = "the pawn ending is a proven "


def passed_pawns(board: chess.Board) -> int:
    stopped = set()
    for white in board.pieces(chess.PAWN, chess.WHITE):
        for black in board.pieces(chess.PAWN, chess.BLACK):
            files_apart = abs(chess.square_file(white) - chess.square_file(black))
            if files_apart <= 1 and chess.square_rank(white) < chess.square_rank(black):
                stopped |= {white, black}
    return board.pawns.bit_count() - len(stopped)


def random_ending(rng: random.Random) -> chess.Board:
    """The sides' pawns differ by one at most. So that it is no mere race, at most one is passed."""
    pawns = rng.randint(4, 6)
    white = (pawns + rng.randint(0, 1)) // 2
    while True:
        board = random_position(f"K{'P' * white}vK{'P' * (pawns - white)}", rng)
        if passed_pawns(board) <= 1:
            return board


def proven(torres: chess.engine.SimpleEngine, board: chess.Board) -> str | None:
    """What Torres announces in a new game, if anything, after the fixed work that `go depth` gives the prover."""
    with torres.analysis(board, chess.engine.Limit(depth=1), game=board) as analysis:
        for info in analysis:
            if info.get("string", "").startswith(ANNOUNCEMENT):
                return info["string"].removeprefix(ANNOUNCEMENT)
    return None


def play(
    torres: chess.engine.SimpleEngine, stockfish: chess.engine.SimpleEngine, start: chess.Board, seconds: float
) -> str:
    """Torres has the first move."""
    board = start.copy()
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        mover = torres if board.turn == start.turn else stockfish
        move = mover.play(board, chess.engine.Limit(time=seconds), game=start).move
        assert move
        board.push(move)
    return ("loss" if board.turn == start.turn else "win") if board.is_checkmate() else "draw"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("stockfish", type=program)
    parser.add_argument("--games", type=int, default=500, help="of each result")
    parser.add_argument("--move", type=float, default=0.02, help="seconds a move")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    results: dict[str, Counter[str]] = {"win": Counter(), "draw": Counter()}
    start = chess.engine.SimpleEngine.popen_uci
    with start(str(args.torres)) as torres, start(str(args.stockfish)) as stockfish:
        torres.configure({"TableMen": 4})
        while any(tally.total() < args.games for tally in results.values()):
            board = random_ending(rng)
            due = proven(torres, board)
            if due in results and results[due].total() < args.games:
                result = play(torres, stockfish, board, args.move)
                results[due][result] += 1
                if result not in (due, "win"):
                    print(f"a {result} from a proven {due}: {board.fen()}", flush=True)
    for due, tally in results.items():
        print(f"{tally.total()} proven {due}s ended as {dict(tally)}")
    return int(results["win"]["win"] < args.games or results["draw"]["loss"] > 0)


if __name__ == "__main__":
    sys.exit(main())
