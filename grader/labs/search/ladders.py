"""Mazes of growing size, on which run time is measured. Each leads from corner to corner."""

from collections.abc import Iterator
from itertools import product

from grader.maze.dice import Dice
from grader.maze.grid import OPEN, WALL, Grid

_SHARES = (0.1, 0.26, 0.51, 1)  # of the largest sides
_CELLS_PER_PILLAR = 25


def rungs(dice: Dice, largest: tuple[int, int]) -> Iterator[tuple[str, str, Grid]]:
    """The id, group and maze of each. None has more rows or columns than `largest`."""
    sizes = [[max(3, round(side * share)) for side in largest] for share in _SHARES]
    for number, (rows, columns) in enumerate(sizes, 1):
        yield f"ladder-corridor-{number}", "ladder", _corridor(rows, columns, dice)
    for number, (rows, columns) in enumerate(sizes, 1):
        group = "ladder" if number < len(sizes) else "reserve"
        yield f"ladder-hall-{number}", group, _hall(rows, columns, dice)


def _corridor(rows: int, columns: int, dice: Dice) -> Grid:
    """It runs down and up, so that the route grows as fast as the maze."""
    walls: set[tuple[int, int]] = set()
    for column in range(1, columns - 1, 2):
        from_end = dice.roll(1 + rows // 12)
        gap = rows - 1 - from_end if column % 4 == 1 else from_end
        walls.update((row, column) for row in range(rows) if row != gap)
    return _with_walls(rows, columns, walls)


def _hall(rows: int, columns: int, dice: Dice) -> Grid:
    """Nearly all is open, and the exit lies behind a screen, so that even a guided search sees it all."""
    gap = dice.roll(1 + rows // 6)
    screen = {(row, columns - 2) for row in range(rows) if row != gap}
    # No two pillars touch, so they close no way, even to a search in four directions.
    places = list(product(range(1, rows - 1, 2), range(1, columns - 3, 2)))
    pillars = {places[index] for index in dice.order(len(places))[: rows * columns // _CELLS_PER_PILLAR]}
    return _with_walls(rows, columns, screen | pillars)


def _with_walls(rows: int, columns: int, walls: set[tuple[int, int]]) -> Grid:
    cells = (WALL if cell in walls else OPEN for cell in product(range(rows), range(columns)))
    return Grid(columns, rows, "".join(cells))
