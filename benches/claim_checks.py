"""What each sentence of an idea claims, tested with python-chess. It shares no code with Torres."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import chess

POINTS = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 0}
NUMBERS = {"two": 2, "three": 3}
RESULTS = {"lose": -1, "only draw": 0, "win": 1}
ENDING_THEMES = ("mate", "backRankMate", "smotheredMate", "stalemate")
SQUARE = re.compile(r"\b[a-h][1-8]\b")

# A claim's name, and whether it holds. `None` stands for one that the reference cannot decide.
Claims = Iterator[tuple[str, bool | None]]
# 1, 0 or -1 for the given side.
Result = Callable[[chess.Board, chess.Color], int | None]


@dataclass(frozen=True)
class Idea:
    theme: str
    text: str
    player: chess.Color
    moves: list[chess.Move]
    boards: list[chess.Board]
    ply: int
    # The end of the move's whole line, if the idea lies in that line.
    last: chess.Board | None

    @property
    def before(self) -> chess.Board:
        return self.boards[self.ply]

    @property
    def after(self) -> chess.Board:
        return self.boards[self.ply + 1]

    @property
    def to(self) -> chess.Square:
        """In castling, the rook's square."""
        move = self.moves[self.ply]
        if self.before.is_castling(move):
            return (self.after.pieces(chess.ROOK, self.player) - self.before.pieces(chess.ROOK, self.player)).pop()
        return move.to_square

    def king(self, side: chess.Color) -> chess.Square:
        return self.after.pieces(chess.KING, side).pop()

    def named(self, pattern: str) -> list[chess.Square]:
        """The squares in what the pattern's groups match. A bare "the king" is the opponent's."""
        found = re.search(pattern, self.text)
        words = " ".join(found.groups()) if found else ""
        words = re.sub(r"the king(?! on)", chess.square_name(self.king(not self.player)), words)
        return [chess.parse_square(name) for name in SQUARE.findall(words)]


def lead(board: chess.Board, side: chess.Color) -> int:
    men = board.piece_map().values()
    return sum(POINTS[chess.piece_name(man.piece_type)] * (1 if man.color == side else -1) for man in men)


def played(board: chess.Board, move: chess.Move) -> chess.Board:
    board = board.copy(stack=False)
    board.push(move)
    return board


def passed(board: chess.Board) -> chess.Board:
    return played(board, chess.Move.null())


def lead_after_exchange(board: chess.Board, square: chess.Square, side: chess.Color) -> int:
    captures = [move for move in board.legal_moves if move.to_square == square and board.is_capture(move)]
    leads = [lead(board, side), *(lead_after_exchange(played(board, move), square, side) for move in captures)]
    return max(leads) if board.turn == side else min(leads)


def lead_after_captures(board: chess.Board, floor: int = -100, ceiling: int = 100) -> int:
    """For the side to move, by an alpha-beta search of all captures."""
    best = lead(board, board.turn)
    for move in sorted(board.generate_legal_captures(), key=lambda move: -(board.piece_type_at(move.to_square) or 1)):
        if best >= ceiling:
            break
        best = max(best, -lead_after_captures(played(board, move), -ceiling, -max(floor, best)))
    return best


def is_lined_up(board: chess.Board, front: chess.Square, back: chess.Square, side: chess.Color) -> bool:
    """Whether one of the side's men attacks `front`, and would attack `back` without it."""
    bare = board.copy(stack=False)
    bare.remove_piece_at(front)
    return bool(board.attackers(side, front) & bare.attackers(side, back) - board.attackers(side, back))


def worth(words: str) -> int:
    men = re.findall(r"(\w+) (pawn|knight|bishop|rook|queen)", words)
    return sum(POINTS[man] * (int(count) if count.isdigit() else NUMBERS.get(count, 1)) for count, man in men)


def claimed_gain(idea: Idea) -> int | None:
    """The least points that the sentence says are won."""
    men = r"(?:(?:the|a|two|three|\d) (?:pawn|knight|bishop|rook|queen)s?(?:, | and )?)+"
    if found := re.search(rf"\bwins ({men})(?: for ({men}))?", idea.text):
        return worth(found[1]) - worth(found[2] or "")
    if found := re.search(r"\bwins (the exchange|material)", idea.text):
        return 2 if found[1] == "the exchange" else 1
    if found := re.search(r"takes the unguarded (\w+)", idea.text):
        return POINTS[found[1]]
    return 1 if re.search(r"hangs the|takes the hanging", idea.text) else None


