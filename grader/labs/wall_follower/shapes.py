"""Constructed mazes, for what random ones show too seldom."""

from collections.abc import Iterator
from itertools import product

from grader.maze.grid import OPEN, WALL, Grid

_TINY_ROOM = 6  # cells inside the border


def _walled(width: int, height: int, open_cells: set[tuple[int, int]]) -> Grid:
    cells = [WALL] * (width * height)
    for row, column in open_cells:
        cells[row * width + column] = OPEN
    return Grid(width, height, "".join(cells))


def _is_tree(cells: set[tuple[int, int]]) -> bool:
    links = sum(((row + 1, column) in cells) + ((row, column + 1) in cells) for row, column in cells)
    # With so few cells, a loop and a loose piece cannot both occur and cancel out, but for one square.
    square = any({(r + 1, c), (r, c + 1), (r + 1, c + 1)} <= cells for r, c in cells)
    return links == len(cells) - 1 and not square


def tiny_mazes() -> Iterator[Grid]:
    """Every maze without loops that has up to six cells inside its border, and at most three a side."""
    sizes = [size for size in product(range(1, 4), repeat=2) if size[0] * size[1] <= _TINY_ROOM]
    for rows, columns in sorted(sizes, key=lambda size: (size[0] + 2) * (size[1] + 2)):
        room = list(product(range(1, rows + 1), range(1, columns + 1)))
        choices = product((False, True), repeat=len(room))
        shapes = ({cell for cell, is_open in zip(room, choice, strict=True) if is_open} for choice in choices)
        for shape in sorted(filter(_is_tree, shapes), key=len):
            for entrance, way_out in product(range(1, columns + 1), repeat=2):
                if (1, entrance) in shape and (rows, way_out) in shape:
                    yield _walled(columns + 2, rows + 2, shape | {(0, entrance), (rows + 1, way_out)})


def comb(width: int, height: int) -> Grid:
    """Every dead end lies on the walker's right, so the walk is longer than the maze has cells."""
    trunk = width - 2
    cells = {(row, trunk) for row in range(height)}
    for row in range(1, height - 2, 3):
        cells.update((row, column) for column in range(1, trunk))
        cells.update((row + 1, column) for column in range(1, trunk - 1, 2))
    return _walled(width, height, cells)


def widened(grid: Grid, width: int) -> Grid:
    """With solid wall added on the right: very large positions for a short walk."""
    return Grid.from_rows([row.ljust(width, WALL) for row in grid.rows()])
