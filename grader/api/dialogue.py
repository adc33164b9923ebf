"""How an answer is had from a program that reads keys and prints. A lab only declares it."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from grader.api.program import Case
from grader.maze.grid import OPEN, WALL, Grid


class Answer(StrEnum):
    """The part of the output that answers for a role, and the value that it becomes."""

    TEXT = "text"  # all that is printed; the call gives the arguments, files and keys
    # Of a FileScript, as positions counted row by row:
    FIRST_PATH = "first-path"
    LAST_PATH = "last-path"
    # Of a MenuScript:
    ROUTE = "route"  # its best route as [row, column] from 0, or None
    PICTURE = "picture"  # {"route": its own route, "answer": the rows drawn}, for the args (grid, route)
    SAVED_FILE = "saved-file"  # {"route": its own route, "answer": the bytes written, or None}
    NEW_MAZE = "new-maze"  # rows of 0 and 1; the call's args are (rows, columns)


class MazeText(Struct, frozen=True):
    """A maze as it is typed, or written to a file."""

    header: str  # with {rows} and {cols}
    separator: str = " "
    wall: str = WALL
    open: str = OPEN

    def sizes(self, rows: int, columns: int) -> str:
        return self.header.format(rows=rows, cols=columns) + "\n"

    def write(self, grid: Grid) -> str:
        symbols = str.maketrans({WALL: self.wall, OPEN: self.open})
        lines = (self.separator.join(row).translate(symbols) + "\n" for row in grid.rows())
        return self.sizes(grid.height, grid.width) + "".join(lines)


class FileScript(Struct, frozen=True):
    """One function loads a maze file, and another prints a walk, a route, or both.

    The key of a case holds the right `walk` and `route`.
    """

    load: str  # the role that takes the file's name
    solve: str  # the role that prints; it takes nothing
    set_size: str  # the role that takes (width, height), for after a loader that gets them wrong
    file: str
    text: MazeText
    samples: tuple[Case, ...]  # never marked: they show how a program is best started, and how it prints
    ordinary_cells: int  # an ordinary maze has at most so many, and a shorter walk

    def is_ordinary(self, case: Case) -> bool:
        return case.size < len(case.grid.cells) <= self.ordinary_cells


class Symbols(Struct, frozen=True):
    """Of a picture. Each is one character."""

    wall: str
    open: str
    route: str
    frame: str


class MenuScript(Struct, frozen=True):
    """A program that loops on a menu, and solves mazes from the top-left cell to the bottom-right one."""

    type_key: str
    generate_key: str
    quit_key: str
    text: MazeText
    symbols: Symbols
    moves: Literal[4, 8]
    # None of these is marked. They show how a program reads and prints.
    live: tuple[Grid, ...]
    dead: Grid
    sequels: tuple[tuple[Grid, Grid], ...]  # typed one after the other, to show what the first leaves behind


class Dialogue(Struct, frozen=True):
    """The roles of one program share a script. Without one, it is a whole program and all that it prints."""

    answer: Answer = Answer.TEXT
    script: FileScript | MenuScript | None = None
