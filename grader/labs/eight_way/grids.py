"""Grids as students see them, in 0s and 1s, and whether one has a route."""

from collections.abc import Iterable, Sequence

from grader.core.model import Cell
from grader.maze.grid import OPEN, WALL, Grid

ENTRANCE = (0, 0)
LARGEST_SIDE = 49
_AS_DIGITS = str.maketrans(WALL + OPEN, "10")
_AS_NUMBERS = bytes.maketrans((WALL + OPEN).encode(), b"\1\0")


def exit_of(grid: Grid) -> Cell:
    return grid.height - 1, grid.width - 1


def as_lists(grid: Grid) -> list[list[int]]:
    return [list(row.encode().translate(_AS_NUMBERS)) for row in grid.rows()]


def from_lists(rows: Iterable[Sequence[int]]) -> Grid:
    return Grid.from_rows(["".join([WALL if cell else OPEN for cell in row]) for row in rows])


def digit_lines(grid: Grid) -> list[str]:
    return [" ".join(row.translate(_AS_DIGITS)) for row in grid.rows()]


def is_live(grid: Grid, moves: int = 8) -> bool:
    """Floods the maze as one number, a bit per cell. It finds no route, so a student's kit may hold it."""
    stride = grid.width + 1  # a wall after each row keeps the flood from running into the next
    open_cells = int(WALL.join(grid.rows()).translate(str.maketrans(WALL + OPEN, "01")), 2)
    # The exit is the lowest bit, and the entrance the highest.
    flooded, before = open_cells & 1, 0
    while flooded != before:
        before = flooded
        flooded |= flooded << 1 | flooded >> 1
        upright = flooded if moves == 8 else before
        flooded = (flooded | upright << stride | upright >> stride) & open_cells
    return bool(flooded >> (stride * grid.height - 2))
