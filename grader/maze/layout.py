"""What both formats of maze file share: lines, a title, a header of two sizes, and separators."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from grader.core.storage import read_whole
from grader.core.text import decode
from grader.maze.errors import MazeError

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


class FileLine(NamedTuple):
    number: int
    text: str


class Header(NamedTuple):
    line: int
    sizes: tuple[str, str]
    body: list[FileLine]


class MazeFile:
    """A file's lines, without the empty ones and without a title."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        if control := _CONTROL.search(text):
            number = text.count("\n", 0, control.start()) + 1
            raise self.error(number, "control-character", character=control[0])
        if text.count("\n") > MOST_LINES:
            raise self.error(0, "too-many-lines", limit=MOST_LINES)
        numbered = enumerate(text.split("\n"), 1)
        lines = [FileLine(number, line) for number, line in numbered if not _EMPTY.fullmatch(line)]
        if not lines:
            raise self.error(0, "no-maze")
        start = next((index for index, line in enumerate(lines) if not _TITLE.fullmatch(line.text)), 0)
        self.title, self.lines = lines[:start], lines[start:]

    @classmethod
    def read(cls, path: Path) -> "MazeFile":
        return cls(str(path), decode(read_whole(path, _MOST_MB)))

    def error(self, line: int, label: str, /, **facts: object) -> MazeError:
        return MazeError(self.name, line, label, **facts)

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
                    rest = (
                        [] if _EMPTY.fullmatch(text, end) else [FileLine(number, text[end:].lstrip(" ,;|"))]
                    )
                    return Header(self.lines[0].number, (sizes[0], sizes[1]), rest + self.lines[index + 1 :])
            if not _EMPTY.fullmatch(text, end):
                break
        return None

    def sizes(self, header: Header) -> tuple[int, int]:
        first, second = (int(size[:18]) for size in header.sizes)
        if min(first, second) < 1 or first * second > MOST_CELLS:
            raise self.error(header.line, "bad-size", first=first, second=second, limit=MOST_CELLS)
        return first, second

    def separated(self, lines: Sequence[FileLine], separator: str) -> list[FileLine]:
        """The cells of each line of a spreadsheet, which may have empty columns at either side."""
        rows = [FileLine(number, "".join(text.replace('"', "").split())) for number, text in lines]
        margin = min(len(text) - len(text.lstrip(separator)) for _, text in rows)
        for number, text in rows:
            if 2 * separator in separator + text[margin:].rstrip(separator):
                raise self.error(number, "empty-cell")
        return [FileLine(number, text.replace(separator, "")) for number, text in rows]

    def check_count(self, header: Header, rows: Sequence[FileLine], width: int, height: int) -> None:
        count = sum(len(row.text) for row in rows)
        if count == width * height:
            return
        promise = {"height": height, "width": width}
        odd = [row for row in rows if len(row.text) != width]
        if odd and len(odd) < len(rows):
            raise self.error(odd[0].number, "row-against-header", count=len(odd[0].text), **promise)
        if len(rows) > height and not odd:
            raise self.error(rows[height].number, "rows-left-over", **promise)
        raise self.error(header.line, "count-against-header", count=count, promised=width * height, **promise)

    def contradiction(self, header: Header, rows: Sequence[FileLine], width: int, order: str) -> MazeError:
        """For lines that have the right number of cells in all, but not the header's shape."""
        if len({len(row.text) for row in rows}) > 1:
            number, text = next(row for row in rows if len(row.text) != width)
            height = sum(len(row.text) for row in rows) // width
            return self.error(number, "row-against-header", count=len(text), height=height, width=width)
        shape = {"height": len(rows), "width": len(rows[0].text)}
        return self.error(
            header.line, "shape-against-header", sizes=" ".join(header.sizes), order=order, **shape
        )

    def check_shape(self, rows: Sequence[FileLine], order: str) -> None:
        """Without a header, each line must be a row."""
        first, width = rows[0].number, len(rows[0].text)
        if len(rows) == 1 and width > 1:
            raise self.error(first, "no-shape", order=order)
        for number, text in rows:
            if len(text) != width:
                raise self.error(number, "row-against-first", count=len(text), first=first, width=width)
        if len(rows) * width > MOST_CELLS:
            raise self.error(first, "too-many-cells", limit=MOST_CELLS)


def block_starts(rows: Sequence[FileLine]) -> list[int]:
    """The indexes of the rows that have more empty lines above them than the others."""
    gaps = [after.number - before.number for before, after in pairwise(rows)]
    usual = max(1, min(gaps, default=1))
    return [index for index, gap in enumerate(gaps, 1) if gap > usual]


def is_wrapped(rows: Sequence[FileLine]) -> bool:
    """Broken into lines of one length, with a shorter one last, as an editor wraps text."""
    lengths = {len(row.text) for row in rows[1:-1]}
    return len(lengths) == 1 and max(len(rows[0].text), len(rows[-1].text) + 1) <= min(lengths)
