"""The mazes that a menu program prints: in the lab's symbols, and as digits."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from msgspec.structs import replace

from grader.api.dialogue import MenuScript, Symbols
from grader.console.routes import Puzzle, Route
from grader.core.model import Cell
from grader.maze.flood import is_live
from grader.maze.grid import OPEN, WALL, Grid

_BLANK = re.compile("[^\\S\n]+|[\ufe0e\ufe0f]")  # also what selects a symbol's style
_LONGEST_LINE = 1000
_ARROWS = "→↓←↑"
_IS_DRAWN = re.compile(r"[^\w(),:：]+").fullmatch


def _lines(text: str) -> list[str]:
    return [line[-_LONGEST_LINE:] for line in _BLANK.sub("", text).split("\n") if line]


def picture(grid: Grid, route: Sequence[Cell], symbols: Symbols) -> list[str]:
    rows = [[symbols.wall if cell == WALL else symbols.open for cell in row] for row in grid.rows()]
    for row, column in route:
        if 0 <= row < grid.height and 0 <= column < grid.width:
            rows[row][column] = symbols.route
    return ["".join(row) for row in rows]


@lru_cache(maxsize=256)
def _row_pattern(symbols: Symbols, width: int, has_entrance: bool, has_exit: bool) -> re.Pattern[str]:
    """It gives a row's cells, but for an end that is marked by a sign of its own, which it gives as empty."""
    own = re.escape(symbols.wall + symbols.open + symbols.route)
    end = f"(?:([{own}])|[^{own}{re.escape(symbols.frame)}])"
    has_exit = has_exit and not (has_entrance and width == 1)
    inner = f"([{own}]{{{width - has_entrance - has_exit}}})"
    first, last = end if has_entrance else "()", end if has_exit else "()"
    return re.compile(f"[^{own}]*{first}{inner}{last}[^{own}]*+")


def _is_row(line: str, rows: Sequence[str], index: int, symbols: Symbols) -> bool:
    row = rows[index]
    found = _row_pattern(symbols, len(row), index == 0, index == len(rows) - 1).fullmatch(line)
    if not found:
        return False
    first, inner, last = found.groups("")
    return (
        first in ("", row[0], symbols.route)
        and last in ("", row[-1], symbols.route)
        and row.startswith(inner, 1 if index == 0 else 0)
    )


def draws(text: str, grid: Grid, route: Sequence[Cell], symbols: Symbols) -> bool:
    """Whether the picture is there, whatever its frame, and however its two ends are marked."""
    rows, lines = picture(grid, route, symbols), _lines(text)
    return any(
        all(_is_row(lines[top + index], rows, index, symbols) for index in range(grid.height))
        for top in range(len(lines) - grid.height + 1)
    )


def nearest_picture(text: str, grid: Grid, symbols: Symbols, last: bool) -> list[str]:
    """The first or the last block of symbols that is nearest to the maze's size."""
    own = re.escape(symbols.wall + symbols.open + symbols.route)
    label = re.compile(rf"^\w++(?=[{own}])|(?<=[{own}])\w++$")  # such as "exit"
    frame = str.maketrans("", "", symbols.frame + _ARROWS)
    lines = [label.sub("", line.translate(frame)) for line in _BLANK.sub("", text).split("\n")]
    found = [list(block) for drawn, block in groupby(lines, lambda line: bool(_IS_DRAWN(line))) if drawn]
    if last:
        found.reverse()

    def unlikeness(block: list[str]) -> tuple[bool, int]:
        drawn = "".join(block)
        return not re.search(f"[{own}]", drawn), abs(len(drawn) - len(grid.cells))

    return min(found, key=unlikeness, default=[])


def _marks(text: str, grid: Grid, symbols: Symbols) -> set[Cell]:
    rows = nearest_picture(text, grid, symbols, last=True)
    return {(r, c) for r, row in enumerate(rows) for c, symbol in enumerate(row) if symbol == symbols.route}


