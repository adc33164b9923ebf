"""Seeded mazes for this lab. Each has a route, until `cut` takes it away."""

from grader.labs.eight_way.grids import as_lists, from_lists
from grader.labs.search.generators import carved, scattered_grid
from grader.maze.dice import Dice
from grader.maze.generators import ALGORITHMS as CARVERS
from grader.maze.grid import WALL, Grid

# A free-form tree need not reach the corners.
ALGORITHMS = ("scatter", *(name for name in CARVERS if name != "free-form"))


def live_maze(algorithm: str, rows: int, columns: int, dice: Dice) -> Grid:
    if algorithm == "scatter":
        from grader.reference.eight_way.maze import open_a_route

        lists = as_lists(scattered_grid(rows, columns, 45, dice))
        open_a_route(lists, dice.roll)
        return from_lists(lists)
    return carved(algorithm, rows, columns, dice)


def cut(grid: Grid, dice: Dice) -> Grid:
    """Dead by a staircase of walls two cells thick, since a step changes row + column by two at most."""
    last = grid.height + grid.width - 2
    if last < 3:  # no room between the ends
        return Grid(grid.width, grid.height, grid.cells[:-1] + WALL)
    band = 1 + (last - 2) // 2 + dice.roll((last - 1) // 2)
    cells = list(grid.cells)
    for row in range(grid.height):
        for column in (band - row, band + 1 - row):
            if 0 <= column < grid.width:
                cells[row * grid.width + column] = WALL
    return Grid(grid.width, grid.height, "".join(cells))
