"""Plays Torres against another engine in fastchess, with both colours from each opening, and prints the score."""

import argparse
import random
import re
import subprocess
import tempfile
from pathlib import Path

import chess
import chess.pgn

from measure import program

OPENING_PLIES = 10


def openings(book: Path | None, count: int, rng: random.Random) -> list[str]:
    """From a PGN file its games' tenth plies, from an EPD file what has six men or more, and from none Chess960."""
    fens = set()
    if book is None:
        fens = {chess.Board.from_chess960_pos(number).epd(shredder=True) for number in range(960)}
    elif book.suffix == ".pgn":
        with book.open(encoding="latin-1") as games:
            while len(fens) < count + 200 and (game := chess.pgn.read_game(games)):
                nodes = list(game.mainline())
                if len(nodes) >= OPENING_PLIES:
                    fens.add(nodes[OPENING_PLIES - 1].board().epd())
    else:
        boards = (chess.Board.from_epd(line)[0] for line in book.read_text().splitlines())
        fens = {board.epd() for board in boards if len(board.piece_map()) >= 6 and not board.is_game_over()}
    return rng.sample(sorted(fens), min(count, len(fens)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("opponent", type=program)
    parser.add_argument("fastchess", type=program)
    parser.add_argument("book", type=Path, nargs="?", help="a PGN or EPD file (default: play Chess960)")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--clock", default="10+0.1")
    parser.add_argument("--ours", default="", help="more settings for fastchess, such as option.Threads=2")
    parser.add_argument("--theirs", default="", help="the same for the opponent; tc=1+0.01 gives time odds")
    parser.add_argument("--concurrency", type=int, default=2)
    parser.add_argument("--adjudicate", action="store_true", help="end a game once both engines agree on it")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    command = [args.fastchess, "-rounds", str(args.games // 2), "-repeat", "-concurrency", str(args.concurrency)]
    for name, engine, settings in (("Torres", args.torres, args.ours), ("Opponent", args.opponent, args.theirs)):
        # In fastchess a clock resets any time margin given before it.
        clock = [] if "tc=" in settings else [f"tc={args.clock}"]
        command += ["-engine", f"name={name}", f"cmd={engine}", *clock, *settings.split()]
    command += ["-openings", "file=book.epd", "format=epd", "-recover", "-force-concurrency"]
    command += [] if args.book else ["-variant", "fischerandom"]
    if args.adjudicate:
        command += ["-resign", "movecount=3", "score=700", "twosided=true"]
        command += ["-draw", "movenumber=35", "movecount=8", "score=15"]
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "book.epd").write_text(
            "\n".join(openings(args.book, args.games // 2, random.Random(args.seed)))
        )
        with (Path(folder) / "log").open("w") as output:
            subprocess.run(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        log = (Path(folder) / "log").read_text()
    results = re.findall(r"^(?:Elo|Games): .*", log, re.MULTILINE)[-2:]
    warnings = re.findall(r"^Warning.*Torres.*", log, re.MULTILINE)
    forfeits = re.findall(r"^Finished game.*\{.*(?:on time|illegal|disconnect|stall).*", log, re.MULTILINE)
    print(*results or [log], f"{len(warnings)} warnings about Torres, {len(forfeits)} forfeits", sep="\n")
    print(*warnings[:10], *forfeits[:10], sep="\n")


if __name__ == "__main__":
    main()
