"""The part of a maze in which a path first goes wrong."""

from collections.abc import Sequence

from grader.core.model import Cell, Picture
from grader.maze.grid import OPEN, WALL, Grid

_MOST_ROWS, _MOST_COLUMNS = 21, 35  # at two characters a cell, this fits 80 columns
_STEPS_BEFORE, _STEPS_AFTER = 300, 100


def crop(
    grid: Grid, given: Sequence[Cell] = (), expected: Sequence[Cell] = (), wrong_step: int | None = None
) -> Picture:
    """A picture of bounded size, centred on the last right step before `given[wrong_step]`."""
    step = wrong_step or 0
    row, column = next(iter(given[max(step - 1, 0) : step] or expected[:1]), (0, 0))
    top = max(0, min(row - _MOST_ROWS // 2, grid.height - _MOST_ROWS))
    left = max(0, min(column - _MOST_COLUMNS // 2, grid.width - _MOST_COLUMNS))
    window = (line[left : left + _MOST_COLUMNS] for line in grid.rows()[top : top + _MOST_ROWS])
    first = max(0, step - _STEPS_BEFORE)
    last = first + _STEPS_BEFORE + _STEPS_AFTER
    return Picture(
        rows=tuple("".join(WALL if cell == WALL else OPEN for cell in line) for line in window),
        origin=(top, left),
        size=(grid.height, grid.width),
        given=tuple(given[first:last]),
        expected=tuple(expected[first:last]),
        first_step=first,
        wrong_step=None if wrong_step is None else wrong_step - first,
    )
