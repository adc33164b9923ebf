"""Pictures of a known maze in what a program printed, however its cells are spaced."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from grader.console.notation import plain
from grader.maze.grid import WALL, Grid

Cut = Callable[[str], list[str]]
Fits = Callable[[int, Sequence[str]], bool]  # whether these cells can be the row of that number

_LIST_ITEM = re.compile(r"""'([^']{1,9})'|"([^"]{1,9})"|(-?\w{1,9})""")


def _packed(line: str) -> list[str]:
    return list("".join(line.split()))


def _list_items(line: str) -> list[str]:
    """Of a row printed as Python prints a list."""
    return ["".join(item) for item in _LIST_ITEM.findall(line)] if "[" in line else []


def _fields(size: int) -> Cut:
    """Cells of so many characters, where a blank may be a cell too."""
    return lambda line: [line[at : at + size].strip() or " " for at in range(0, len(line), size)]


def _double_columns(line: str) -> list[str]:
    """Cells of two console columns, which one Chinese character or symbol fills."""
    return _fields(2)("".join(each if each.isascii() else each + " " for each in line))


# Ways to cut a line into cells.
CUTS: tuple[Cut, ...] = (
    *(_packed, str.split, _fields(1), _fields(2), _double_columns),
    *(_fields(3), _fields(4), _fields(5), _list_items),
)


class Block(NamedTuple):
    rows: list[list[str]]
    top: int  # which of the lines that are not empty it starts on
    spare: int  # how many cells of its lines are no part of it, such as a frame or a prompt


def _row_in(line: list[str], width: int, row: int, fits: Fits) -> list[str] | None:
    spare = len(line) - width
    for start in dict.fromkeys((spare // 2, spare, spare - 1, 0, 1)):
        if 0 <= start <= spare and fits(row, cells := line[start : start + width]):
            return cells
    return None


def blocks(text: str, cut: Cut, grid: Grid, fits: Fits) -> Iterator[Block]:
    """Each run of lines, last first, in which `fits` accepts every row. Frames are passed over."""
    width, height = grid.width, grid.height
    lines = [cut(line) if len(line) >= width - 1 else [] for line in text.split("\n") if line.strip()]
    for line in lines:
        if len(line) == width - 1:
            line.append(" ")  # a blank at the end of a line may have been left out
    top = len(lines) - height
    while top >= 0:
        rows: list[list[str]] = []
        while len(rows) < height and (found := _row_in(lines[top + len(rows)], width, len(rows), fits)):
            rows.append(found)
        if len(rows) == height:
            yield Block(rows, top, sum(len(line) - width for line in lines[top : top + height]))
            top -= height
        else:
            top -= 1


def last_picture(text: str, grid: Grid, wall: str = WALL, symbols: str = "") -> list[list[str]] | None:
    """The last picture of this maze as rows of tokens, with " " for a blank cell.

    Every wall must show as `wall`, and no open cell may unless that is a digit. If `symbols` are given, an
    open cell shows one of them or a number.
    """
    text, rows = plain(text), grid.rows()

    def can_be_open(token: str) -> bool:
        if token.isdecimal():
            return True
        return token != wall and (not symbols or (len(token) == 1 and token in symbols))

    def fits(row: int, shown: Sequence[str]) -> bool:
        pairs = zip(shown, rows[row], strict=True)
        return all(token == wall if cell == WALL else can_be_open(token) for token, cell in pairs)

    found = [block for cut in CUTS if (block := next(blocks(text, cut, grid, fits), None))]
    if not found:
        return None
    # Any line of words fits a maze with few walls, if enough of it is passed over.
    tidy = [block for block in found if block.spare <= 2 * grid.height] or found
    return max(tidy, key=lambda block: (block.top, -block.spare)).rows
