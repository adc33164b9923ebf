"""Mazes built to show one mistake each, which random ones seldom do."""

from collections.abc import Iterator
from itertools import product

from grader.maze.grid import OPEN, WALL, Grid

_DRAWN = (
    # Each needs the step that a search is least likely to have: N, NE, SW, W, NW.
    ".#... .#.#. .#.#. .#.#. ...#.",
    ".#.# ..#.",
    ".# #. .# #.",
    "..... ####. ..... .#### .....",
    ".##..# .#.##. .##.#. #..##.",
    # A diagonal step between two walls, and past one.
    ".## #.# ##.",
    "..# #.. ##.",
    # A negative index finds a short cut round the wall.
    ".#... .#.#. ...#. ###.. .....",
    "...#. ##.#. ...#. .##.. .....",
    # The way that heads for the exit is a dead end, or is the longer one.
    "..... .###. .#.## .#... ..##.",
    "....# .##.# .#.## .#### .....",
    "...#.. .#.#.. .##.#. .####. ......",
    # Fewest steps is not least distance.
    "..## .#.# .##. .#.# #...",
    "..# .#. #.. ##.",
    ".#.### #.#.## #.##.# ##....",
    # Many routes.
    "... ... ...",
    "... .#. ...",
    # Dead: shut in, shut out, cut in two, and a route but for a wall on one end or both.
    ".#. ##. ...",
    "... .## .#.",
    ".#. .#. .#.",
    ".... #### ....",
    "..#.. ..#.. ..#..",
    "#.. .#. ...",
    "... .#. ..#",
    "#... .##. ...#",
)


def tiny_mazes() -> Iterator[Grid]:
    """Every maze of up to four cells but for the long thin ones, and every one of six with open ends."""
    for height, width in ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (2, 3), (3, 2)):
        for cells in map("".join, product(OPEN + WALL, repeat=height * width)):
            if len(cells) in (1, 2, 4) or cells[0] == cells[-1] == OPEN:
                yield Grid(width, height, cells)


def drawn_mazes() -> list[Grid]:
    return sorted((Grid.from_rows(rows.split()) for rows in _DRAWN), key=lambda grid: len(grid.cells))


def hall(rows: int, columns: int) -> Grid:
    """No walls at all: a search that lets a cell into its queue twice explodes here."""
    return Grid(columns, rows, OPEN * (rows * columns))


def sealed_hall(rows: int, columns: int) -> Grid:
    """Walls round the exit only: a search that forgets where it has been tries every path."""
    last_rows = [OPEN * (columns - 2) + end for end in (WALL + WALL, WALL + OPEN)]
    return Grid.from_rows([OPEN * columns] * (rows - 2) + last_rows)


def serpentine(side: int) -> Grid:
    """One corridor that runs down and up, so that the route grows as fast as the maze."""

    def is_open(row: int, column: int) -> bool:
        return column % 2 == 0 or row == (side - 1 if column % 4 == 1 else 0)

    return Grid(side, side, "".join(OPEN if is_open(*at) else WALL for at in product(range(side), repeat=2)))
