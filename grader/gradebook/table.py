"""CSV files as spreadsheets and editors save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path

from msgspec import Struct

from grader.core.errors import InputError
from grader.core.storage import read_whole
from grader.core.text import decode

_MOST_MB = 64
_SEPARATORS = ",;\t，|"

Rows = Sequence[Sequence[str]]


class Table(Struct):
    path: Path
    rows: list[list[str]]
    lines: list[int]  # where each row starts
    header: int  # the index of the row of titles
    separator: str

    def body(self) -> list[int]:
        """The rows below the titles that are not empty."""
        below = range(self.header + 1, len(self.rows))
        return [row for row in below if any(cell.strip() for cell in self.rows[row])]

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column].strip() if column is not None and column < len(cells) else ""

    @property
    def last_column(self) -> int:
        """The last that has a title."""
        return max(index for index, cell in enumerate(self.rows[self.header]) if cell.strip())

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {problem}")


def read_table(path: Path, find_header: Callable[[Rows], int | None], wanted: str) -> Table:
    """The separator is the one with which `find_header` finds the most titles. `wanted` is the error."""
    data = read_whole(path, _MOST_MB)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: this is a workbook. Save it as CSV UTF-8.")
    text = decode(data).removeprefix("\ufeff")
    tables = []
    for separator in _SEPARATORS:
        rows, lines, fault = _split(text, separator)
        if (header := find_header(rows)) is not None:
            tables.append((Table(path, rows, lines, header, separator), fault))
    if not tables:
        raise InputError(f"{path}: {wanted}")
    table, fault = max(tables, key=lambda found: len(found[0].rows[found[0].header]))
    if fault:
        raise table.error(
            len(table.rows), f"the row cannot be read ({fault}). Is a quotation mark not closed?"
        )
    return table


def _split(text: str, separator: str) -> tuple[list[list[str]], list[int], str]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    rows, lines = [], [1]
    try:
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        return rows, lines, str(error)
    return rows, lines, ""


def title(cell: str) -> str:
    """A column's title without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell)).casefold()


def points(cell: str) -> Decimal | None:
    """A number of 0 or more, with a decimal point or comma. None also for 1.234, which could be either."""
    plain = unicodedata.normalize("NFKC", cell).strip().removeprefix("+")
    if not re.fullmatch(r"[0-9]{1,7}([.,]([0-9]{0,2}|[0-9]{2}0{2,}))?|[.,][0-9]{1,2}", plain):
        return None
    return Decimal(plain.replace(",", "."))
