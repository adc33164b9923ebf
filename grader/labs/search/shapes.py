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
_FORKS = (
    # Four directions: dead ends on both sides of the way, and a way that must go up or left.
    "..... .#.#. .#.## .#...",
    "...#. .#... .#.## ##...",
    ".#... .#.#. ...#.",
    "....# .##.# .#... .#.#. ##.#.",
    # Two ways, of which the one that is tried first may be the longer.
    "..... .###. .#... .#.## .....",
)
_WITH_ANY_ENDS = (
    # A step in one direction is blocked, or is free, while the cells diagonally ahead are the opposite.
    "#.# S#G #.#",
    "### S.G ###",
    "..G S#. #..",
    # The goal lies beside an open cell that comes earlier or later in any order of search.
    "#.# .SG #.#",
    "#.## .S.G #.##",
    # A junction must be come back to, more than once.
    "#.#.# S...# #.#.# ###G#",
    # The goal's row and column, swapped, are a cell that can be reached, and the goal cannot.
    "S#G .## ..#",
    # A ring, with the goal a little nearer one way round.
    "S... .##. ..G.",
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


def serpentine(rows: int, columns: int) -> Grid:
    """One corridor that runs down and up, so that the route grows as fast as the maze."""

    def is_open(row: int, column: int) -> bool:
        is_turn = row == (rows - 1 if column % 4 == 1 else 0)
        return column % 2 == 0 or is_turn or (column == columns - 1 and column % 4 == 3)

    cells = (OPEN if is_open(*at) else WALL for at in product(range(rows), range(columns)))
    return Grid(columns, rows, "".join(cells))


def with_any_ends() -> Iterator[list[str]]:
    """Rows with S and G, turned and mirrored in every way, so that each direction meets each trap."""
    for drawn in _WITH_ANY_ENDS:
        rows = drawn.split()
        turned: dict[tuple[str, ...], None] = {}
        for _ in range(4):
            rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
            turned |= {tuple(rows): None, tuple(rows[::-1]): None}
        yield from map(list, turned)


def forks() -> Iterator[Grid]:
    """From corner to corner past junctions, with the way on before, between and after dead ends."""
    for drawn in _FORKS:
        rows = drawn.split()
        yield Grid.from_rows(rows)
        yield Grid.from_rows(["".join(column) for column in zip(*rows, strict=True)])
