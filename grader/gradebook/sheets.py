"""The instructor's own Canvas gradebook or Moodle worksheet, with one column filled in."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from msgspec import Struct

from grader.core.model import Mark
from grader.core.storage import write_whole
from grader.gradebook.matching import Person
from grader.gradebook.table import Table, points
from grader.gradebook.worksheets import Sheet, read_sheet

__all__ = ["Filled", "Sheet", "fill", "read_sheet"]

_TWO_DECIMALS = re.compile(r"\d+[.,]\d\d+")


class Filled(Struct):
    """What became of each student, by name."""

    count: int = 0
    out_of: Decimal | None = None
    unmatched: list[str] = []  # hand-ins with no row, or with no row that is surely theirs
    absent: list[str] = []  # rows with no hand-in
    ungraded: list[str] = []
    excused: list[str] = []
    replaced: list[str] = []  # the cell held another mark


def fill(sheet: Sheet, marks: Sequence[Mark]) -> Filled:
    """Writes `sheet.target`. A row that is not surely one student's is left as it is."""
    report = Filled()
    matches = [sheet.index.match(mark.student) for mark in marks]
    claims = Counter(person.row for match in matches for person in match.people)
    scores: dict[int, Decimal] = {}
    for mark, match in zip(marks, matches, strict=True):
        if not match.is_sure or any(claims[person.row] > 1 for person in match.people):
            report.unmatched.append(_called(mark.student.name, mark.student.id))
            continue
        for person in match.people:
            if (score := _score(sheet, person, mark, report)) is not None:
                scores[person.row] = score
    report.absent = [_called(person.name, person.id) for person in sheet.people if person.row not in claims]
    _write(sheet, scores)
    return report


def _score(sheet: Sheet, person: Person, mark: Mark, report: Filled) -> Decimal | None:
    """What goes into this person's cell, if anything does."""
    name, old = _called(person.name, person.id), sheet.table.cell(person.row, sheet.column)
    if mark.score is None:
        report.ungraded.append(name)
        return None
    if old.upper() == "EX":
        report.excused.append(name)
        return None
    maximum = sheet.maximum or mark.max_score
    score = mark.score * maximum / mark.max_score
    if sheet.lms == "moodle":  # it skips a grade above the maximum without a word
        score = min(score, maximum)
    score = score.quantize(Decimal("0.01"), ROUND_HALF_UP)
    if old and points(old) != score:
        report.replaced.append(f"{name}: {old} -> {score}")
    report.count += 1
    report.out_of = maximum
    return score


def _write(sheet: Sheet, scores: dict[int, Decimal]) -> None:
    table, column = sheet.table, sheet.column
    cells = {row: str(score) for row, score in scores.items()}
    if sheet.lms == "moodle":
        # Moodle reads a point in every language, but an English one takes 2,50 for 2.
        old = {person.row: table.cell(person.row, column) for person in sheet.people}
        cells = {row: cell.replace(",", ".") for row, cell in old.items() if points(cell)} | cells
    elif _has_decimal_commas(table):
        cells = {row: cell.replace(".", ",") for row, cell in cells.items()}
    text = io.StringIO()
    # Both importers take the first row for the titles, and want UTF-8 with commas or semicolons.
    writer = csv.writer(text, delimiter=";" if table.separator == ";" else ",")
    for index in (table.header, *table.body()):
        row = list(table.rows[index])
        if index in cells:
            row += [""] * (column + 1 - len(row))
            row[column] = cells[index]
        writer.writerow(row)
    write_whole(sheet.target, text.getvalue().encode("utf-8-sig"))


def _called(name: str, number: str) -> str:
    return f"{name} ({number})" if number and number not in name else name


def _has_decimal_commas(table: Table) -> bool:
    numbers = (cell for row in table.rows for cell in row if _TWO_DECIMALS.fullmatch(cell.strip()))
    return "," in next(numbers, "," if table.separator == ";" else ".")
