"""Coordinates in what a program printed, whatever words stand around them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from msgspec import Struct

from grader.core.model import Cell

_ESCAPE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_N = r"(-?\d{1,7}+)(?!\d)"
_GAP = r"[ \t]{0,24}"  # bounded, so that a long run of blanks is not read again and again

BRACKETED = re.compile(
    rf"[(\[<{{]{_GAP}+{_N}{_GAP}(?:[,;:、 \t]|\]{_GAP}\[){_GAP}+{_N}{_GAP}+(?:[)\]>}}]|,[^()\n]{{1,12}}\))"
)
LABELLED = (
    re.compile(
        rf"(?<![a-z])(?:rows?|r|x|y|i|line|col|column|c|行|列|横坐标|纵坐标)[ \t:=]*+{_N}[ \t,;]*+"
        rf"(?:and )?(?:col|cols|column|c|x|y|j|row|r|列|行|横坐标|纵坐标)[ \t:=]*+{_N}",
        re.IGNORECASE,
    ),
    re.compile(rf"(?<!\d){_N}{_GAP}[行列][ \t,第]*+{_N}{_GAP}[列行]"),
)
WITH_A_COMMA = re.compile(rf"(?<!\d){_N}{_GAP},{_GAP}{_N}")
# From the most telling to the least. Each finds two numbers.
MARKED_PAIRS = (BRACKETED, *LABELLED, WITH_A_COMMA)
BARE_PAIRS = (
    re.compile(r"(?<!\d)(\d{1,7})[^\d\n]{1,20}(\d{1,7})[^\d\n]*+$", re.MULTILINE),  # the last two of a line
    re.compile(r"^[^\d\n]*+(\d{1,7})[^\d\n]{1,20}(\d{1,7})(?!\d)", re.MULTILINE),  # or the first two
)


class Notation(Struct, frozen=True):
    """One way of writing a cell."""

    pattern: re.Pattern[str] = BRACKETED
    base: int = 0  # what the first row and column are called
    swapped: bool = False  # the column comes first

    def cells(self, pairs: Iterable[tuple[str, str]]) -> list[Cell]:
        """From what the pattern found."""
        base = self.base
        if self.swapped:
            return [(int(row) - base, int(column) - base) for column, row in pairs]
        return [(int(row) - base, int(column) - base) for row, column in pairs]


def notations_in(text: str, patterns: Iterable[re.Pattern[str]]) -> Iterator[Notation]:
    """Every way of reading those of the patterns that the text has."""
    for pattern in patterns:
        if pattern.search(text):
            yield from (Notation(pattern, base, swapped) for swapped in (False, True) for base in (0, 1))


def without_colours(output: str) -> str:
    return _ESCAPE.sub("", output) if "\x1b" in output else output


def plain(output: str) -> str:
    """Without colours, and with Chinese punctuation and wide digits in their ASCII forms."""
    output = without_colours(output)
    if output.isascii():
        return output
    # By line, since most are pictures that need no change, and only a change is slow.
    lines = output.replace("\u3000", "  ").split("\n")
    return "\n".join(unicodedata.normalize("NFKC", line) for line in lines)


def with_brackets(text: str) -> str:
    """With each cell that is plainly one written as (row,column)."""
    for pattern in (BRACKETED, *LABELLED):
        text = pattern.sub(r"(\1,\2)", text)
    return text