def marks_join_ends(text: str, puzzle: Puzzle, symbols: Symbols) -> bool:
    """Whether the last picture's marks are all on open cells, and some of them make a route."""
    grid, marks = puzzle.grid, _marks(text, puzzle.grid, symbols)
    cells = "".join(OPEN if divmod(at, grid.width) in marks else WALL for at in range(len(grid.cells)))
    is_joined = is_live(replace(grid, cells=cells), puzzle.moves)
    return is_joined and all(grid.is_open(*cell) for cell in marks)


def drawn_route(text: str, puzzle: Puzzle, symbols: Symbols) -> Route:
    """The marked cells of the last picture in order, if they make a route."""
    left = _marks(text, puzzle.grid, symbols)
    route = [puzzle.start] if puzzle.start in left else []
    left.discard(puzzle.start)
    while route and (onward := _next_mark(route[-1], left)):
        route.append(onward)
        left.remove(onward)
    return route if not left and puzzle.is_route(route) else []


def _next_mark(cell: Cell, marks: set[Cell]) -> Cell | None:
    """A straight step comes before a diagonal one, which would leave a corner behind."""
    row, column = cell
    around = [(r, c) for r in range(row - 1, row + 2) for c in range(column - 1, column + 2)]
    marked = [other for other in around if other in marks]
    return min(marked, key=lambda other: other[0] != row and other[1] != column, default=None)


def _blocks(rows: Sequence[str], digits: str) -> Iterator[list[str]]:
    """Runs of equally long rows of those digits. The first may share its line with a prompt."""
    at = 0
    for length, group in groupby(rows, lambda row: 0 if row.strip(digits) else len(row)):
        block = list(group)
        if length:
            yield block
            if at and len(first := rows[at - 1][-length:]) == length and not first.strip(digits):
                yield [first, *block]
        at += len(block)


def printed_mazes(text: str, script: MenuScript) -> Iterator[Grid]:
    """Those in digits, and then those in symbols."""
    symbols, digits = script.symbols, script.text.wall + script.text.open
    own = symbols.wall + symbols.open + symbols.route
    as_cells = str.maketrans(digits + own, WALL + OPEN + WALL + OPEN + OPEN)
    lines = _lines(text.replace(",", ""))
    for block in _blocks(lines, digits):
        yield Grid.from_rows([row.translate(as_cells) for row in block])
    other = re.compile(f"[^{re.escape(own)}]+")
    for block in _blocks([other.sub("", line) for line in lines], own):
        yield Grid.from_rows([row.translate(as_cells) for row in block])
    for line in lines:  # a maze of one row, on the prompt's line
        if row := line[len(line.rstrip(digits)) :]:
            yield Grid.from_rows([row.translate(as_cells)])


def _unframed(grid: Grid) -> Grid | None:
    rows = grid.rows()
    if min(grid.width, grid.height) < 3 or OPEN in rows[0] + rows[-1]:
        return None
    return Grid.from_rows([row[1:-1] for row in rows[1:-1]])


def shows(text: str, grid: Grid, script: MenuScript) -> bool:
    """Whether the maze is printed at all, in digits or in symbols, with or without a route."""
    if any(grid in (printed, _unframed(printed)) for printed in printed_mazes(text, script)):
        return True
    symbols = script.symbols
    return draws(text.replace(symbols.route, symbols.open), grid, (), symbols)


def generated(text: str, height: int, width: int, script: MenuScript) -> Grid | None:
    """A maze of that size, a live one if several are printed."""
    dead = None
    for printed in printed_mazes(text, script):
        maze = printed if (printed.height, printed.width) == (height, width) else _unframed(printed)
        if maze and (maze.height, maze.width) == (height, width):
            if is_live(maze, script.moves):
                return maze
            dead = dead or maze
    return dead


def largest_maze(text: str, script: MenuScript) -> Grid | None:
    return max(printed_mazes(text, script), key=lambda grid: len(grid.cells), default=None)
