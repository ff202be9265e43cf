"""Plays Torres against Stockfish from five-man positions in fastchess, and holds each result against the table's."""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import chess.pgn

from measure import program


def table_result(torres: Path, fen: str, cache: Path) -> int:
    """1, 0 or -1 for the side to move."""
    command: list[str | Path] = [torres, "probe", fen, "--no-mate", "--json", "--cache", cache, "--cache-size", "0"]
    return ["loss", "draw", "win"].index(json.loads(subprocess.check_output(command))["moves"][0]["result"]) - 1


def play(args: argparse.Namespace, folder: Path) -> str:
    fens = [" ".join(line.split()[:4]) for line in args.course.read_text().splitlines()]
    fens = [fen for fen in fens if sum(letter.isalpha() for letter in fen.split()[0]) == 5]
    (folder / "book.epd").write_text("\n".join(random.Random(1).sample(fens, args.games // 2)))
    cache = [f"option.CachePath={args.filled}", "option.CacheSize=0"]
    if args.empty:
        cache = [f"option.CachePath={folder / 'cache'}"]
    command = [args.fastchess, "-rounds", str(args.games // 2), "-repeat", "-concurrency", str(args.concurrency)]
    command += ["-engine", "name=Torres", f"cmd={args.torres}", f"tc={args.clock}", *cache]
    # With a margin, so that no game is cut short by the opponent's flag.
    command += ["-engine", "name=Stockfish", f"cmd={args.stockfish}", f"tc={args.stockfish_clock}", "timemargin=2000"]
    command += [
        "-openings",
        "file=book.epd",
        "format=epd",
        "-pgnout",
        "file=games.pgn",
        "-recover",
        "-force-concurrency",
    ]
    return subprocess.check_output(command, cwd=folder, stderr=subprocess.STDOUT, text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("stockfish", type=program)
    parser.add_argument("fastchess", type=program)
    parser.add_argument("course", type=Path, help="an EPD file; its five-man positions are played from both sides")
    parser.add_argument("filled", type=lambda name: Path(name).absolute(), help="filled by `solve all5 --no-mate`")
    parser.add_argument("--empty", action="store_true", help="play from an empty cache, and only judge by the other")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--concurrency", type=int, default=2)
    parser.add_argument("--clock", default="10+0.1")
    parser.add_argument("--stockfish-clock", default="10+0.1")
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name:
        log = play(args, Path(name))
        with (Path(name) / "games.pgn").open() as games:
            while game := chess.pgn.read_game(games):
                is_white = game.headers["White"] == "Torres"
                result = {"1-0": 1, "0-1": -1}.get(game.headers["Result"], 0) * (1 if is_white else -1)
                due = table_result(args.torres, game.board().fen(), args.filled)
                due *= 1 if game.board().turn == is_white else -1
                tally[["as the table says", "better", "worse"][(result > due) - (result < due)]] += 1
                if game.headers.get("Termination", "normal") != "normal":
                    tally[f"{game.headers['Termination']} by {'Stockfish' if result > 0 else 'Torres'}"] += 1
    warnings = re.findall(r"^Warning.*Torres.*", log, re.MULTILINE)
    print(dict(tally), f"{len(warnings)} warnings about Torres", *warnings[:10], sep="\n")


if __name__ == "__main__":
    main()
