"""What both formats of maze file share: lines, a title, a header of two sizes, and separators."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import InputError
from grader.core.storage import read_whole
from grader.core.text import decode

MOST_CELLS = 2001 * 2001
_MOST_MB = 40
MOST_LINES = 500_000
_CONTROL = re.compile("[\0-\x08\x0e-\x1f\x7f]")
_INVISIBLE = re.compile("[\ufeff\u200b]|\x1a\\Z")  # byte order marks, and the DOS end of file
_EMPTY = re.compile(r"[\s,;|\"]*|```\w*\s*")
# A word, in a line that has no wall but for the mark of a comment.
_TITLE = re.compile(r"(?=.*?[^\W\d_]{2})\s*+(#++|[^#])[^#]*+")
# No possessive group: Python 3.11.2 matches those wrongly.
_SIZE = re.compile(r"(?:(?<=\d)\s*+[xX×*])?[\s,;|\"]*+(-?[0-9]+)\"?")


class Line(NamedTuple):
    number: int
    text: str


class Header(NamedTuple):
    line: int
    sizes: tuple[str, str]
    body: list[Line]


class MazeText:
    """A file's lines, without the empty ones and without a title."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        if control := _CONTROL.search(text):
            number = text.count("\n", 0, control.start()) + 1
            raise self.error(number, f"the character {control[0]!r} does not belong in a text file")
        if text.count("\n") > MOST_LINES:
            raise InputError(f"{name}: has more than {MOST_LINES:,} lines, the limit for a maze file")
        numbered = enumerate(text.split("\n"), 1)
        lines = [Line(number, line) for number, line in numbered if not _EMPTY.fullmatch(line)]
        if not lines:
            raise InputError(f"{name}: holds no maze: it is empty, or not a text file")
        start = next((index for index, line in enumerate(lines) if not _TITLE.fullmatch(line.text)), 0)
        self.title, self.lines = lines[:start], lines[start:]

    @classmethod
    def read(cls, path: Path) -> "MazeText":
        return cls(str(path), decode(read_whole(path, _MOST_MB)))

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")

    def count(self, characters: str) -> int:
        return sum(line.text.count(character) for line in self.lines for character in characters)

    def header(self) -> Header | None:
        """The two numbers with which the file starts, on one line or two, and what follows them."""
        sizes: list[str] = []
        for index, (number, text) in enumerate(self.lines[:2]):
            end = 0
            while size := _SIZE.match(text, end):
                sizes.append(size[1])
                end = size.end()
                if len(sizes) == 2:
                    rest = [] if _EMPTY.fullmatch(text, end) else [Line(number, text[end:].lstrip(" ,;|"))]
                    return Header(self.lines[0].number, (sizes[0], sizes[1]), rest + self.lines[index + 1 :])
            if not _EMPTY.fullmatch(text, end):
                break
        return None

    def sizes(self, header: Header) -> tuple[int, int]:
        first, second = (int(size[:18]) for size in header.sizes)
        if min(first, second) < 1 or first * second > MOST_CELLS:
            shown = " by ".join(size[:18] for size in header.sizes)
            raise self.error(
                header.line, f"{shown} is no size for a maze, which has 1 to {MOST_CELLS:,} cells"
            )
        return first, second

    def separated(self, lines: Sequence[Line], separator: str) -> list[Line]:
        """The cells of each line of a spreadsheet, which may have empty columns at either side."""
        rows = [Line(number, "".join(text.replace('"', "").split())) for number, text in lines]
        margin = min(len(text) - len(text.lstrip(separator)) for _, text in rows)
        for number, text in rows:
            if 2 * separator in separator + text[margin:].rstrip(separator):
                raise self.error(number, "a cell is empty; every cell needs a character")
        return [Line(number, text.replace(separator, "")) for number, text in rows]

    def check_count(self, header: Header, rows: Sequence[Line], width: int, height: int) -> None:
        count = sum(len(row.text) for row in rows)
        if count == width * height:
            return
        promise = f"the header promises {height} rows of {width}"
        odd = [row for row in rows if len(row.text) != width]
        if odd and len(odd) < len(rows):
            raise self.error(odd[0].number, f"has {len(odd[0].text)} cells, but {promise}")
        if len(rows) > height and not odd:
            raise self.error(rows[height].number, f"the maze goes on, but {promise}")
        raise self.error(header.line, f"{promise}, which is {width * height} cells, but {count} follow")

    def contradiction(self, header: Header, rows: Sequence[Line], width: int, order: str) -> InputError:
        """For lines that have the right number of cells in all, but not the header's shape."""
        if len({len(row.text) for row in rows}) > 1:
            odd = next(row for row in rows if len(row.text) != width)
            return self.error(
                odd.number, f"has {len(odd.text)} cells, but the header promises rows of {width}"
            )
        shape = f"{len(rows)} rows of {len(rows[0].text)}"
        cause = f"the header says {' '.join(header.sizes)}, which means {order}, but the lines are {shape}"
        return self.error(header.line, cause)

    def check_shape(self, rows: Sequence[Line], order: str) -> None:
        """Without a header, each line must be a row."""
        first = rows[0]
        if len(rows) == 1 and len(first.text) > 1:
            raise self.error(first.number, f"one line of cells has no shape; put {order} above it")
        for number, text in rows:
            if len(text) != len(first.text):
                raise self.error(
                    number, f"has {len(text)} cells, but line {first.number} has {len(first.text)}"
                )
        if len(rows) * len(first.text) > MOST_CELLS:
            raise self.error(first.number, f"the maze has more than {MOST_CELLS:,} cells, which is the limit")

    def second_maze(self, row: Line, order: str) -> InputError:
        cause = f"after an empty line this may be another maze; remove that line, or put {order} first"
        return self.error(row.number, cause)


def block_starts(rows: Sequence[Line]) -> list[int]:
    """The indexes of the rows that have more empty lines above them than the others."""
    gaps = [after.number - before.number for before, after in pairwise(rows)]
    usual = max(1, min(gaps, default=1))
    return [index for index, gap in enumerate(gaps, 1) if gap > usual]


def is_wrapped(rows: Sequence[Line]) -> bool:
    """Broken into lines of one length, with a shorter one last, as an editor wraps text."""
    lengths = {len(row.text) for row in rows[1:-1]}
    return len(lengths) == 1 and max(len(rows[0].text), len(rows[-1].text) + 1) <= min(lengths)
