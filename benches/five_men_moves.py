"""Five men over UCI: how often a first move is proven, and whether a move ever gives a result away."""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import torres

from measure import program

PROVEN_CENTIPAWNS = 19_000


def course_boards(course: Path) -> list[chess.Board]:
    boards = [chess.Board(" ".join(line.split()[:4])) for line in course.read_text().splitlines()]
    return [board for board in boards if len(board.piece_map()) == 5 and not board.castling_rights]


def first_moves(args: argparse.Namespace, tables: torres.Tablebase) -> Counter[str]:
    """Each win gets a new engine with one thread, an empty cache and a minute on the clock."""
    wins = [board for board in course_boards(args.course) if tables.probe_wdl(board) == 2]
    tally: Counter[str] = Counter()
    for board in random.Random(args.seed).sample(wins, min(args.count, len(wins))):
        with tempfile.TemporaryDirectory() as cache, chess.engine.SimpleEngine.popen_uci(str(args.torres)) as engine:
            engine.configure({"CachePath": cache})
            limit = chess.engine.Limit(white_clock=60, black_clock=60)
            info = engine.play(board, limit, info=chess.engine.INFO_ALL).info
            engine.quit()
        is_proven = info["score"].relative.score(mate_score=10**6) >= PROVEN_CENTIPAWNS
        tally["proven" if is_proven else "not proven"] += 1
        if not is_proven:
            print(board.fen(), f"{info['time']:.0f} s")
    return tally


def with_repetitions(board: chess.Board, tables: torres.Tablebase, rng: random.Random) -> chess.Board:
    """Sets a late clock that a win still fits, and then has both sides play best moves and take them back."""
    board = board.copy()
    board.halfmove_clock = max(0, 100 - abs(tables.probe_dtz(board)) - rng.randrange(8, 30))
    for _ in range(rng.randint(1, 3)):
        trial = board.copy()
        for ply in range(6):
            if ply < 2:
                quiet = [move for move in trial.legal_moves if not trial.is_zeroing(move)]
                move = max(quiet, key=lambda move: worth(trial, move, tables), default=chess.Move.null())
            else:
                move = chess.Move(trial.move_stack[-2].to_square, trial.move_stack[-2].from_square)
            if not trial.is_legal(move) or trial.is_zeroing(move):
                break
            trial.push(move)
            if ply >= 3 and not is_over(trial):
                board = trial.copy()
                if rng.random() < 0.5:
                    break
    return board


def worth(board: chess.Board, move: chess.Move, tables: torres.Tablebase) -> tuple[int, int]:
    board.push(move)
    result, plies = tables.probe_wdl(board), tables.probe_dtz(board)
    board.pop()
    return -result, plies


def is_over(board: chess.Board) -> bool:
    return board.is_game_over() or board.is_repetition(3) or board.halfmove_clock >= 100


def repetitions(args: argparse.Namespace, tables: torres.Tablebase) -> Counter[str]:
    """Torres plays both sides at 10 s + 0.1 s, so a game that ends otherwise than proven shows a fault of one."""
    rng = random.Random(args.seed)
    boards = [board for board in course_boards(args.course) if abs(tables.probe_wdl(board)) == 2]
    groups = [[board for board in boards if bool(board.pawns) == has_pawns] for has_pawns in (False, True)]
    tally: Counter[str] = Counter()
    with chess.engine.SimpleEngine.popen_uci(str(args.torres)) as engine:
        engine.configure({"CachePath": str(args.filled), "CacheSize": 0, "BackgroundSolving": False})
        for game in range(args.count):
            board = with_repetitions(rng.choice(groups[game % 2]), tables, rng)
            least, most = tables.probe_bounds(board)
            side = board.turn
            limit = chess.engine.Limit(white_clock=10, black_clock=10, white_inc=0.1, black_inc=0.1)
            while not is_over(board) and board.halfmove_clock > 0:
                board.push(engine.play(board, limit, game=game).move or chess.Move.null())
            is_drawn = is_over(board) and not board.is_checkmate()
            result = 0 if is_drawn else 2 * int(tables.probe_wdl(board) / 2) * (1 if board.turn == side else -1)
            if least <= result <= most:
                tally[f"kept a {'draw' if result == 0 else 'win'}" if least == most else "within open bounds"] += 1
            else:
                tally["given away"] += 1
                print(board.root().fen(), *board.move_stack)
    return tally


def main() -> None:
    parts = {"first-moves": first_moves, "repetitions": repetitions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("torres", type=program)
    parser.add_argument("course", type=Path, help="an EPD file")
    parser.add_argument("filled", type=lambda name: Path(name).absolute(), help="filled by `solve all5 --no-mate`")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with torres.open_tablebase(cache=args.filled, cache_size=0) as tables:
        print(dict(parts[args.part](args, tables)))


if __name__ == "__main__":
    main()
