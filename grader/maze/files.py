"""The two formats of maze file. Where a file could mean two mazes, it is refused."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from grader.maze.grid import OPEN, WALL, Grid
from grader.maze.layout import MOST_LINES, FileLine, Header, MazeFile, block_starts, is_wrapped

_WIDTH_FIRST = "width-first"
_ROWS_FIRST = "rows-first"
_SEPARATORS = ",;|"
_FROM_DIGITS = str.maketrans("10", WALL + OPEN)


def read_walled(path: Path) -> Grid:
    return parse_walled(MazeFile.read(path))


def read_digits(path: Path) -> Grid:
    return parse_digits(MazeFile.read(path))


def parse_walled(file: MazeFile) -> Grid:
    """Perhaps the width and the height, then the cells: '#' is a wall, and any other character is open."""
    if not file.count(WALL):
        raise file.error(file.lines[0].number, "no-walls")
    if header := file.header():
        width, height = file.sizes(header)
        rows = _walled_rows(file, header.body, width * height)
        file.check_count(header, rows, width, height)
        _check_walled_lines(file, header, rows, width)
    else:
        rows = _walled_rows(file, file.lines, None)
        file.check_shape(rows, _WIDTH_FIRST)
        width, height = len(rows[0].text), len(rows)
        for start in block_starts(rows):
            if all(row.text.count(WALL) >= width - 1 for row in rows[start - 1 : start + 1]):  # two borders
                raise file.error(rows[start].number, "second-maze", order=_WIDTH_FIRST)
        for number, text in file.title[-1:]:
            if len("".join(text.split())) == width:
                raise file.error(number, "title-or-row", order=_WIDTH_FIRST)
    # Any other character would be several cells to a program that reads bytes.
    cells = re.sub("[^!-~]", OPEN, _joined(rows))
    if not cells[:width].strip(WALL):
        raise file.error(rows[0].number, "no-entrance")
    return Grid(width, height, cells)


def _walled_rows(file: MazeFile, lines: Sequence[FileLine], count: int | None) -> list[FileLine]:
    """A comma is an open cell, unless there is one between every two cells and the count needs it gone."""
    rows = [FileLine(number, "".join(text.split())) for number, text in lines]
    cells = _joined(rows)
    if len(cells) == count:
        return rows
    for separator in _SEPARATORS:
        touching = re.compile(f"[^{separator}\\s]{{2}}")
        if separator in cells and not any(touching.search(text.replace('"', "")) for _, text in lines):
            return file.separated(lines, separator)
    drawn = [line for line in lines if re.search(r"\S\S", line.text) and re.search(r"\S\s+\S", line.text)]
    if drawn and (count is None or sum(len(line.text) for line in lines) == count):
        raise file.error(drawn[0].number, "blank-cells")
    return rows


def _check_walled_lines(file: MazeFile, header: Header, rows: Sequence[FileLine], width: int) -> None:
    """Line breaks mean nothing, but lines or side walls that show another shape outweigh the header."""
    cells, lengths = _joined(rows), {len(row.text) for row in rows}
    height = len(cells) // width
    if lengths == {width}:
        return
    fits = _has_sides(cells, width)
    if len(rows) == 1:
        if not fits and _has_sides(cells, height):
            raise file.error(header.line, "sides-against-header", order=_WIDTH_FIRST, width=height)
        return
    other_shape = _has_sides(cells, min(lengths)) if len(lengths) == 1 else len(rows) == height
    if not fits or (other_shape and not is_wrapped(rows)):
        raise file.contradiction(header, rows, width, _WIDTH_FIRST)


def _has_sides(cells: str, width: int) -> bool:
    return set(cells[::width] + cells[width - 1 :: width]) == {WALL}


def parse_digits(file: MazeFile) -> Grid:
    """Perhaps the rows and the columns, then the cells: 1 is a wall, and 0 is open."""
    header = file.header()
    if header and _is_digit_header(file, header):
        height, width = file.sizes(header)
        rows = _digit_rows(file, header.body)
        file.check_count(header, rows, width, height)
        lengths = {len(row.text) for row in rows}
        flowing = len(rows) == 1 or (len(rows) != height and (lengths == {1} or is_wrapped(rows)))
        if lengths != {width} and not flowing:
            raise file.contradiction(header, rows, width, _ROWS_FIRST)
    else:
        rows = _digit_rows(file, file.lines)
        if not rows:
            raise file.error(file.lines[0].number, "no-cells")
        file.check_shape(rows, _ROWS_FIRST)
        height, width = len(rows), len(rows[0].text)
        starts = block_starts(rows)
        heights = {end - start for start, end in pairwise([0, *starts, height])}
        # An empty line means nothing, unless it leaves parts that look like mazes of their own.
        if starts and min(heights) >= (min(3, width) if len(heights) == 1 else width):
            raise file.error(rows[starts[0]].number, "second-maze", order=_ROWS_FIRST)
        for number, text in file.title:
            if len(re.findall("[01]", text)) >= max(2, width - 1):
                raise file.error(number, "title-or-row", order=_ROWS_FIRST)
    return Grid(width, height, _joined(rows).translate(_FROM_DIGITS))


def _is_digit_header(file: MazeFile, header: Header) -> bool:
    """Sizes such as 1, 10 and 11 look like cells too."""
    first, second = header.sizes
    if (first + second).strip("01"):
        return first[0] != "0" or len(first) < 3  # else a packed row with a stray digit
    if "0" in (first[0], second[0]):
        return False
    if first == second == "1":
        return len(file.lines) == 2 and file.count("01") == 3 and len(header.body) == 1
    on_two_lines = len(re.findall("[01]+", file.lines[0].text)) == 1
    if not on_two_lines:
        return True
    lengths = {line.text.count("0") + line.text.count("1") for line in file.lines}
    cells = file.count("01") - len(first + second)
    return len(lengths) > 1 and cells == int(first[:18]) * int(second[:18])


def _digit_rows(file: MazeFile, lines: Sequence[FileLine]) -> list[FileLine]:
    if file.count("]}") > MOST_LINES:
        raise file.error(file.lines[0].number, "too-many-rows", limit=MOST_LINES)
    # In a list copied from a program, a closing bracket ends a row, and 1 may be written 1.0.
    pieces = [
        FileLine(number, re.sub(r"[\[{]|(?<![\d.][01])(?<=[01])\.0*(?:[eE]\+0+)?(?![\d.])", "", piece))
        for number, text in lines
        for piece in re.split(r"[\]}][\s,;]*", text)
    ]
    for number, text in pieces:
        if stray := re.search(r'[^01\s,;|"]', text):
            raise file.error(number, "stray-character", character=stray[0])
    rows = [FileLine(number, re.sub("[;|]", ",", text)) for number, text in pieces if re.search("[01]", text)]
    return file.separated(rows, ",") if rows else []


def _joined(rows: Sequence[FileLine]) -> str:
    return "".join(row.text for row in rows)
