"""The paths in what SolveMaze printed.

A tiny maze can be read in several ways, so a program's way of printing is learned once, on ordinary mazes,
and then held to on all of them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from msgspec import Struct

from grader.api.program import Case
from grader.console.printed import CUTS, NOTATIONS, coordinates, pictures
from grader.labs.wall_follower.paths import without_repeats
from grader.maze.grid import OPEN, WALL

Sample = tuple[str, Case]
_OFF_THE_GRID = -1
# A position as one number: the last of a line, or any.
_NUMBER = re.compile(r"\d{1,9}")
_POSITIONS = (re.compile(r"(?<!\d)(\d{1,9})[^\d\n]*$", re.MULTILINE), _NUMBER)


class Listed(Struct, frozen=True):
    """Positions written one after another."""

    notation: re.Pattern[str]
    swapped: bool = False
    origin: int = 0

    def paths(self, text: str, case: Case) -> list[list[int]]:
        width = case.grid.width
        if self.notation in _POSITIONS:
            return _split([int(number) for number in self.notation.findall(_without_totals(text))], case)
        cells = coordinates(text, self.notation, self.swapped, self.origin)
        return _split(
            [row * width + column if 0 <= column < width else _OFF_THE_GRID for row, column in cells], case
        )


def _without_totals(text: str) -> str:
    """A path has three positions at the least, on one line or on lines that are worded alike."""
    lines = [line for line in text.split("\n") if _NUMBER.search(line)]
    wordings = [_NUMBER.sub("0", line).strip() for line in lines]
    if len(lines) > 1 and wordings[0].endswith(wordings[1]):
        wordings[0] = wordings[1]  # the first may follow a prompt
    alike = Counter(wordings)
    return "\n".join(line for line, w in zip(lines, wordings, strict=True) if alike[w] * w.count("0") >= 3)


class Drawn(Struct, frozen=True):
    """Marks on a printed grid."""

    cut: int
    walls: frozenset[str]
    marks: frozenset[str]
    unmarked: frozenset[str]

    def paths(self, text: str, case: Case) -> list[list[int]]:
        route, cells = set(case.key["route"]), case.grid.cells
        doors = {case.key["route"][0], case.key["route"][-1]}
        found: list[list[int]] = []
        for picture in _pictures(text, case, self.cut, self.walls):
            # A cell that shows its own letter is unmarked, unless that is the mark and should be there.
            marked = {
                at
                for at, shown in enumerate(picture)
                if shown not in self.unmarked
                and shown not in self.walls
                and (shown != cells[at] or OPEN in self.marks or (shown in self.marks and at in route))
            }
            if marked - doors and not (found and "".join(picture) == cells):
                found.append(_in_order(marked | doors, case))
            if len(found) == 2:
                break
        return found[::-1]


class Style(Struct, frozen=True):
    walk: Listed | Drawn
    route: Listed | Drawn
    backwards: bool  # the route is printed from the exit
    route_comes_first: bool

    def read(self, text: str, case: Case) -> tuple[list[int], list[int]]:
        """The first whole path, and the last. Both are empty if there is none."""
        paths = self.walk.paths(text, case)
        routes = paths if self.route == self.walk else self.route.paths(text, case)
        if not paths and not routes:
            return [], []
        first, last = (paths or routes)[0], (routes or paths)[-1]
        return _forwards(first, case), _forwards(last, case)


USUAL = Style(Listed(NOTATIONS[0]), Listed(NOTATIONS[0]), backwards=False, route_comes_first=False)


def _forwards(path: list[int], case: Case) -> list[int]:
    route = case.key["route"]
    return path[::-1] if (path[0], path[-1]) == (route[-1], route[0]) else path


def _split(positions: list[int], case: Case) -> list[list[int]]:
    """Cuts at the entrance and the exit, and leaves out positions that are only mentioned."""
    entrance, exit_ = case.key["route"][0], case.key["route"][-1]
    doors = [index for index, at in enumerate(positions) if at in (entrance, exit_)]
    paths, scraps = list[list[int]](), list[list[int]]()
    for start, end in pairwise([-1, *doors, len(positions)]):
        inner = positions[start + 1 : end]
        if not inner:
            continue
        before, after = positions[max(start, 0) : start + 1], positions[end : end + 1]
        if (
            before == [exit_]
            and after == [entrance]
            and _distance(inner[0], exit_, case) == _distance(inner[-1], entrance, case) == 1
        ):
            paths.append(before + inner + after)
            continue
        path = before * (before == [entrance]) + inner + after * (after == [exit_])
        if len(path) % 2 == 0 and len(path) > 2 and path[1:-1:2] == path[2:-1:2]:
            path = [*path[::2], path[-1]]  # each line tells a move: from here to there
        is_path = _looks_like_path(path, case) and (len(inner) > 1 or _steps(path, case))
        (paths if is_path else scraps).append(path)
    return paths or scraps[:1]


def _distance(one: int, other: int, case: Case) -> int:
    width = case.grid.width
    return abs(one // width - other // width) + abs(one % width - other % width)


def _steps(path: Sequence[int], case: Case) -> int:
    """How many of its moves are a step between two open cells."""
    cells, width = case.grid.cells, case.grid.width
    return sum(
        abs(a - b) in (1, width)
        and min(a, b) >= 0
        and max(a, b) < len(cells)
        and WALL not in (cells[a], cells[b])
        for a, b in pairwise(path)
    )


def _looks_like_path(path: list[int], case: Case) -> bool:
    """A path that lacks a door still starts or ends beside one. A list of dead ends mostly does not."""
    route = case.key["route"]
    ends = {path[0], path[-1]}
    return bool(ends & set(route[:2]) and ends & set(route[-2:])) or (
        path[0] == route[0] and _steps(path, case) > 1
    )


def _pictures(text: str, case: Case, cut: int, walls: frozenset[str] | None) -> Iterator[list[str]]:
    grid = case.grid
    rows = grid.rows()

    def fits(row: int, shown: Sequence[str]) -> bool:
        drawn = {symbol for symbol, cell in zip(shown, rows[row], strict=True) if cell == WALL}
        if walls:
            return drawn <= walls and not walls.issuperset(shown)
        return len(drawn) == 1 and not drawn.issuperset(shown)

    for picture in pictures(text, CUTS[cut], grid.width, grid.height, fits):
        yield [symbol for row in picture for symbol in row]


def _in_order(marked: set[int], case: Case) -> list[int]:
    """A picture has no order, so it gets the walk's. What the walk never reaches goes last."""
    route = case.key["route"]
    if marked == set(route):
        return list(route)
    width, chain = case.grid.width, [route[0]]
    left = marked - {route[0]}
    while (
        len(onward := left.intersection((chain[-1] + 1, chain[-1] - 1, chain[-1] + width, chain[-1] - width)))
        == 1
    ):
        chain += onward
        left -= onward
    if not left:
        return chain
    walk = case.key["walk"]
    return without_repeats([at for at in walk if at in marked]) + sorted(marked.difference(walk))


