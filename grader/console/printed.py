"""Coordinates and pictures in what a console program printed, whatever words stand around them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from grader.core.model import Cell

Cut = Callable[[str], list[str]]

_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_N = r"(-?\d{1,7})(?!\d)"
_GAP = r"[ \t]*"
# From the most telling to the least. Each finds two numbers.
NOTATIONS = tuple(
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        rf"[(\[<{{]{_GAP}{_N}{_GAP}(?:[,;:、 \t]|\]{_GAP}\[){_GAP}{_N}{_GAP}(?:[)\]>}}]|,[^()\n]{{1,12}}\))",
        rf"(?<![a-z])(?:rows?|r|x|y|i|line|col|column|c|行|列|横坐标|纵坐标)[ \t:=]*{_N}[ \t,;]*"
        rf"(?:and )?(?:col|cols|column|c|x|y|j|row|r|列|行|横坐标|纵坐标)[ \t:=]*{_N}",
        rf"(?<!\d){_N}{_GAP}[行列][ \t,第]*{_N}{_GAP}[列行]",
        rf"(?<!\d){_N}{_GAP},{_GAP}{_N}",
        r"(?<!\d)(\d{1,7})[^\d\n]{1,20}(\d{1,7})[^\d\n]*$",  # the last two numbers of a line
        r"^[^\d\n]*(\d{1,7})[^\d\n]{1,20}(\d{1,7})(?!\d)",  # or the first two
    )
)


def plain(output: str) -> str:
    """Without colours, and with Chinese punctuation and wide digits in their ASCII forms."""
    output = _ESCAPE.sub("", output) if "\x1b" in output else output
    return output if output.isascii() else unicodedata.normalize("NFKC", output.replace("\u3000", "  "))


def coordinates(text: str, notation: re.Pattern[str], swapped: bool, origin: int) -> list[Cell]:
    pairs = notation.findall(text)
    if swapped:
        return [(int(row) - origin, int(column) - origin) for column, row in pairs]
    return [(int(row) - origin, int(column) - origin) for row, column in pairs]


def _by_columns(size: int) -> Cut:
    """Cells of a fixed number of console columns, where a blank may be a cell too."""

    def split(line: str) -> list[str]:
        if size > 1 and not line.isascii():
            line = "".join(c if c.isascii() else c + " " for c in line)
        return [line[at : at + size].strip() or " " for at in range(0, len(line), size)]

    return split


def _characters(size: int) -> Cut:
    return lambda line: [line[at : at + size].strip() or " " for at in range(0, len(line), size)]


# Ways to cut a line into cells.
CUTS: tuple[Cut, ...] = (
    lambda line: list("".join(line.split())),
    lambda line: line.split(),
    _characters(1),
    _characters(2),
    _by_columns(2),
    _characters(3),
)


def pictures(
    text: str, cut: Cut, width: int, height: int, fits: Callable[[int, Sequence[str]], bool]
) -> Iterator[list[list[str]]]:
    """Each block of lines, last first, in which `fits` accepts every row. Frames are passed over."""
    lines = [cut(line) for line in text.split("\n") if line.strip()]

    def row_in(line: list[str], row: int) -> list[str] | None:
        line = line + [" "] * (width - len(line)) * (len(line) >= width - 1)
        spare = len(line) - width
        for start in dict.fromkeys((spare // 2, spare, spare - 1, 0, 1)):
            if 0 <= start <= spare and fits(row, cells := line[start : start + width]):
                return cells
        return None

    top = len(lines) - height
    while top >= 0:
        rows: list[list[str]] = []
        while len(rows) < height and (found := row_in(lines[top + len(rows)], len(rows))):
            rows.append(found)
        if len(rows) == height:
            yield rows
        top -= height if len(rows) == height else 1
