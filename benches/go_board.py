"""A Go board, and the terms of the motif language as its manual defines them. It shares no code with Torres."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

COLUMNS = "ABCDEFGHJKLMNOPQRST"
# A set of points is a number, with this many bits to a row.
ROW = 32
BLACK, WHITE = 0, 1
PASS = 0


def point(name: str) -> int:
    return PASS if name == "pass" else 1 << (ROW * (int(name[1:]) - 1) + COLUMNS.index(name[0]))


def place(single: int) -> tuple[int, int]:
    """The row and the column, from 0."""
    return divmod(single.bit_length() - 1, ROW)


def name(single: int) -> str:
    row, column = place(single)
    return f"{COLUMNS[column]}{row + 1}" if single else "pass"


def each(points: int) -> Iterator[int]:
    while points:
        yield points & -points
        points &= points - 1


def beside(points: int) -> int:
    return points << 1 | points >> 1 | points << ROW | points >> ROW


def diagonal(points: int) -> int:
    row = points << 1 | points >> 1
    return row << ROW | row >> ROW


def walk(points: int, through: int, steps: int = 1000) -> int:
    for _ in range(steps):
        points, before = points | beside(points) & through, points
        if points == before:
            break
    return points


def parts(points: int) -> Iterator[int]:
    while points:
        part = walk(points & -points, points)
        yield part
        points ^= part


@dataclass(frozen=True)
class Board:
    whole: int
    stones: tuple[int, int]
    turn: int
    prisoners: tuple[int, int] = (0, 0)
    ko: int = 0

    @cached_property
    def empty(self) -> int:
        return self.whole & ~self.stones[BLACK] & ~self.stones[WHITE]

    def liberties(self, stones: int) -> int:
        return beside(stones) & self.empty

    def chains(self, side: int, touching: int) -> Iterator[int]:
        return parts(walk(touching & self.stones[side], self.stones[side]))

    def to_move(self, side: int) -> Board:
        return self if side == self.turn else replace(self, turn=side, ko=0)

    def play(self, move: int) -> Board | None:
        """`None` if the move is illegal."""
        us, them = self.turn, 1 - self.turn
        if move == PASS:
            return self.to_move(them)
        if not move & self.empty & ~self.ko:
            return None
        taken = sum(chain for chain in self.chains(them, beside(move)) if self.liberties(chain) == move)
        own, theirs = self.stones[us] | move, self.stones[them] ^ taken
        chain = walk(move, own)
        liberties = beside(chain) & (self.empty ^ move | taken)
        if not liberties:
            return None
        ko = taken if chain == move and liberties == taken and taken.bit_count() == 1 else 0
        (black, white), count = self.prisoners, taken.bit_count()
        if us == BLACK:
            return Board(self.whole, (own, theirs), them, (black + count, white), ko)
        return Board(self.whole, (theirs, own), them, (black, white + count), ko)

    def attack(self, prey: int, spare: int = 0, plies: int = 0) -> bool:
        """Whether the side to move captures the chain. With no spare move, that is a ladder."""
        liberties = self.liberties(walk(prey, self.stones[1 - self.turn]))
        count = liberties.bit_count()
        tries: list[tuple[int, int | None]] = [(move, None) for move in each(liberties) if count <= 2]
        if spare and count in (2, 3):
            tries += [(move, spare - 1) for move in each(liberties | self.liberties(liberties) * (count == 2))]
        for move, left in tries * (plies <= 120):
            after = self.play(move)
            if after and (prey & after.empty or (not after.ko and after.is_caught(prey, left, plies + 1))):
                return True
        return False

    def is_caught(self, prey: int, spare: int | None = None, plies: int = 0) -> bool:
        """Whether the side to move loses the chain. `spare` is `None` in a ladder."""
        chain, few = walk(prey, self.stones[self.turn]), 1 if spare is None else 2
        moves = self.liberties(chain)
        if moves.bit_count() > few:
            return False
        for neighbour in self.chains(1 - self.turn, beside(chain)):
            if self.liberties(neighbour).bit_count() <= few:
                moves |= self.liberties(neighbour)
        replies = map(self.play, [*each(moves), PASS])
        return all(reply.attack(prey, spare or 0, plies + 1) for reply in replies if reply)

    def short(self, side: int, most: int) -> int:
        return sum(chain for chain in parts(self.stones[side]) if self.liberties(chain).bit_count() <= most)

    def capturable(self, side: int, spare: int) -> int:
        attacker = self.to_move(1 - side)
        return sum(chain for chain in parts(self.stones[side]) if attacker.attack(chain, spare))

    @cached_property
    def endangered(self) -> list[int]:
        return [self.capturable(side, 3) for side in (BLACK, WHITE)]

    @cached_property
    def lost(self) -> int:
        """Of both sides."""
        doomed = sum(chain for chain in parts(self.endangered[self.turn]) if self.is_caught(chain, 2))
        return doomed | self.endangered[1 - self.turn]

    def standing(self, side: int) -> int:
        return self.stones[side] & ~self.lost

    def influence(self, side: int, gone: int = 0) -> int:
        """`gone` is stones that count as lost too."""
        unclaimed = self.empty | self.lost | gone
        ours, theirs = self.standing(side) & ~gone, self.standing(1 - side) & ~gone
        for _ in range(4):
            own, other = beside(ours) & unclaimed, beside(theirs) & unclaimed
            ours, theirs, unclaimed = ours | own & ~other, theirs | other & ~own, unclaimed & ~own & ~other
        return ours & (self.empty | self.lost | gone)

    def territory(self, side: int) -> int:
        return self.influence(side) & ~beside(self.whole & ~self.influence(side) & ~self.standing(side))

    def eyes(self, side: int) -> int:
        enemies, found = self.stones[1 - side], 0
        for space in parts(self.empty):
            corners = diagonal(space) & self.whole
            is_false = space.bit_count() == 1 and (corners & enemies).bit_count() > (corners.bit_count() == 4)
            if space.bit_count() <= 6 and not beside(space) & enemies and not is_false:
                found |= space
        return found

    def links_and_cuts(self, side: int) -> tuple[int, int]:
        liberties = [self.liberties(chain) for chain in parts(self.stones[side])]
        shared = [first & second for index, first in enumerate(liberties) for second in liberties[:index]]
        links = cuts = 0
        for points in shared:
            links |= points
        for move in each(links):
            if all(points == move for points in shared if points & move):
                cut = self.to_move(1 - side).play(move)
                if cut and (beside(move) | diagonal(move)) & self.standing(1 - side) and not cut.attack(move):
                    cuts |= move
        return links & ~cuts, cuts

    @cached_property
    def links(self) -> list[int]:
        return [self.links_and_cuts(side)[0] for side in (BLACK, WHITE)]

    def groups(self, side: int, gone: int = 0) -> list[int]:
        own = self.standing(side) & ~gone
        joined = own | self.links[side] | self.stones[1 - side] & (self.lost | gone)
        return [part & own for part in parts(joined) if part & own]

    def alive(self, side: int, gone: int = 0) -> int:
        eyes = list(parts(self.eyes(side)))
        return sum(group for group in self.groups(side, gone) if sum(bool(eye & beside(group)) for eye in eyes) > 1)

    def dying(self, side: int, most: int) -> int:
        """With the lost stones."""
        gone = 0
        while True:
            strengths = {}
            for owner in (BLACK, WHITE):
                influence, alive = self.influence(owner, gone), self.alive(owner, gone)
                for group in self.groups(owner, gone):
                    base, liberties = walk(group, influence, 4) ^ group, beside(group) & (self.empty | self.lost | gone)
                    if not group & alive and base.bit_count() + liberties.bit_count() <= most:
                        strengths[group] = (base.bit_count() + liberties.bit_count(), owner == self.turn)
            if not strengths:
                return self.stones[side] & (self.lost | gone)
            gone |= sum(group for group in strengths if strengths[group] == min(strengths.values()))

    def confined(self, side: int, through: int, most: int) -> int:
        """The groups without two eyes that reach at most so many points, and the lost stones."""
        small = sum(group for group in self.groups(side) if (walk(group, through, 4) ^ group).bit_count() <= most)
        return small & ~self.alive(side) | self.stones[side] & self.lost

    def enclosed(self, side: int, most: int) -> int:
        return self.confined(side, (self.empty | self.lost) & ~beside(self.standing(1 - side)), most)

    def cramped(self, side: int, most: int) -> int:
        return self.confined(side, self.influence(side), most)

    def small(self, side: int, most: int) -> int:
        return sum(group for group in self.groups(side) if group.bit_count() <= most) | self.stones[side] & self.lost
