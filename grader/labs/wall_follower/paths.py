"""Whether a walk or a route is right, and where it first goes wrong."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import Any

from grader.api.program import Call, Case
from grader.api.trial import Attempt, case_of, shown
from grader.core.model import Cell, Finding
from grader.labs.wall_follower.signatures import HEADINGS
from grader.maze.grid import Grid, cell_text
from grader.maze.picture import crop

_FARTHEST = 1 << 40
_STARTER_CELLS = 17 * 17
_FEW_CELLS = 8  # of so short a route, a slip may leave next to nothing


def is_ordinary(case: Case) -> bool:
    """It fits the starter's arrays. What goes wrong only on other mazes counts against any_size alone."""
    return case.size < len(case.grid.cells) <= _STARTER_CELLS


def without_repeats(path: Sequence[Any]) -> list[Any]:
    """Without the repeats that come from turning on the spot."""
    return [position for position, _ in groupby(path)]


@lru_cache(maxsize=1024)
def steps_of(case: Case) -> list[int]:
    return without_repeats(case.key["walk"])


def as_positions(value: Any) -> list[int] | None:
    """`value` if it is a list of whole numbers."""
    if (
        isinstance(value, list)
        and set(map(type, value)) == {int}
        and -_FARTHEST < min(value) <= max(value) < _FARTHEST
    ):
        return value
    if isinstance(value, list) and all(isinstance(item, (int, float)) and item % 1 == 0 for item in value):
        return [max(-_FARTHEST, min(int(item), _FARTHEST)) for item in value]
    return None


def is_legal(path: Sequence[int], case: Case) -> bool:
    """From the entrance to the exit through open cells, a step at a time."""
    grid, route = case.grid, case.key["route"]
    if not path or (path[0], path[-1]) != (route[0], route[-1]):
        return False
    if path == route or path == steps_of(case):
        return True
    cells = _cells(path, grid)
    return all(_are_neighbours(before, after) and grid.is_open(*after) for before, after in pairwise(cells))


def is_walk(call: Call, value: Any) -> bool:
    return value in call.likely or (
        isinstance(value, list) and without_repeats(value) == steps_of(case_of(call))
    )


def is_route(call: Call, value: Any) -> bool:
    """Where a maze has loops, the rule's result may repeat a cell, and other routes are right too."""
    route = case_of(call).key["route"]
    if value is route or value == route:
        return True
    path = as_positions(value)
    return path is not None and len(set(path)) == len(path) and is_legal(path, case_of(call))


def lies_on_the_walk(call: Call, value: Any) -> bool:
    """What a program that also shortens its walk may print: the walk, the route, or what a slip makes of it.

    A slip in the shortening is for `duplicates` to pay. It may drop cells, but the way can still be seen.
    """
    if is_route(call, value) or is_walk(call, value):
        return True
    key, path = case_of(call).key, without_repeats(as_positions(value) or [])
    walk, route = iter(key["walk"]), key["route"]
    if not path or not all(position in walk for position in path):
        return False
    shown = set(route).intersection(path)
    return len(route) <= _FEW_CELLS or (3 * len(shown) >= len(route) and not shown.isdisjoint(route[-3:]))


def mistaken_path(name: str, case: Case) -> list[int]:
    """One that the key holds as a letter a step."""
    width = case.grid.width
    offsets = dict(zip("DLUR", (width, -1, -width, 1), strict=True))
    return list(accumulate(map(offsets.__getitem__, case.key[name]), initial=case.key["walk"][0]))


def walk_difference(attempt: Attempt) -> Finding:
    given = as_positions(attempt.value)
    return _difference(attempt, given and without_repeats(given), steps_of(attempt.case))


def route_difference(attempt: Attempt) -> Finding:
    return _difference(attempt, as_positions(attempt.value), attempt.case.key["route"])


def _difference(attempt: Attempt, positions: list[int] | None, right: list[int]) -> Finding:
    grid = attempt.case.grid
    expected = _cells(right, grid)
    if not positions:
        return Finding("not-positions", {"given": shown(attempt.value)}, picture=crop(grid, (), expected))
    given = _cells(positions, grid)
    pairs = enumerate(zip(given, expected, strict=False))
    step = next((index for index, (own, other) in pairs if own != other), min(len(given), len(expected)))
    params: dict[str, str | int] = {"step": step}
    for name, cells, index in (
        ("last", given, step - 1),
        ("given", given, step),
        ("expected", expected, step),
    ):
        if 0 <= index < len(cells):
            params[name] = cell_text(cells[index])
            if index and _are_neighbours(cells[index - 1], cells[index]):
                params[f"{name}_heading"] = _heading(cells[index - 1], cells[index])
    if step == 0:
        label = "wrong-start"
    elif step == len(given):
        label = "stops-too-soon"
    elif step == len(expected):
        label = "goes-past-the-exit"
    elif given[step] == given[step - 1]:
        label = "repeats-a-position"
    elif "given_heading" not in params:
        label = "jumps"
    else:
        label = "wrong-step" if grid.is_open(*given[step]) else "steps-into-a-wall"
    return Finding(label, params, picture=crop(grid, given, expected, step))


def _cells(path: Sequence[int], grid: Grid) -> list[Cell]:
    return [divmod(position, grid.width) for position in path]


def _are_neighbours(one: Cell, other: Cell) -> bool:
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1


def _heading(before: Cell, after: Cell) -> str:
    went = (after[0] > before[0], after[1] < before[1], after[0] < before[0], after[1] > before[1])
    return HEADINGS[went.index(True)]
