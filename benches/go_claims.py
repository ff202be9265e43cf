"""Holds the sentences of `torres go explain` against sgfmill, a board of its own, and its own questions to KataGo.

With --captures it plays moves that lose stones to a ladder or a capture, and counts how many are explained as that.
"""

import argparse
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

from sgfmill import sgf, sgf_moves

from go_board import BLACK, PASS, ROW, WHITE, Board, each, name, parts, point, walk
from go_sentences import MOVE, SIDES, describes, holds_capture, holds_motif
from measure import program

Json = dict[str, Any]
# The mover's lead after a move, and how surely each point ends up the mover's.
Answer = tuple[float, dict[int, float]]
# In points: two searches of one position may differ by this much.
NOISE = 1.0


@dataclass(frozen=True)
class Turn:
    file: Path
    # The board before each move so far, this one's last.
    boards: list[Board]
    moves: list[int]


def turns(file: Path) -> list[Turn]:
    """Of a game that sgfmill reads and in which the sides move in turn."""
    try:
        setup, plays = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_bytes(file.read_bytes()))
    except ValueError:
        return []
    stones = [sum(1 << (ROW * r + c) for side, (r, c) in setup.list_occupied_points() if side == own) for own in "bw"]
    whole = sum(((1 << setup.side) - 1) << (ROW * row) for row in range(setup.side))
    boards, moves = [Board(whole, (stones[BLACK], stones[WHITE]), BLACK)], []
    for side, where in plays:
        moves.append(1 << (ROW * where[0] + where[1]) if where else PASS)
        after = boards[-1].play(moves[-1])
        if not after or "bw"[boards[-1].turn] != side:
            return []
        boards.append(after)
    return [Turn(file, boards[:count], moves[:count]) for count in range(1, len(moves) + 1)]


def ordinary_cases(game: list[Turn], rng: random.Random) -> Iterator[tuple[Turn, list[int], int]]:
    """The move that was played, or one near it."""
    turn = rng.choice(game)
    board = turn.boards[-1]
    nearby = [move for move in each(walk(turn.moves[-1], board.whole, 3)) if board.play(move)]
    yield turn, [rng.choice(nearby)] if nearby and rng.random() < 0.5 else [], 0


def capture_cases(game: list[Turn], rng: random.Random) -> Iterator[tuple[Turn, list[int], int]]:
    """The move that was played, against one that neglects the group it saved or runs in a ladder; and the prey."""
    cases = []
    for turn in game:
        board, played = turn.boards[-1], turn.moves[-1]
        saved = board.play(played)
        for chain in parts(board.short(board.turn, 2)):
            liberties = board.liberties(chain)
            if liberties.bit_count() == 1 and liberties != played and board.is_caught(chain):
                ran = board.play(liberties)
                if ran and ran.liberties(chain | liberties).bit_count() == 2:
                    cases.append((turn, [played, liberties], chain))
            elif chain.bit_count() > 1 and saved and not saved.attack(chain):
                far = [move for move in each(board.empty & ~walk(chain, board.whole, 8)) if board.play(move)]
                away = rng.choice(far or [PASS])
                neglected = board.play(away)
                if neglected and neglected.attack(chain):
                    cases.append((turn, [played, away], chain))
    yield from rng.sample(cases, min(1, len(cases)))


