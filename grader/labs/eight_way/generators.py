"""Seeded mazes for this lab. Each has a route, until `cut` takes it away."""

from grader.labs.eight_way.grids import from_lists
from grader.maze.dice import Dice
from grader.maze.generators import ALGORITHMS as CARVERS
from grader.maze.grid import OPEN, WALL, Grid

# A free-form tree need not reach the corners.
ALGORITHMS = ("scatter", *(name for name in CARVERS if name != "free-form"))


def scattered(rows: int, columns: int, percent: int, dice: Dice) -> list[list[int]]:
    """Walls by chance alone, but for open ends. There may be no route."""
    cells = (dice.rolls(rows * columns, 100) < percent).astype(int)
    cells[0] = cells[-1] = 0
    return list(cells.reshape(rows, columns).tolist())


def live_maze(algorithm: str, rows: int, columns: int, dice: Dice) -> Grid:
    if algorithm == "scatter":
        from grader.reference.eight_way.maze import open_a_route

        lists = scattered(rows, columns, 45, dice)
        open_a_route(lists, dice.roll)
        return from_lists(lists)
    # The carved maze without its border. Where a side is even, the exit is one step from the last room.
    width = columns + 2
    carved = CARVERS[algorithm](width, rows + 2, dice).translate(bytes.maketrans(b"\0\1", b"#.")).decode()
    cells = "".join(carved[row * width + 1 : (row + 1) * width - 1] for row in range(1, rows + 1))
    return Grid(columns, rows, cells[:-1] + OPEN)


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