def _drawn(samples: Sequence[Sample]) -> Iterator[Drawn]:
    """Marks are the symbols of the last picture that lie on the route, and not where the walk never goes."""
    for cut in range(len(CUTS)):
        walls, marks, unmarked = set[str](), set[str](), set[str]()
        for text, case in samples:
            cells, route, walked = case.grid.cells, case.key["route"][1:-1], set(case.key["walk"])
            for picture in _pictures(text, case, cut, None):
                untouched = {
                    picture[at] for at, cell in enumerate(cells) if cell != WALL and at not in walked
                }
                if on_route := {picture[at] for at in route} - untouched:
                    walls |= {picture[cells.index(WALL)]}
                    marks |= on_route
                    unmarked |= {picture[at] for at, cell in enumerate(cells) if cell != WALL} - on_route
                    unmarked -= {picture[case.key["route"][0]], picture[case.key["route"][-1]]} - untouched
                    break
        if marks:
            yield Drawn(cut, frozenset(walls), frozenset(marks), frozenset(unmarked - marks))


def _readers(samples: Sequence[Sample]) -> Iterator[Listed | Drawn]:
    for notation in NOTATIONS[:4]:
        yield from (Listed(notation, *form) for form in product((False, True), (0, 1)))
    yield from _drawn(samples)
    for notation in NOTATIONS[4:]:
        yield from (Listed(notation, *form) for form in product((False, True), (0, 1)))
    yield from map(Listed, _POSITIONS)


def learn(samples: Sequence[Sample]) -> Style | None:
    """The way of reading under which the output is most like a path, if it is like one at all."""

    def likeness(path: list[int], case: Case) -> float:
        path, route = without_repeats(path), case.key["route"]
        doors = {path[0], path[-1]} & {route[0], route[-1]}
        return _steps(path, case) / max(len(path) - 1, 3) + len(doors) / 8

    perfect = 1.25 * len(samples)
    best_walk: tuple[float, Listed | Drawn | None] = (0.6 * len(samples), None)
    best_route: tuple[tuple[int, float], Listed | Drawn | None] = ((0, 0.6 * len(samples)), None)
    for reader in _readers(samples):
        read = [(paths, case) for text, case in samples if (paths := reader.paths(text, case))]
        first = sum(likeness(paths[0], case) for paths, case in read)
        last = sum(likeness(paths[-1], case) for paths, case in read)
        right = sum(_forwards(paths[-1], case) == case.key["route"] for paths, case in read)
        if first > best_walk[0]:
            best_walk = first, reader
        # Of two that show no right route, the first is kept: a picture of the walk says less than its list.
        if (right, last) > best_route[0]:
            best_route = (right, last), reader
        if best_walk[0] >= perfect and right == len(samples):
            break
    walk, route = best_walk[1] or best_route[1], best_route[1] or best_walk[1]
    if not walk or not route:
        return None
    ends = [(paths, case.key["route"]) for text, case in samples if (paths := route.paths(text, case))]
    return Style(
        walk,
        route,
        any(paths[-1] == right[::-1] for paths, right in ends),
        any(right in paths[:-1] and paths[-1] not in (right, right[::-1]) for paths, right in ends),
    )
