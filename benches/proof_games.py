"""Plays out the prover's wins and draws against Stockfish, from random endings of six to eight men."""

import argparse
import random
import sys
from collections import Counter

import chess
import chess.engine

from measure import peak_mib, program
from positions import random_position

ANNOUNCEMENT = "the ending is a proven "
ENDINGS = [
    *["KPPvKPP", "KPPPvKPP", "KPPPvKPPP"],
    *["KNPvKPP", "KBPvKPP", "KRvKPPP", "KNPPvKPP", "KBPPvKPP", "KNPPvKPPP"],
    *["KRPvKRP", "KRPPvKR", "KBPPvKB", "KBPvKNP", "KNPvKNP", "KBPPvKBP"],
]


def passed_pawns(board: chess.Board) -> int:
    stopped = set()
    for white in board.pieces(chess.PAWN, chess.WHITE):
        for black in board.pieces(chess.PAWN, chess.BLACK):
            files_apart = abs(chess.square_file(white) - chess.square_file(black))
            if files_apart <= 1 and chess.square_rank(white) < chess.square_rank(black):
                stopped |= {white, black}
    return board.pawns.bit_count() - len(stopped)


def random_ending(rng: random.Random) -> chess.Board:
    """So that the first move decides nothing, there is no check, capture or promotion, and few pawns are passed."""
    ending = rng.choice(ENDINGS)
    white, black = (side.count("P") for side in ending.split("v"))
    most_passed = abs(white - black) + 1
    while True:
        board = random_position(ending, rng)
        is_quiet = not board.is_check() and not any(
            board.is_capture(move) or move.promotion for move in board.legal_moves
        )
        if is_quiet and passed_pawns(board) <= most_passed:
            return board


def proven(torres: chess.engine.SimpleEngine, board: chess.Board, seconds: float) -> str | None:
    """What Torres announces in a new game, if anything."""
    with torres.analysis(board, chess.engine.Limit(time=seconds), game=board) as analysis:
        for info in analysis:
            if info.get("string", "").startswith(ANNOUNCEMENT):
                return info["string"].removeprefix(ANNOUNCEMENT)
    return None


def play(
    torres: chess.engine.SimpleEngine,
    stockfish: chess.engine.SimpleEngine,
    start: chess.Board,
    args: argparse.Namespace,
) -> str:
    """Torres has the first move. Its search stops at once, so that the proof must find the way."""
    board = start.copy()
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        if board.turn == start.turn:
            move = torres.play(board, chess.engine.Limit(depth=1), game=start).move
        else:
            move = stockfish.play(board, chess.engine.Limit(time=args.move), game=start).move
        assert move
        board.push(move)
    return ("loss" if board.turn == start.turn else "win") if board.is_checkmate() else "draw"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("stockfish", type=program)
    parser.add_argument("--games", type=int, default=200, help="of each result")
    parser.add_argument("--proof", type=float, default=0.5, help="seconds for the proof of a game's first position")
    parser.add_argument("--move", type=float, default=0.01, help="Stockfish's seconds a move")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    results: dict[str, Counter[str]] = {"win": Counter(), "draw": Counter()}
    kinds = Counter[str]()
    start = chess.engine.SimpleEngine.popen_uci
    with start(str(args.torres)) as torres, start(str(args.stockfish)) as stockfish:
        while any(tally.total() < args.games for tally in results.values()):
            board = random_ending(rng)
            due = proven(torres, board, 3 * args.proof)
            if due in results and results[due].total() < args.games:
                result = play(torres, stockfish, board, args)
                results[due][result] += 1
                kinds[f"{board.occupied.bit_count()} men"] += 1
                kinds["with pieces"] += board.occupied != board.pawns | board.kings
                if result not in (due, "win"):
                    print(f"a {result} from a proven {due}: {board.fen()}", flush=True)
        peak = peak_mib(torres.transport.get_pid())
    for due, tally in results.items():
        print(f"{tally.total()} proven {due}s ended as {dict(tally)}")
    print(dict(sorted(kinds.items())), f"Torres took at most {peak:.0f} MiB")
    return int(results["win"]["win"] < args.games or results["draw"]["loss"] > 0)


if __name__ == "__main__":
    sys.exit(main())
