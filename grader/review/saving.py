"""Writes decisions into the adjustments file, and leaves the rest of it as its author typed it."""

import csv
import io
import os
from collections.abc import Iterable
from pathlib import Path

from grader.core.errors import InputError
from grader.core.storage import replacing
from grader.gradebook.adjustments import AMOUNTS, TITLES, Cells, Entry, cells_of, columns_of, quoted
from grader.gradebook.table import Table


class Conflict(Exception):
    """The page was made from other decisions than the file holds now."""


def content_of(path: Path) -> bytes | None:
    """None if there is no such file."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error


class AdjustmentRows:
    """The file's rows, with every column of ours. A row keeps its number when others are removed."""

    def __init__(self, rows: list[list[str] | None], columns: dict[str, int], separator: str) -> None:
        self._rows, self._columns, self._separator = rows, columns, separator

    @classmethod
    def of(cls, table: Table | None) -> "AdjustmentRows":
        if not table:
            return cls([list(TITLES)], {name: index for index, name in enumerate(TITLES)}, ",")
        columns = columns_of(table)
        # Before the reason, so that it stays last, where it may be typed without quotes.
        missing, at = [name for name in TITLES if name not in columns], columns["reason"]
        rows: list[list[str] | None] = list(table.rows)
        for index, row in enumerate(table.rows[table.header :], table.header):
            if index == table.header:
                rows[index] = [*row[:at], *missing, *row[at:]]
            elif row[at:] and cells_of(table, index, columns):
                rows[index] = [*row[:at], *([""] * len(missing)), *row[at:]]
        moved = {name: index if index < at else index + len(missing) for name, index in columns.items()}
        return cls(rows, moved | {name: index for index, name in enumerate(missing, at)}, table.separator)

    def copy(self) -> "AdjustmentRows":
        return AdjustmentRows(list(self._rows), self._columns, self._separator)

    def add(self, cells: Cells) -> int:
        """Gives the number of the new row."""
        row = [""] * (max(self._columns.values()) + 1)
        for name, cell in cells.items():
            # Where cells are separated by semicolons, a spreadsheet takes 7.5 for a date.
            is_decimal_comma = name in AMOUNTS and self._separator == ";"
            row[self._columns[name]] = quoted(cell.replace(".", ",") if is_decimal_comma else cell)
        self._rows.append(row)
        return len(self._rows) - 1

    def copy_for(self, number: int, naming: Cells) -> int:
        """The same row again, for one member of the team that it names."""
        row = self._padded(number)
        for name, cell in naming.items():
            row[self._columns[name]] = quoted(cell)
        self._rows.append(row)
        return len(self._rows) - 1

    def remove_row(self, number: int) -> None:
        self._rows[number] = None

    def remove(self, entries: Iterable[Entry]) -> None:
        """A row may hold a mark and a penalty; it goes with the last of them."""
        for entry in entries:
            row, kind = self._padded(entry.row), entry.adjustment.kind
            if kind in AMOUNTS:
                row[self._columns[kind]] = ""
            has_more = kind in AMOUNTS and any(row[self._columns[other]].strip() for other in AMOUNTS)
            self._rows[entry.row] = row if has_more else None

    def _padded(self, number: int) -> list[str]:
        row = self._rows[number] or []
        return row + [""] * (max(self._columns.values()) + 1 - len(row))

    def save(self, path: Path, expected: bytes | None) -> bytes:
        """Whole, on the disk when this returns, and only in place of the `expected` content."""
        text = io.StringIO()
        csv.writer(text, delimiter=self._separator).writerows(row for row in self._rows if row is not None)
        content = text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark to read UTF-8
        with replacing(path) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
            if content_of(path) != expected:
                raise Conflict
        return content
