"""The routes that a search lists, among its prompts and logs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from grader.console.notation import (
    BARE_PAIRS,
    LABELLED,
    MARKED_PAIRS,
    WITH_A_COMMA,
    Notation,
    notations_in,
    plain,
)
from grader.core.model import Cell
from grader.maze.grid import STEPS, WALL, Grid

Route = list[Cell]
Wording = tuple[str, str]  # what stands before and after a cell on its line, without numbers

_AROUND = frozenset(STEPS[8])
_NOT_WORDING = str.maketrans("", "", "0123456789 \t")
_LEAST_LIKENESS = 6  # two steps between open cells, or six anywhere


class Puzzle(Struct, frozen=True):
    """A maze with its two ends, and the moves that are allowed."""

    grid: Grid
    start: Cell
    goal: Cell
    moves: int

    @classmethod
    def across(cls, grid: Grid, moves: int) -> "Puzzle":
        return cls(grid, (0, 0), (grid.height - 1, grid.width - 1), moves)

    def is_route(self, cells: Sequence[Cell]) -> bool:
        if not cells or (cells[0], cells[-1]) != (self.start, self.goal):
            return False
        steps = {(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(cells)}
        if not steps.issubset(STEPS[self.moves]):
            return False
        width, height, maze = self.grid.width, self.grid.height, self.grid.cells
        inside = {r * width + c for r, c in cells if 0 <= r < height and 0 <= c < width}
        return len(inside) == len(cells) and WALL not in map(maze.__getitem__, inside)

    def ranked(self, routes: Iterable[Route]) -> list[Route]:
        """The legal ones first, and of those the shortest. Then the others, the longest first."""
        return sorted(routes, key=lambda route: (0, len(route)) if self.is_route(route) else (1, -len(route)))


def are_neighbours(one: Cell, other: Cell) -> bool:
    return (other[0] - one[0], other[1] - one[1]) in _AROUND


def _distance(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def _runs(cells: list[Cell], puzzle: Puzzle) -> Iterator[Route]:
    """Runs from one end of the maze to the other, and what lies between such runs."""
    ends, first = {puzzle.start, puzzle.goal}, 0
    for at in (index for index, cell in enumerate(cells) if cell in ends):
        if at == first + 1 and cells[first] == cells[at]:
            first = at
        if {cells[first], cells[at]} == ends or (at > first and cells[first] not in ends):
            yield cells[first : at + 1]
            first = at + 1
    if first < len(cells):
        yield cells[first:]


def _closed_runs(cells: list[Cell], puzzle: Puzzle, is_bare: bool) -> Iterator[Route]:
    """Runs between the ends that follow other cells, unless those step into them, as a detour would.

    Bare pairs may be the rows of a maze in digits, which can seem to.
    """
    ends = {puzzle.start, puzzle.goal}
    cuts = [at for at, cell in enumerate(cells) if cell in ends]
    for first, last in pairwise(cuts) if len(ends) == 2 else zip(cuts, cuts, strict=True):
        before = cells[first - 1]
        if is_bare or before in ends or not are_neighbours(before, cells[first]):
            yield cells[first : last + 1]


def _forwards(route: Route, puzzle: Puzzle) -> Route:
    is_backwards = _distance(route[0], puzzle.start) > _distance(route[-1], puzzle.start)
    return route[::-1] if is_backwards else route


class RouteStyle(Struct, frozen=True):
    """How one program lists its routes."""

    notation: Notation
    mentions: frozenset[Wording] = frozenset()  # such as "from (1,1) to (8,8)", which is no route

    @property
    def is_bare(self) -> bool:
        return self.notation.pattern in BARE_PAIRS

    def likeness(self, cells: Sequence[Cell], grid: Grid) -> int:
        """It counts different steps, but not among pairs of 0 and 1, which the rows of a maze hold too."""
        telling = [cell for cell in cells if max(cell) + self.notation.base > 1]
        steps = {(a, b) for a, b in pairwise(telling) if are_neighbours(a, b)}
        return sum(3 if grid.is_open(*a) and grid.is_open(*b) else 1 for a, b in steps)

    def worded_cells(self, text: str) -> Iterator[tuple[Cell, Wording]]:
        parts = self.notation.pattern.split(text)
        cells = self.notation.cells(zip(parts[1::3], parts[2::3], strict=True))
        for cell, (before, after) in zip(cells, pairwise(parts[::3]), strict=True):
            before, after = before.rpartition("\n")[2], after.partition("\n")[0]
            yield cell, (before.translate(_NOT_WORDING), after.translate(_NOT_WORDING))

    def cells(self, text: str) -> list[Cell]:
        if not self.mentions:
            return self.notation.cells(self.notation.pattern.findall(text))
        return [cell for cell, wording in self.worded_cells(text) if wording not in self.mentions]

    def routes(self, text: str, puzzle: Puzzle) -> list[Route]:
        """Each from the start, the best first. A program may print several, such as one from backtracking."""
        cells = self.cells(text)
        routes = puzzle.ranked(_forwards(run, puzzle) for run in _runs(cells, puzzle))
        if not routes or puzzle.is_route(routes[0]):
            return routes
        closed = _closed_runs(cells, puzzle, self.is_bare)
        legal = puzzle.ranked(filter(puzzle.is_route, (_forwards(run, puzzle) for run in closed)))
        if self.is_bare or self.notation.pattern is WITH_A_COMMA:
            routes = [route for route in routes if self.likeness(route, puzzle.grid) >= _LEAST_LIKENESS]
        return legal + routes


def _styles_in(text: str) -> list[RouteStyle]:
    """Only a label, as in x=3, y=1, can put the column first."""
    notations = notations_in(text, (*MARKED_PAIRS, *BARE_PAIRS))
    return [RouteStyle(each) for each in notations if each.pattern in LABELLED or not each.swapped]


def _mentions(style: RouteStyle, live: Iterable[str], dead: str) -> frozenset[Wording]:
    """The wordings that never stand around a step."""
    on_route, beside = set[Wording](), {wording for _, wording in style.worded_cells(dead)}
    for text in live:
        found = list(style.worded_cells(text))
        for at, (cell, wording) in enumerate(found):
            is_step = any(are_neighbours(cell, other) for other, _ in found[max(at - 1, 0) : at + 2])
            (on_route if is_step else beside).add(wording)
    return frozenset(beside - on_route)


def _best_style(styles: Sequence[RouteStyle], printed: Sequence[tuple[str, Puzzle]]) -> RouteStyle | None:
    """The first that gives a legal route for every maze. Failing that, the one that is most like a route.

    Any numbers make bare pairs, so these count only if they make a legal route.
    """
    best, most = None, (0, 0)
    for style in styles:
        found = ((style.routes(text, puzzle), puzzle) for text, puzzle in printed)
        legal = sum(bool(routes) and puzzle.is_route(routes[0]) for routes, puzzle in found)
        if legal == len(printed):
            return style
        likeness = sum(style.likeness(style.cells(text), puzzle.grid) for text, puzzle in printed)
        if (legal, likeness) > most and (legal or not style.is_bare):
            best, most = style, (legal, likeness)
    return best if most >= (0, _LEAST_LIKENESS) else None


def learn_style(live: Sequence[tuple[str, Puzzle]], dead: str = "") -> RouteStyle | None:
    """The way of reading under which the output for live mazes is most like a route, if it is like one."""
    texts = [text for text, _ in live]
    style = _best_style(_styles_in("\n".join(texts)), live)
    return style and RouteStyle(style.notation, _mentions(style, texts, dead))


def routes_in(
    text: str, grid: Grid, start: Cell, goal: Cell, base: int = 0, moves: int = 4, keeps_order: bool = False
) -> list[Route]:
    """The routes listed in one text, in the notation that suits it best, as cells from 0.

    Legal ones come first, the shortest first. The others follow, the longest first. One that was only listed
    from the goal is turned round, unless it `keeps_order`.
    """
    text, puzzle = plain(text), Puzzle(grid, start, goal, moves)
    styles = [style for style in _styles_in(text) if style.notation.base == base]
    best = _best_style(styles, [(text, puzzle)])
    for style in [best] if best else styles:
        if routes := style.routes(text, puzzle):
            steps = set(pairwise(style.cells(text))) if keeps_order else None
            return [
                each if steps is None or steps.issuperset(pairwise(each)) else each[::-1] for each in routes
            ]
    return []
