"""Plays Torres against Stockfish in Cute Chess, and counts forfeits, warnings and slow mates."""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement
from pathlib import Path

import chess
import chess.pgn

from measure import program


@dataclass(frozen=True)
class Match:
    games: int
    clock: str
    book: str = ""  # arguments for `torres suite --write`
    each: str = ""
    torres: str = ""
    stockfish: str = ""


FOUR_MEN = " ".join(f"K{a}{b}vK K{a}vK{b}" for a, b in combinations_with_replacement("QRBNP", 2))
MATCHES = {
    "krk": Match(100, "2+0.02", book="KRK --count 50", each="ponder"),
    "opening": Match(20, "4+0.04", each="ponder", torres="option.Variety=true option.Explain=true"),
    "bullet": Match(200, "1+0.01", book=f"{FOUR_MEN} --result any --count 200", torres="option.CachePath=off"),
    "strength": Match(
        40, "5+0.05", torres="option.Variety=true", stockfish="option.UCI_LimitStrength=true option.UCI_Elo=2000"
    ),
}


def play(match: Match, args: argparse.Namespace, folder: Path) -> str:
    command = [args.cutechess, "-games", str(match.games), "-recover", "-pgnout", folder / "games.pgn"]
    command += ["-engine", "name=Torres", f"cmd={args.torres}", *match.torres.split()]
    command += ["-engine", "name=Stockfish", f"cmd={args.stockfish}", *match.stockfish.split()]
    command += ["-each", "proto=uci", f"tc={match.clock}", *match.each.split()]
    if match.book:
        book = subprocess.check_output([args.torres, "suite", "--write", *match.book.split()])
        (folder / "book.epd").write_bytes(book)
        command += ["-openings", f"file={folder / 'book.epd'}", "format=epd"]
        # With half as many positions as games, each is played with both colours.
        command += ["-repeat"] * (book.count(b"\n") < match.games)
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)


def judge(game: chess.pgn.Game, distances: dict[str, int]) -> list[str]:
    torres = game.headers["White"] == "Torres"
    result = {"1/2-1/2": "draws", "1-0" if torres else "0-1": "wins"}.get(game.headers["Result"], "losses")
    facts = [result]
    if game.headers.get("Termination"):
        facts.append(f"{game.headers['Termination']} by {'Stockfish' if result == 'wins' else 'Torres'}")
    distance = distances.get(game.board().epd())
    if distance and game.board().turn == torres:
        in_time = result == "wins" and len(list(game.mainline_moves())) < 2 * distance
        facts.append("mates within the table's distance" if in_time else "won starts not mated within that distance")
    return facts


def report(name: str, args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as path:
        folder = Path(path)
        log = play(MATCHES[name], args, folder)
        book = (folder / "book.epd").read_text().splitlines() if MATCHES[name].book else []
        entries = map(chess.Board.from_epd, book)
        distances = {board.epd(): int(str(operations["dm"])) for board, operations in entries if "dm" in operations}
        tally: Counter[str] = Counter()
        with (folder / "games.pgn").open() as games:
            while game := chess.pgn.read_game(games):
                tally.update(judge(game, distances))
    warnings = re.findall(r"^Warning: .*Torres.*", log, re.MULTILINE)
    facts = ", ".join(f"{count} {fact}" for fact, count in sorted(tally.items()))
    print(f"{name}: {facts}, {len(warnings)} warnings about Torres", *warnings[:10], sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("stockfish", type=program)
    parser.add_argument("cutechess", type=program, help="cutechess-cli")
    parser.add_argument("--match", action="append", choices=MATCHES, help="play only this one; may be repeated")
    args = parser.parse_args()
    for name in args.match or MATCHES:
        report(name, args)


if __name__ == "__main__":
    main()
