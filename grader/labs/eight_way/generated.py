"""Whether generated mazes are right: each alone, and all together."""

from collections.abc import Callable, Mapping
from typing import Any

from grader.api.program import Call, Case, Verify
from grader.api.trial import Attempt, Diagnosis, Trial, case_of, every_failure, shown
from grader.core.model import Finding
from grader.labs.eight_way.grids import from_lists
from grader.maze.flood import is_live
from grader.maze.grid import WALL, Grid
from grader.maze.picture import crop

_FEWEST_WALLS = 1 / 20
_FEWEST_DIFFERENT = 3  # a generator that is seeded with the clock's seconds may give two


def calls(case: Case) -> list[Call]:
    """The case's grid gives only the size."""
    size = (case.grid.height, case.grid.width)
    return [Call("generate_maze", size, case, seed=seed) for seed in case.key["seeds"]]


def as_grid(value: Any) -> Grid | None:
    """`value` if it is a rectangle of 0s and 1s."""
    if not (isinstance(value, list) and value and all(isinstance(row, list) and row for row in value)):
        return None
    if all(len(row) == len(value[0]) == row.count(0) + row.count(1) for row in value):
        return from_lists(value)
    return None


def is_maze(call: Call, value: Any) -> bool:
    grid, asked = as_grid(value), case_of(call).grid
    return grid is not None and _size(grid) == _size(asked) and is_live(grid, case_of(call).key["moves"])


def _size(grid: Grid) -> tuple[int, int]:
    return grid.height, grid.width


def difference(attempt: Attempt) -> Finding:
    grid = as_grid(attempt.value)
    params: dict[str, str | int] = {"rows": attempt.case.grid.height, "columns": attempt.case.grid.width}
    if not grid:
        return Finding("not-a-grid", params | {"given": shown(attempt.value)})
    if _size(grid) != _size(attempt.case.grid):
        return Finding("wrong-size", params | {"given_rows": grid.height, "given_columns": grid.width})
    return Finding("generated-dead-maze", params, picture=crop(grid))


def sameness(trial: Trial) -> Finding | None:
    """What is wrong with right mazes taken together, among which are several of one size."""
    grids = [grid for attempt in trial.attempts if (grid := as_grid(attempt.value))]
    function: dict[str, str | int] = {"function": "generate_maze"}
    walls, cells = sum(grid.cells.count(WALL) for grid in grids), sum(len(grid.cells) for grid in grids)
    if walls < _FEWEST_WALLS * cells:
        return Finding("too-few-walls", function | {"walls": walls, "cells": cells})
    sizes = [_size(grid) for grid in set(grids)]
    if max(map(sizes.count, sizes), default=0) < _FEWEST_DIFFERENT:
        return Finding("always-the-same-maze", function)
    return None


def _every_grid(explains: Callable[[Grid, Grid], bool]) -> Diagnosis:
    """`explains` takes the grid that came and one of the size that was asked for."""
    return every_failure(lambda a: (grid := as_grid(a.value)) is not None and explains(grid, a.case.grid))


def _has_one_size(trial: Trial) -> bool:
    sizes = {grid and _size(grid) for grid in (as_grid(attempt.value) for attempt in trial.attempts)}
    return len(sizes) == 1 and None not in sizes and len({a.case.id for a in trial.attempts}) > 1


def _shut(index: int) -> Diagnosis:
    return _every_grid(lambda grid, asked: _size(grid) == _size(asked) and grid.cells[index] == WALL)


def _is_transposed(call: Call, value: Any) -> bool:
    return bool(as_grid(value)) and is_maze(call, [list(column) for column in zip(*value, strict=True)])


FORMS: Mapping[str, Verify] = {"rows-and-columns-swapped": _is_transposed}
CAUSES: Mapping[str, Diagnosis] = {
    "size-ignored": _has_one_size,
    "rows-and-columns-swapped": _every_grid(lambda g, asked: _size(g)[::-1] == _size(asked) != _size(g)),
    "square-grids-only": _every_grid(lambda g, asked: g.width == g.height and asked.width != asked.height),
    "exit-not-opened": _shut(-1),
    "entrance-not-opened": _shut(0),
    "route-not-guaranteed": _every_grid(lambda grid, asked: _size(grid) == _size(asked)),
}
