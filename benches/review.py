"""Times `torres annotate` on two threads beside Stockfish on one, at 100,000 nodes for each position of the games."""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

import chess.engine
import chess.pgn

from measure import Run, program, whole


def annotate(torres: Path, games: list[chess.pgn.Game]) -> Run:
    """With an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "games.pgn"
        bare = (game.accept(chess.pgn.StringExporter(comments=False, variations=False)) for game in games)
        file.write_text("\n\n".join(bare))
        return whole([torres, "annotate", file, "--threads", "2", "--cache", Path(folder) / "cache"])


def stockfish_seconds(stockfish: Path, games: list[chess.pgn.Game]) -> float:
    with chess.engine.SimpleEngine.popen_uci(str(stockfish)) as engine:
        start = time.perf_counter()
        for game in games:
            for node in game.mainline():
                engine.analyse(node.parent.board(), chess.engine.Limit(nodes=100_000), game=game)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("stockfish", type=program)
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--times", type=int, help="also review the games this many times over, for the memory")
    args = parser.parse_args()
    with args.pgn.open(encoding="latin-1") as file:
        games = list(itertools.islice(iter(lambda: chess.pgn.read_game(file), None), args.games))
    ours, theirs = annotate(args.torres, games), stockfish_seconds(args.stockfish, games)
    print(f"Torres {ours.seconds:.1f} s in {ours.peak_mib:.0f} MiB, Stockfish {theirs:.1f} s")
    print(f"{ours.seconds / theirs:.0%} of Stockfish's time")
    if args.times:
        print(f"{args.times} times the games: {annotate(args.torres, games * args.times).peak_mib:.0f} MiB")


if __name__ == "__main__":
    main()