class Judge:
    """KataGo again, with scores for the side to move where Torres asks for Black's."""

    def __init__(self, engine: Path, network: Path, visits: int, folder: Path) -> None:
        settings = "numAnalysisThreads=1 numSearchThreads=1 numEigenThreadsPerModel=1 nnMaxBatchSize=1"
        settings += " nnCacheSizePowerOfTwo=-1"
        settings += " nnRandomize=false wideRootNoise=0 logToStderr=false reportAnalysisWinratesAs=SIDETOMOVE"
        (folder / "judge.cfg").write_text(settings.replace(" ", "\n"))
        command = [engine, "analysis", "-model", network, "-config", folder / "judge.cfg"]
        self.process = subprocess.Popen(list(map(str, command)), stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        self.visits = visits

    def ask(self, turn: Turn, report: Json, move: str) -> Answer:
        assert self.process.stdin and self.process.stdout
        start, played = turn.boards[0], [*map(name, turn.moves[:-1]), move]
        size = start.whole.bit_length() // ROW + 1
        query = {
            "id": "",
            "initialStones": [["BW"[side], name(at)] for side in (BLACK, WHITE) for at in each(start.stones[side])],
            "moves": [["BW"[board.turn], text] for board, text in zip(turn.boards, played, strict=True)],
            **{"rules": report["rules"], "komi": report["komi"], "boardXSize": size, "boardYSize": size},
            **{"maxVisits": self.visits, "includeOwnership": True},
        }
        self.process.stdin.write(json.dumps(query).encode() + b"\n")
        self.process.stdin.flush()
        reply = json.loads(self.process.stdout.readline())
        points = [1 << (ROW * row + column) for row in reversed(range(size)) for column in range(size)]
        best = min(reply["moveInfos"], key=lambda info: info["order"], default=reply["rootInfo"])
        return -best["scoreLead"], {at: -share for at, share in zip(points, reply["ownership"], strict=True)}


def holds_verdict(report: Json, mover: int, leads: dict[str, float]) -> bool:
    stated = {}
    for move, side, lead in re.findall(
        rf"after ({MOVE}) (?:(\w+) leads by (\d+\.\d)|the game is even)", report["verdict"]
    ):
        stated[move] = float(lead or 0) * (1 if SIDES.get(side) == mover else -1)
    best, other = report["best"]["move"], report["other"]["move"]
    gap = stated[best] - stated[other]
    opening = (
        f"{best} is {gap:.1f} points better than {other}:" if gap > 0.95 else f"{best} and {other} are about equal:"
    )
    return report["verdict"].startswith(opening) and all(abs(stated[move] - leads[move]) <= NOISE for move in leads)


def holds_fate(board: Board, text: str, stones: int, ownership: dict[str, dict[int, float]]) -> bool:
    found = re.fullmatch(rf"KataGo expects (\w+) to lose (.+) after ({MOVE}), and to keep them after ({MOVE})\.", text)
    if not found or stones & ~board.stones[SIDES[found[1]]] or not describes(found[2], stones):
        return False
    sign = 1 if SIDES[found[1]] == board.turn else -1
    dies, lives = ([sign * ownership[move][at] for at in each(stones)] for move in (found[3], found[4]))
    return max(dies) < 0 < min(lives)


def sentences(turn: Turn, report: Json, answers: dict[str, Answer]) -> Iterator[tuple[str, str, bool]]:
    """Each sentence's kind and text, and whether it is true."""
    board, lines = turn.boards[-1], [report[key]["line"] for key in ("best", "other")]
    is_same_game = report["played"] == name(turn.moves[-1]) and SIDES[report["player"]] == board.turn
    leads = {move: lead for move, (lead, _) in answers.items()}
    yield "verdict", f"{report['verdict']} {leads}", is_same_game and holds_verdict(report, board.turn, leads)
    for idea in report["ideas"]:
        text, stones = idea["text"], sum(map(point, idea["points"]))
        if idea["theme"] == "life_and_death":
            yield idea["theme"], text, holds_fate(board, text, stones, {move: a[1] for move, a in answers.items()})
        else:
            yield idea["theme"], text, holds_capture(board, text, stones, idea["line"])
    for motif in report["motifs"]:
        yield "motif", motif["text"], holds_motif(board, motif["text"], lines)


def capture_outcome(turn: Turn, report: Json, answers: dict[str, Answer], prey: int) -> str:
    bad = report["other"]["move"]
    losses = [idea for idea in report["ideas"] if idea["theme"] != "life_and_death" and idea["line"][0] == bad]
    if losses:
        return "named" if prey & sum(map(point, losses[0]["points"])) else "passed over for another"
    saved, left = (sum(ownership[at] for at in each(prey)) / prey.bit_count() for _, ownership in answers.values())
    if left > 0:
        return "that KataGo expects not to happen"
    runs = point(bad) & turn.boards[-1].liberties(prey)
    return "that KataGo expects after either move" if saved < 0 and not runs else "not named"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("katago", type=program)
    parser.add_argument("network", type=Path)
    parser.add_argument("games", type=Path, help="a folder of SGF files")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--visits", type=int, default=32)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--captures", action="store_true")
    arguments = parser.parse_args()
    rng, files = random.Random(arguments.seed), sorted(arguments.games.rglob("*.sgf"))
    games = filter(None, map(turns, rng.sample(files, len(files))))
    make = capture_cases if arguments.captures else ordinary_cases
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        judge = Judge(arguments.katago, arguments.network, arguments.visits, Path(folder))
        for turn, moves, prey in itertools.islice(
            (case for game in games for case in make(game, rng)), arguments.count
        ):
            question = [str(turn.file), "--move", str(len(turn.moves)), *map(name, moves)]
            command = [arguments.torres, "go", "explain", *question, "--json", "--visits", str(arguments.visits)]
            command += ["--engine", arguments.katago, "--network", arguments.network]
            report = json.loads(subprocess.check_output(command))
            tally["explanations"] += 1
            if not report["equal"]:
                tally["unequal"] += 1
                tally["with a reason"] += bool(report["ideas"] or report["motifs"])
            answers = {
                move: judge.ask(turn, report, move) for move in (report["best"]["move"], report["other"]["move"])
            }
            for kind, text, is_true in sentences(turn, report, answers):
                tally[f"{kind} sentences"] += 1
                if not is_true:
                    tally["false"] += 1
                    print("FALSE", *question, text, flush=True)
            if prey and not report["equal"] and report["other"]["move"] == name(moves[1]):
                outcome = capture_outcome(turn, report, answers, prey)
                tally[f"losses {outcome}"] += 1
                if outcome != "named":
                    print(outcome.upper(), *question, flush=True)
        judge.process.communicate()
    print(*(f"{count} {kind}" for kind, count in sorted(tally.items()) if kind != "false"), sep="\n")
    print(f"{tally['false']} false sentences")
    return 1 if tally["false"] or not tally["explanations"] else 0


if __name__ == "__main__":
    sys.exit(main())
