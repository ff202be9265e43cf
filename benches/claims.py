"""Holds the ideas of `torres explain` against python-chess, Syzygy and Gaviota files and, past them, Stockfish."""

import argparse
import itertools
import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.gaviota
import chess.pgn
import chess.syzygy

from claim_checks import Claims, Idea, attacks, common, defenders, endgames, passed
from measure import program

ENDINGS = ["KPk", "KPk", "KPkp", "KPkp", "KPPk", "KRk", "KRkp", "KQkp", "KQkr", "KRkb", "KRkn", "KBPk", "KBNk", "KNkp"]
# In centipawns: Stockfish decides a result only where it is sure.
WON, LEVEL = 300, 20


def table_cases(tables: chess.syzygy.Tablebase, rng: random.Random) -> Iterator[tuple[chess.Board, chess.Move]]:
    """A random position, with a move that costs the result if there is one."""
    while True:
        board, men = chess.Board(None), rng.choice(ENDINGS)
        board.set_piece_map(
            dict(zip(rng.sample(chess.SQUARES, len(men)), map(chess.Piece.from_symbol, men), strict=True))
        )
        board.turn = rng.choice(chess.COLORS)
        if board.is_valid() and board.legal_moves.count() > 1:
            results = {}
            for move in rng.sample(list(board.legal_moves), board.legal_moves.count()):
                board.push(move)
                results[move] = tables.probe_wdl(board)
                board.pop()
            if len(set(results.values())) > 1 or rng.random() < 0.1:
                yield board, max(results, key=results.__getitem__)


def game_cases(games: Path, rng: random.Random) -> Iterator[tuple[chess.Board, chess.Move]]:
    """Two positions of each game, each with a random move."""
    with games.open(encoding="latin-1") as file:
        while game := chess.pgn.read_game(file):
            nodes = list(game.mainline())[10:-1]
            for node in rng.sample(nodes, min(2, len(nodes))):
                yield node.board(), rng.choice(list(node.board().legal_moves))


def boards_of(start: chess.Board, line: str) -> list[chess.Board]:
    boards = [chess.Board(start.fen())]
    for word in line.split():
        if not word.endswith("."):
            boards.append(boards[-1].copy())
            boards[-1].push_san(word)
    return boards


def read(start: chess.Board, idea: dict[str, Any], answer: dict[str, Any]) -> Idea:
    boards = boards_of(start, idea["line"])
    whole = answer[idea["about"]]["line"]
    last = boards_of(start, whole)[-1] if whole.startswith(idea["line"]) else None
    player = start.turn == (idea["about"] == "best")
    return Idea(idea["theme"], idea["text"], player, boards[-1].move_stack, boards, idea["plies"] - 1, last)


class Reference:
    def __init__(self, syzygy: Path, gaviota: Path, engine: chess.engine.SimpleEngine) -> None:
        self.syzygy = chess.syzygy.open_tablebase(str(syzygy))
        self.gaviota = chess.gaviota.open_tablebase(str(gaviota))
        self.engine = engine

    def result(self, board: chess.Board, side: chess.Color) -> int | None:
        if (wdl := self.syzygy.get_wdl(board)) is not None:
            return int(wdl / 2) * (1 if board.turn == side else -1)
        score = self.engine.analyse(chess.Board(board.fen()), chess.engine.Limit(nodes=500_000))["score"]
        value = score.pov(side).score(mate_score=10_000)
        return 0 if abs(value) <= LEVEL else None if abs(value) < WON else value // abs(value)

    def claims(self, idea: Idea) -> Claims:
        yield from itertools.chain(common(idea), attacks(idea), defenders(idea), endgames(idea, self.result))
        if found := re.search(r"is mated in (\d+), .* take (\d+)", idea.text):
            plies = [self.gaviota.get_dtm(board) for board in (idea.after, passed(idea.after))]
            yield "mate distances", None if None in plies else plies == [-2 * int(found[1]), 2 * int(found[2]) - 1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("stockfish", type=program)
    for name in ("syzygy", "gaviota", "games"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--ideas", type=int, default=5000, help="half from table positions, and half from games")
    parser.add_argument("--nodes", default="20000", help="of Torres's searches")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    themes: Counter[str] = Counter()
    verdicts: Counter[bool | None] = Counter()
    with chess.engine.SimpleEngine.popen_uci(str(args.stockfish)) as engine:
        reference = Reference(args.syzygy, args.gaviota, engine)
        sources = [(table_cases(reference.syzygy, rng), args.ideas // 2), (game_cases(args.games, rng), args.ideas)]
        for cases, wanted in sources:
            for board, move in cases:
                if themes.total() >= wanted:
                    break
                command = [args.torres, "explain", board.fen(), move.uci(), "--json", "--nodes", args.nodes]
                answer = json.loads(subprocess.check_output(command))
                for told in answer["ideas"]:
                    themes[told["theme"]] += 1
                    for claim, holds in reference.claims(read(board, told, answer)):
                        verdicts[holds] += 1
                        if holds is False:
                            print(f"false ({claim}): {board.fen()} {move}: {told['text']} [{told['line']}]")
    print(f"{themes.total()} ideas: {dict(themes.most_common())}")
    print(f"claims: {verdicts[True]} true, {verdicts[False]} false, {verdicts[None]} undecided")
    return int(verdicts[False] > 0)


if __name__ == "__main__":
    sys.exit(main())
