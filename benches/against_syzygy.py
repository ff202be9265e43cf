"""Holds the engine's results and moves against Syzygy files, in random positions at random clocks."""

import argparse
import random
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import chess.syzygy

from measure import program
from positions import random_position


def results(tables: chess.syzygy.Tablebase, board: chess.Board) -> set[int]:
    """1, 0 or -1 for the side to move; two of them where a distance that may be rounded down decides."""
    if board.is_checkmate():
        return {-1}
    dtz = tables.probe_dtz(board)
    plies, sign = abs(dtz) + board.halfmove_clock, (dtz > 0) - (dtz < 0)
    if plies == 100 and board.halfmove_clock:
        return {sign, 0}
    return {sign if plies <= 100 else 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("syzygy", type=Path, help="a folder with the endings' files and those of all they turn into")
    parser.add_argument("endings", nargs="+", help="such as KRPvKR")
    parser.add_argument("--positions", type=int, default=10_000, help="of each ending")
    parser.add_argument("--cache", default="")
    args = parser.parse_args()
    rng, wrong = random.Random(1), 0
    with chess.syzygy.open_tablebase(args.syzygy) as tables, chess.engine.SimpleEngine.popen_uci(args.torres) as engine:
        engine.configure({"CachePath": args.cache, "CacheSize": 0})
        for ending in args.endings:
            tally: Counter[str] = Counter()
            for _ in range(args.positions):
                board = random_position(ending, rng)
                board.halfmove_clock = rng.randrange(100)
                played = engine.play(board, chess.engine.Limit(mate=1), info=chess.engine.INFO_SCORE)
                value = played.info["score"].relative.score(mate_score=100_000)
                said, due, fen = (value > 0) - (value < 0), results(tables, board), board.fen()
                assert played.move
                board.push(played.move)
                is_right = said in due and -said in results(tables, board)
                tally["wrong" if not is_right else ["losses", "draws", "wins"][said + 1]] += 1
                tally["within Syzygy's rounding"] += len(due) > 1
                if not is_right:
                    print(f"{fen}: Torres says {value} and plays {played.move}; Syzygy says {due}")
            print(f"{ending}: {dict(tally)}", flush=True)
            wrong += tally["wrong"]
    raise SystemExit(wrong > 0)


if __name__ == "__main__":
    main()
