"""Reads each sentence of a Go explanation as a person would, and holds it against the board."""

import re
from collections.abc import Callable

from go_board import BLACK, WHITE, Board, each, name, place, point, walk

SIDES = {"Black": BLACK, "White": WHITE, "B": BLACK, "W": WHITE}
POINT = r"[A-T]\d+"
MOVE = rf"(?:{POINT}|pass)"
LINE = rf"[BW] {MOVE}(?:, [BW] {MOVE})*"

# What a side "has" so many of.
THINGS: dict[str, Callable[[Board, int], int]] = {
    "stone in atari": lambda board, side: board.short(side, 1),
    "stone with at most two liberties": lambda board, side: board.short(side, 2),
    "stone in atari or open to a ladder": lambda board, side: board.capturable(side, 0),
    "stone in danger of capture": lambda board, side: board.endangered[side],
    "stone in no immediate danger": lambda board, side: board.stones[side] ^ board.endangered[side],
    "stone as good as captured": lambda board, side: board.stones[side] & board.lost,
    "stone short of room": lambda board, side: board.enclosed(side, 5),
    "stone with hardly any eye space": lambda board, side: board.cramped(side, 2),
    "stone with some eye space": lambda board, side: board.stones[side] ^ board.cramped(side, 2),
    "stone short of eye space": lambda board, side: board.cramped(side, 5),
    "stone with a narrow base": lambda board, side: board.cramped(side, 11),
    "stone in grave trouble": lambda board, side: board.dying(side, 6),
    "stone in deep trouble": lambda board, side: board.dying(side, 10),
    "stone in trouble": lambda board, side: board.dying(side, 14),
    "stone under pressure": lambda board, side: board.dying(side, 20),
    "stone isolated or lost": lambda board, side: board.small(side, 1),
    "stone scattered or lost": lambda board, side: board.small(side, 3),
    "stone loose or in danger": lambda board, side: board.endangered[side] | board.small(side, 2),
    "stone in a weak state": lambda board, side: board.endangered[side] | board.small(side, 1) | board.cramped(side, 2),
    "stone in groups of eight or more": lambda board, side: board.stones[side] ^ board.small(side, 7),
    "stone with two eyes": lambda board, side: board.alive(side),
    "point of influence": lambda board, side: board.influence(side),
    "point of sketched territory": lambda board, side: board.territory(side),
    "point of enclosed eye space": lambda board, side: board.eyes(side),
    "cutting point": lambda board, side: board.links_and_cuts(side)[1],
}


def things(board: Board, side: int, words: str) -> int:
    if words.startswith("stone not "):
        return board.stones[side] ^ THINGS[words.replace(" not ", " ")](board, side)
    return THINGS[words](board, side)


def follow(board: Board, line: str) -> Board | None:
    """`None` if a move is illegal or out of turn."""
    for side, move in re.findall(rf"([BW]) ({MOVE})", line):
        after = board.play(point(move))
        if not after or SIDES[side] != board.turn:
            return None
        board = after
    return board


def describes(words: str, points: int) -> bool:
    """Whether the words are a list of just these points, or their count and their corners."""
    named = [point(word) for word in re.findall(POINT, words)]
    if "between" in words:
        rows, columns = zip(*map(place, each(points)), strict=True)
        count = re.match(r"the (\d+) stones", words)
        corners = [(min(rows), min(columns)), (max(rows), max(columns))]
        return list(map(place, named)) == corners and (not count or int(count[1]) == points.bit_count())
    more = re.search(r"(\d+) more", words)
    count_named = len(set(named)) + (int(more[1]) if more else 0)
    return all(single & points for single in named) and count_named == points.bit_count()


