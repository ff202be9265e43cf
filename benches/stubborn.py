"""From drawn four-man positions, Torres's choice and a random drawing move each play a weakened Stockfish."""

import argparse
import random
import subprocess
from collections import Counter
from collections.abc import Callable

import chess
from chess.engine import Limit, SimpleEngine

from measure import program

ENDINGS = ["KQKQ", "KQKR", "KQKP", "KRKR", "KRKB", "KRKN", "KRKP", "KBKP", "KNKP", "KPKP"]
Player = Callable[[chess.Board], chess.Move | None]


def outcome(start: chess.Board, first: Player, second: Player) -> str:
    board = start.copy()
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        move = (first if board.turn == start.turn else second)(board)
        assert move
        board.push(move)
    if not board.is_checkmate():
        return "draws"
    return "losses" if board.turn == start.turn else "wins"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("stockfish", type=program)
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--nodes", type=int, default=300)
    args = parser.parse_args()
    write = [args.torres, "suite", "--write", *ENDINGS, "--result", "draw", "--count", str(args.games)]
    starts = [chess.Board.from_epd(line)[0] for line in subprocess.check_output(write, text=True).splitlines()]
    rng = random.Random(1)
    with SimpleEngine.popen_uci(str(args.torres)) as torres, SimpleEngine.popen_uci(str(args.stockfish)) as stockfish:

        def stubborn(board: chess.Board) -> chess.Move | None:
            return torres.play(board, Limit(depth=1)).move

        def random_draw(board: chess.Board) -> chess.Move:
            """Once the opponent has gone wrong, this too plays the fastest mate."""
            lines = torres.analyse(board, Limit(depth=1), multipv=256)
            return rng.choice([line["pv"][0] for line in lines if line["score"] == lines[0]["score"]])

        def opponent(board: chess.Board) -> chess.Move | None:
            return stockfish.play(board, Limit(nodes=args.nodes), game=board.root().fen()).move

        for name, player in (("Stubborn choice", stubborn), ("Random drawing move", random_draw)):
            tally = Counter(outcome(start, player, opponent) for start in starts)
            print(f"{name}: {tally['wins']} wins, {tally['draws']} draws, {tally['losses']} losses", flush=True)


if __name__ == "__main__":
    main()