def common(idea: Idea) -> Claims:
    for role, name in re.findall(r"the (pawn|knight|bishop|rook|queen|king) on ([a-h][1-8])", idea.text):
        roles = [board.piece_type_at(chess.parse_square(name)) for board in idea.boards]
        yield "the man is there", chess.PIECE_NAMES.index(role) in roles
    start, end = idea.boards[0], idea.boards[-1]
    if ", and mates with" in idea.text or "which is mate" in idea.text or idea.theme in ENDING_THEMES:
        is_ended = end.is_stalemate() or passed(end).is_stalemate()
        yield "the game ends", is_ended if idea.theme == "stalemate" else end.is_checkmate()
    gain = claimed_gain(idea)
    if gain is not None:
        if " wins material" not in idea.text:
            yield "the line wins that much", gain > 0 and lead(end, idea.player) - lead(start, idea.player) >= gain - 1
        last = idea.last or end
        kept = lead_after_captures(last) * (1 if last.turn == idea.player else -1) - lead(start, idea.player)
        # Where a piece is won, a pawn may go back.
        yield "the gain lasts to the end of the line", last.is_checkmate() or kept >= gain - (gain >= 3)
    if found := re.search(r"gets a new (\w+)", idea.text):
        yield "a pawn promotes", any(move.promotion == chess.PIECE_NAMES.index(found[1]) for move in idea.moves)


def attacks(idea: Idea) -> Claims:
    after, us = idea.after, idea.player
    if forked := idea.named(r"forks (.*?)(?:, and (?:wins|mates|gets)|\.$)"):
        yield "forks", len(forked) > 1 and all(square in after.attacks(idea.to) for square in forked)
    if men := idea.named(r"hits (.*) at once"):
        yield "double attack", len(men) > 1 and all(after.is_attacked_by(us, square) for square in men)
    man = r"(the king|the \w+ on \w\d)"
    for pattern in (rf"(?:skewers|pins) {man} to {man}", rf"{man}(?:,| cannot .*) (?:which|as it) is pinned to {man}"):
        if pair := idea.named(pattern):
            yield "lined up", is_lined_up(after, pair[0], pair[1], us)
    if checkers := idea.named(r"double check with (.*?), (?:which|so)"):
        yield "double check", len(checkers) == 2 and set(checkers) == set(after.checkers())
    if idea.theme == "discoveredAttack":
        target, *_ = [*idea.named(r"discovered attack on (the \w+ on \w\d)"), idea.king(not us)]
        uncovered = after.attackers(us, target) - idea.before.attackers(us, target) - chess.SquareSet([idea.to])
        yield "discovered", bool(uncovered)
    if found := re.search(r"threatens mate by (\S+#)", idea.text):
        yield "threatens mate", played(passed(after), passed(after).parse_san(found[1])).is_checkmate()
    if idea.theme in ("backRankMate", "smotheredMate"):
        king = idea.king(not us)
        wall = after.attacks(king) - (chess.BB_BACKRANKS if idea.theme == "backRankMate" else 0)
        yield "shut in", all(after.color_at(square) == (not us) for square in wall)


def defenders(idea: Idea) -> Claims:
    before, after, us = idea.before, idea.after, idea.player
    man = r"(the king|the \w+ on \w\d)"
    if re.search(r"hangs the|the hanging", idea.text) or "takes the unguarded" in idea.text:
        is_free = not any(move.to_square == idea.to for move in after.legal_moves)
        yield "hangs", before.is_capture(idea.moves[idea.ply]) and is_free
    if found := re.search(r"has (\d+) attackers? and (\d+) guard", idea.text):
        counts = [len(before.attackers(side, idea.to)) for side in (us, not us)]
        yield "outnumbered", counts == [int(found[1]), int(found[2])]
    if pair := idea.named(rf"(?:deflects|overloads) {man}.* guard(?:ing)? ([^(]*)\("):
        guard, post = pair
        covered = after.attacks(guard) & chess.SquareSet([post, idea.moves[idea.ply + 2].from_square])
        is_lured = idea.moves[idea.ply + 1].from_square == guard and idea.moves[idea.ply + 2].to_square == post
        yield "deflected", bool(covered) and is_lured
    if pair := idea.named(rf"takes {man}, the defender of (.*?\w\d)"):
        yield "was the defender", pair[0] == idea.to and pair[1] in before.attacks(pair[0])
    if bait := idea.named(r"lures the \w+ to (\w\d)"):
        yield (
            "lured",
            idea.moves[idea.ply + 1].to_square == bait[0] and idea.boards[idea.ply + 3].is_attacked_by(us, bait[0]),
        )
    if trapped := idea.named(rf"traps {man}"):
        escapes = [move for move in after.legal_moves if move.from_square == trapped[0]]
        leads = [lead_after_exchange(played(after, move), move.to_square, us) for move in escapes]
        yield "trapped", after.is_attacked_by(us, trapped[0]) and all(then > lead(after, us) for then in leads)


