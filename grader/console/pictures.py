"""Pictures of a known maze in what a program printed, however its cells are spaced."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from grader.console.notation import plain
from grader.maze.grid import WALL, Grid

Cut = Callable[[str], list[str]]
Fits = Callable[[int, Sequence[str]], bool]  # whether these cells can be the row of that number

_LINES_AFTER = 20  # that may follow a picture, besides another picture
_RULE = "-+=_─┼├┤┌┐└┘┬┴"  # of a line between two rows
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


def _with_single_blanks(line: str) -> list[str]:
    """Cells of any width, where a blank may be a cell too."""
    return re.findall(r"(\S++| )(?: |$)", line)


def _between_bars(line: str) -> list[str]:
    cells = re.split(r"[|│\t]", line.strip("|│"))
    return [cell.strip() or " " for cell in cells]


# Ways to cut a line into cells.
CUTS: tuple[Cut, ...] = (
    *(_packed, str.split, _fields(1), _fields(2), _double_columns),
    *(_fields(3), _fields(4), _fields(5), _list_items),
)


class Block(NamedTuple):
    rows: list[list[str]]
    top: int  # which of the lines that are not empty it starts on
    margins: list[str]  # of each line: what is no part of it, such as a frame or a prompt


def _row_in(line: list[str], width: int, row: int, fits: Fits) -> tuple[list[str], str] | None:
    """With its margin."""
    spare = len(line) - width
    is_numbered = spare > 0 and "".join(line[:spare]).strip(" :|") in (str(row), str(row + 1))
    for start in dict.fromkeys((spare if is_numbered else spare // 2, spare // 2, spare, spare - 1, 0, 1)):
        if 0 <= start <= spare and fits(row, cells := line[start : start + width]):
            return cells, "".join(line[:start] + line[start + width :])
    return None


def blocks(text: str, cut: Cut, grid: Grid, fits: Fits, may_overlap: bool = False) -> Iterator[Block]:
    """Each run of lines, last first, in which `fits` accepts every row. Frames are passed over."""
    width, height = grid.width, grid.height
    lines = [cut(line) if len(line) >= width - 1 else [] for line in text.split("\n") if line.strip()]
    for line in lines:
        if len(line) == width - 1:
            line.append(" ")  # a blank at the end of a line may have been left out
    top = len(lines) - height
    while top >= 0:
        found: list[tuple[list[str], str]] = []
        while len(found) < height and (row := _row_in(lines[top + len(found)], width, len(found), fits)):
            found.append(row)
        if is_whole := len(found) == height:
            yield Block([cells for cells, _ in found], top, [margin for _, margin in found])
        top -= height if is_whole and not may_overlap else 1


def last_picture(
    text: str, grid: Grid, wall: str = WALL, symbols: str = "", mark: str = ""
) -> list[list[str]] | None:
    """The last picture of this maze as rows of tokens, with " " for a blank cell.

    Every wall must show as `wall`, and no open cell may unless that is a digit. Any line of words or stars
    fits a maze with few walls, so a picture comes first that has little beside it, that holds the `mark`
    (without one, a number), and whose open cells show nothing else but the `symbols`.
    """
    rows, rule = grid.rows(), "".join(set(_RULE) - set(symbols + wall + mark)) + " "
    text = "\n".join(line for line in plain(text).split("\n") if line.strip(rule))

    def is_usual(token: str) -> bool:
        return token.isdecimal() or (len(token) == 1 and token in symbols + mark)

    def is_mark(token: str) -> bool:
        return token == mark if mark else token.isdecimal() and token not in (*symbols, wall)

    def pictures(can_be_open: Callable[[str], bool]) -> Iterator[Block]:
        def fits(row: int, shown: Sequence[str]) -> bool:
            pairs = zip(shown, rows[row], strict=True)
            return all(token == wall if cell == WALL else can_be_open(token) for token, cell in pairs)

        for cut in (*CUTS, _with_single_blanks, _between_bars):
            yield from islice(blocks(text, cut, grid, fits, may_overlap=True), 2 * grid.height + _LINES_AFTER)

    def merit(block: Block) -> tuple[bool, bool, int, int]:
        is_marked = any(is_mark(token) for row in block.rows for token in row)
        return _is_tidy(block, mark), is_marked, block.top, -sum(map(len, block.margins))

    best = max(pictures(is_usual), key=merit, default=None)
    if not best or not all(merit(best)[:2]):
        # With signs of its own, as for the cells that it has tried. Words would pass for those.
        others = pictures(lambda token: token.isdecimal() or (len(token) == 1 and token != wall))
        other = max(
            (each for each in others if merit(each)[1] or not any(each.margins)), key=merit, default=None
        )
        if other and (not best or merit(other)[:2] > merit(best)[:2]):
            best = other
    return best.rows if best else None


def _is_tidy(block: Block, mark: str) -> bool:
    """Beside it there is only a frame or the rows' numbers, and before it perhaps a prompt."""
    if mark and any(mark in margin for margin in block.margins):
        return False
    return not any(character.isalpha() for margin in block.margins[1:] for character in margin)
