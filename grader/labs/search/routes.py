"""Whether a route is right, and where it first goes wrong. Any route that keeps the rules is right."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from grader.api.program import Call, Case
from grader.api.trial import Attempt, case_of, shown
from grader.core.model import Cell, Finding
from grader.maze.grid import STEPS, WALL, Grid, cell_text
from grader.maze.picture import crop

_FARTHEST = 1 << 40


class Maze(NamedTuple):
    grid: Grid
    start: Cell
    goals: tuple[Cell, ...]  # any of them will do
    moves: int

    @classmethod
    def cornered(cls, grid: Grid, moves: int = 8) -> "Maze":
        return cls(grid, (0, 0), ((grid.height - 1, grid.width - 1),), moves)

    def is_step(self, one: Cell, other: Cell) -> bool:
        return (other[0] - one[0], other[1] - one[1]) in STEPS[self.moves]

    def around(self, cell: Cell) -> list[Cell]:
        return [(cell[0] + down, cell[1] + right) for down, right in STEPS[self.moves]]


class RouteFlaw(NamedTuple):
    label: str
    step: int  # the index of the first wrong cell; the route's length if it stops too soon


@lru_cache(maxsize=1024)
def maze_of(case: Case) -> Maze:
    (row, column), goals = case.key["start"], case.key["goals"]
    return Maze(case.grid, (row, column), tuple(map(tuple, goals)), case.key["moves"])


@lru_cache(maxsize=1024)
def open_cells(grid: Grid) -> frozenset[Cell]:
    return frozenset(divmod(at, grid.width) for at, cell in enumerate(grid.cells) if cell != WALL)


def as_cells(value: Any) -> list[Cell] | None:
    """`value` if it is a list of pairs of whole numbers."""
    if not isinstance(value, list):
        return None
    try:
        cells = [(int(row), int(column)) for row, column in value if abs(row) + abs(column) < _FARTHEST]
    except (TypeError, ValueError):
        return None
    return cells if cells == list(map(tuple, value)) else None


def first_flaw(maze: Maze, route: Sequence[Cell]) -> RouteFlaw | None:
    """None for a route from the start to a goal, by single steps, on open cells, none of them twice."""
    if not route or route[0] != maze.start:
        return RouteFlaw("wrong-start", 0)
    seen: set[Cell] = set()
    for step, cell in enumerate(route):
        if cell in seen:
            return RouteFlaw("repeats-a-cell", step)
        if step and not maze.is_step(route[step - 1], cell):
            return RouteFlaw("jumps", step)
        if not maze.grid.is_open(*cell):
            inside = 0 <= cell[0] < maze.grid.height and 0 <= cell[1] < maze.grid.width
            return RouteFlaw("steps-into-a-wall" if inside else "leaves-the-grid", step)
        seen.add(cell)
    return None if route[-1] in maze.goals else RouteFlaw("wrong-end", len(route))


def is_route(case: Case, value: Any) -> bool:
    """As `first_flaw` finds, but by sets, since a class gives tens of thousands of right routes."""
    if not isinstance(value, list) or not value:
        return False
    if value == case.key["shortest"]:
        return True
    maze = maze_of(case)
    try:
        cells = list(map(tuple, value))
        if len(open_cells(maze.grid).intersection(cells)) < len(cells):
            return False
    except TypeError:
        return False
    steps = {(after[0] - before[0], after[1] - before[1]) for before, after in pairwise(cells)}
    return cells[0] == maze.start and cells[-1] in maze.goals and steps.issubset(STEPS[maze.moves])


def says_dead(value: Any) -> bool:
    return value is None or value == []


def is_dead(case: Case) -> bool:
    return not case.key["shortest"]


def is_any_route(call: Call, value: Any) -> bool:
    case = case_of(call)
    return says_dead(value) if is_dead(case) else is_route(case, value)


def is_shortest_route(call: Call, value: Any) -> bool:
    return is_any_route(call, value) and len(value or ()) == len(case_of(call).key["shortest"] or ())


def difference(attempt: Attempt) -> Finding:
    maze, given = maze_of(attempt.case), as_cells(attempt.value)
    expected = as_cells(attempt.case.key["shortest"]) or []
    ends: dict[str, str | int] = {
        "entrance": cell_text(maze.start),
        "exit": ", ".join(map(cell_text, maze.goals)),
    }
    if not given:
        label = "misses-the-route" if says_dead(attempt.value) else "not-a-route" if expected else "not-none"
        return Finding(label, ends | {"given": shown(attempt.value)}, picture=crop(maze.grid, (), expected))
    flaw = first_flaw(maze, given)
    if not flaw:
        lengths: dict[str, str | int] = {"given": len(given), "expected": len(expected)}
        return Finding("too-long", lengths, picture=crop(maze.grid, given, expected))
    params = ends | {"step": flaw.step}
    for name, index in (("last", flaw.step - 1), ("given", flaw.step)):
        if 0 <= index < len(given):
            params[name] = cell_text(given[index])
    label = flaw.label if expected else "route-on-dead-maze"
    return Finding(label, params, picture=crop(maze.grid, given, expected, flaw.step))


def symptom(attempt: Attempt) -> str | None:
    """A wrong start is none, since it hides all that comes after it."""
    flaw = first_flaw(maze_of(attempt.case), as_cells(attempt.value) or [])
    return flaw.label if flaw and flaw.label in ("leaves-the-grid", "wrong-end") else None