def endgames(idea: Idea, result: Result) -> Claims:
    after, us = idea.after, idea.player
    ours, theirs = idea.king(us), idea.king(not us)

    def gives(board: chess.Board, wanted: int) -> bool | None:
        found = result(board, us)
        return None if found is None else found == wanted

    if found := re.search(r"to move there, \w+ would (lose|only draw)", idea.text):
        yield "worse with the move", gives(passed(after), RESULTS[found[1]])
        is_alike = gives(after, RESULTS[found[1]])
        yield "better without it", None if is_alike is None else not is_alike
    if "the opposition" in idea.text or idea.theme == "opposition":
        yield "opposed", len(chess.SquareSet.between(ours, theirs)) % 2 == 1
    if re.search(r"\bdraws\b|holds the draw|fortress|two aims|safe corner|short side", idea.text):
        yield "draws", gives(after, 0)
    if found := re.search(r"; (\S+) would (lose|only draw)", idea.text):
        yield "the other move fails", gives(played(idea.before, idea.before.parse_san(found[1])), RESULTS[found[2]])
    if found := re.search(r"a queen would (lose|only draw)", idea.text):
        queening = chess.Move(idea.moves[idea.ply].from_square, idea.to, chess.QUEEN)
        yield "a queen fails", gives(played(idea.before, queening), RESULTS[found[1]])
    if idea.theme == "keySquares":
        yield from (("wins with either to move", gives(end, 1)) for end in (idea.boards[-1], passed(idea.boards[-1])))
    if idea.theme in ("breakthrough", "bridge", "outsidePassedPawn", "triangulation"):
        yield "wins", gives(after, 1)
    if idea.theme == "triangulation":
        end = idea.boards[-1]
        yield "loses a move", end.board_fen() == idea.before.board_fen() and end.turn != idea.before.turn
    if idea.theme == "perpetualCheck":
        yield "always check", all(board.is_check() for board in idea.boards[idea.ply + 1 :: 2])
        yield "repeats", idea.boards[-1].epd() in [board.epd() for board in idea.boards[:-1]]
    if idea.theme == "squareOfThePawn":
        *_, pawn, goal = [idea.to, *idea.named(r"square of the pawn(.*?)(?:;|\.$)")]
        steps = min(5, chess.square_distance(pawn, goal))
        is_inside = "steps into" in idea.text
        distance = chess.square_distance(ours, goal) if is_inside else chess.square_distance(theirs, goal) - 1
        yield "the square", (distance <= steps) == is_inside
    if pair := idea.named(r"the one on (\w\d) can never attack (\w\d)"):
        yield "wrong colour", len(chess.SquareSet(pair) & chess.BB_LIGHT_SQUARES) == 1
    if idea.theme == "rooksPawn":
        moved = after.transform(chess.shift_right if after.pawns & chess.BB_FILE_A else chess.shift_left)
        yield "lost a file further in", gives(moved, -1)
    if barred := idea.named(r"away from (.*);"):
        yield "barred", all(square in after.attacks(ours) & after.attacks(theirs) for square in barred)
    if idea.theme == "cuttingOff":
        line = chess.square_file if "-file" in idea.text else chess.square_rank
        sides = {line(board.pieces(chess.KING, not us).pop()) - line(idea.to) for board in idea.boards[idea.ply + 1 :]}
        yield "stays cut off", min(sides) * max(sides) > 0
