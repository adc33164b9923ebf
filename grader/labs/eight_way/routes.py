"""Whether a route is right, and where it first goes wrong. Any route that keeps the rules is right."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.api.program import Call, Case
from grader.api.trial import Attempt, case_of, shown
from grader.core.model import Cell, Finding
from grader.labs.eight_way.grids import ENTRANCE, exit_of
from grader.maze.grid import Grid
from grader.maze.picture import crop

_FARTHEST = 1 << 40


class Flaw(NamedTuple):
    label: str
    step: int  # the index of the first wrong cell; the route's length if it stops too soon


def as_cells(value: Any) -> list[Cell] | None:
    """`value` if it is a list of pairs of whole numbers."""
    if not isinstance(value, list):
        return None
    try:
        cells = [(int(row), int(column)) for row, column in value if abs(row) + abs(column) < _FARTHEST]
    except (TypeError, ValueError):
        return None
    return cells if list(map(list, cells)) == value else None


def are_neighbours(one: Cell, other: Cell) -> bool:
    return one != other and -1 <= one[0] - other[0] <= 1 and -1 <= one[1] - other[1] <= 1


def first_flaw(grid: Grid, route: Sequence[Cell]) -> Flaw | None:
    """None for a route from the entrance to the exit, by single steps, on open cells, none of them twice."""
    if not route or route[0] != ENTRANCE:
        return Flaw("wrong-start", 0)
    seen: set[Cell] = set()
    for step, cell in enumerate(route):
        if cell in seen:
            return Flaw("repeats-a-cell", step)
        if step and not are_neighbours(route[step - 1], cell):
            return Flaw("jumps", step)
        if not grid.is_open(*cell):
            inside = 0 <= cell[0] < grid.height and 0 <= cell[1] < grid.width
            return Flaw("steps-into-a-wall" if inside else "leaves-the-grid", step)
        seen.add(cell)
    return None if route[-1] == exit_of(grid) else Flaw("wrong-end", len(route))


def says_dead(value: Any) -> bool:
    return value is None or value == []


def is_dead(case: Case) -> bool:
    return not case.key["shortest"]


def solves(call: Call, route: Sequence[Cell] | None) -> bool:
    """Whether `route` is one that the called function may give on a live maze."""
    case = case_of(call)
    if not route or (call.function == "shortest_path" and len(route) != len(case.key["shortest"])):
        return False
    return not first_flaw(case.grid, route)


def is_right(call: Call, value: Any) -> bool:
    return says_dead(value) if is_dead(case_of(call)) else solves(call, as_cells(value))


def difference(attempt: Attempt) -> Finding:
    grid, given = attempt.case.grid, as_cells(attempt.value)
    expected = as_cells(attempt.case.key["shortest"]) or []
    if not given:
        label = "misses-the-route" if says_dead(attempt.value) else "not-a-route" if expected else "not-none"
        return Finding(label, {"given": shown(attempt.value)}, picture=crop(grid, (), expected))
    flaw = first_flaw(grid, given)
    if not flaw:
        lengths: dict[str, str | int] = {"given": len(given), "expected": len(expected)}
        return Finding("too-long", lengths, picture=crop(grid, given, expected))
    params: dict[str, str | int] = {"step": flaw.step, "exit": cell_text(exit_of(grid))}
    for name, index in (("last", flaw.step - 1), ("given", flaw.step)):
        if 0 <= index < len(given):
            params[name] = cell_text(given[index])
    label = flaw.label if expected else "route-on-dead-maze"
    return Finding(label, params, picture=crop(grid, given, expected, flaw.step))


def cell_text(cell: Sequence[int]) -> str:
    return "({},{})".format(*cell)
