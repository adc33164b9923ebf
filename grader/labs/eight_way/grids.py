"""Grids as students see them, in 0s and 1s, and whether one has a route."""

from collections.abc import Iterable, Sequence

from grader.maze.grid import OPEN, WALL, Grid

LARGEST_SIDE = 49
_AS_DIGITS = str.maketrans(WALL + OPEN, "10")
_AS_NUMBERS = bytes.maketrans((WALL + OPEN).encode(), b"\1\0")


def as_lists(grid: Grid) -> list[list[int]]:
    return [list(row.encode().translate(_AS_NUMBERS)) for row in grid.rows()]


def from_lists(rows: Iterable[Sequence[int]]) -> Grid:
    return Grid.from_rows(["".join([WALL if cell else OPEN for cell in row]) for row in rows])


def digit_lines(grid: Grid) -> list[str]:
    return [" ".join(row.translate(_AS_DIGITS)) for row in grid.rows()]