def holds_count(board: Board, clause: str) -> bool:
    """`Black has 3 stones in atari within 4 steps of D4, to White's 1: C3, C4 and D3`"""
    found = re.fullmatch(
        rf"(\w+) has (no more|no|at least as many|fewer than \d+|\d+) (.+?)"
        rf"(?: within (\d) steps of ({POINT}(?: or {POINT})?))?"
        r"(?:(?:, to| than| as) (Black|White)(?:'s (\d+))?)?(?:: (.+)|, the largest part (.+))?",
        clause,
    )
    if not found:
        return False
    side, count, thing, steps, centres, rival, rival_count, listed, largest = found.groups()
    thing = re.sub(r"\b(stone|point)s\b", r"\1", thing, count=1)
    near = walk(sum(set(map(point, centres.split(" or ")))), board.whole, int(steps)) if steps else board.whole
    points = things(board, SIDES[side], thing) & near
    size, rival_size = points.bit_count(), (things(board, SIDES[rival], thing) & near).bit_count() if rival else 0
    if count in ("no more", "at least as many"):
        return size <= rival_size if count == "no more" else size >= rival_size
    if largest:
        pieces = [walk(single, points) for single in each(points)]
        points = sum({piece for piece in pieces if piece.bit_count() == max(map(int.bit_count, pieces))})
    return (
        (size < int(count.split()[-1]) if "fewer" in count else size == int(count.replace("no", "0")))
        and rival_size == int(rival_count or 0)
        and (not (listed or largest) or describes(listed or largest, points))
    )


def holds_tally(board: Board, clause: str) -> bool:
    """`Black is ahead in captures, 5 to 3, if stones in atari count as taken`"""
    found = re.fullmatch(
        r"(\w+) is (?:(ahead|not behind) in captures|at most (\d+) captures? behind), (\d+) to (\d+)"
        r"(?:, if stones (.+) count as taken)?",
        clause,
    )
    if not found:
        return False
    side, standing, deficit, *stated, counted = found.groups()
    ours, theirs = (
        board.prisoners[taker] + (THINGS[f"stone {counted}"](board, 1 - taker).bit_count() if counted else 0)
        for taker in (SIDES[side], 1 - SIDES[side])
    )
    least = 1 if standing == "ahead" else -int(deficit or 0)
    return [ours, theirs] == list(map(int, stated)) and ours - theirs >= least


def holds_motif(start: Board, text: str, lines: list[list[str]]) -> bool:
    found = re.fullmatch(rf"after ({LINE}), (.+)\.", text)
    board = follow(start, found[1]) if found else None
    if not found or not board:
        return False
    moves = re.findall(rf"[BW] ({MOVE})", found[1])
    if not any(line[: len(moves)] == moves for line in lines):
        return False
    return all((holds_tally if " is " in clause else holds_count)(board, clause) for clause in found[2].split("; "))


def holds_capture(start: Board, text: str, stones: int, line: list[str]) -> bool:
    """The stones are the one chain that the words name, no defence saves it, and the quoted moves capture it."""
    found = re.fullmatch(
        rf"({MOVE}) (leaves|lets \w+ capture|loses|captures|catches) (the .+?)"
        r"( in atari| to a ladder| no escape| in a ladder)?(?:: (.+))?\.",
        text,
    )
    reached = start.play(point(line[0]))
    if not found or not reached or found[1] != line[0] or not describes(found[3], stones):
        return False
    verb, fate, quoted = found[2], found[4], found[5] or ""
    is_won = verb in ("captures", "catches") or fate == " no escape"
    owner = 1 - start.turn if is_won else start.turn
    boards = [start]
    for move in line:
        after = boards[-1].play(point(move))
        if not after:
            return False
        boards.append(after)
    if stones not in boards[0 if is_won else 1].chains(owner, stones) or stones & boards[-1].stones[owner]:
        return False
    if verb == "captures":
        return len(line) == 1
    if fate == " in atari":
        return quoted == f"{['Black', 'White'][reached.turn]} captures at {name(reached.liberties(stones))}"
    shown, _, end = quoted.partition(", and so on to the capture at ")
    chase, moves = line if is_won else line[1:], re.findall(rf"[BW] ({MOVE})", shown)
    is_quoted = (chase[: len(moves)], chase[-1]) == (moves, end) if end else chase == moves
    is_forced = reached.is_caught(stones) if is_won else reached.attack(stones)
    return is_quoted and is_forced and follow(start if is_won else reached, shown) is not None
