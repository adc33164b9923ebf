"""The instructor's file of manual marks, penalties and bonuses."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.core.errors import InputError
from grader.core.model import Adjustment, Student
from grader.core.text import clean
from grader.gradebook.names import id_key, name_key, name_keys
from grader.gradebook.table import Rows, Table, points, read_table, title
from grader.settings.assignment import spelling, suggestion

_KINDS: tuple[Literal["mark", "penalty", "bonus"], ...] = ("mark", "penalty", "bonus")
_TITLES = {
    "student": "student name studentname 学生 姓名",
    "id": "id studentid 学号",
    "check": "check 检查项",
    "mark": "mark score grade 分数 成绩",
    "penalty": "penalty 扣分",
    "bonus": "bonus 加分",
    "reason": "reason comment 原因 理由",
}
_COLUMN_OF = {word: column for column, words in _TITLES.items() for word in words.split()}
_WANTED = "no row of titles was found. It needs student, reason, and one of mark, penalty and bonus."
LATE = "late"  # in place of a check: the row replaces the late penalty


class Entry(Struct, frozen=True):
    adjustment: Adjustment
    where: str  # the file and line, for errors
    percent: bool = False


def read_adjustments(
    path: Path, students: Sequence[Student], checks: Collection[str], whole_class: bool
) -> dict[int, list[Entry]]:
    """By index of student. Unless this is the `whole_class`, rows for others are passed over."""
    table = read_table(path, _find_header, _WANTED)
    columns = _columns(table)
    roster = _Roster(students)
    entries: dict[int, list[Entry]] = defaultdict(list)
    for row in table.body():
        cells = {name: table.cell(row, column) for name, column in columns.items()}
        if cells.get("student", "").startswith("#") or _find_header([table.rows[row]]) is not None:
            continue
        cells["reason"] = _reason(table, row, columns)
        own = _entries(table, row, cells, checks)
        who = cells.get("id") or cells.get("student", "")
        found = roster.find(who) if own else []
        if len(found) > 1:
            choices = " or ".join(students[index].id or students[index].path for index in found[:5])
            raise table.error(row, f"{len(found)} students are called {who}. Write {choices}.")
        if own and not found and whole_class:
            close = suggestion(who, [student.name for student in students], list_all=False)
            raise table.error(row, f"no hand-in is from {who or 'an unnamed student'}. {close}".strip())
        for index in found:
            if cells.get("id") and index not in (roster.find(cells.get("student", "")) or [index]):
                raise table.error(
                    row, f"{who} is the id of {students[index].name}, not of {cells['student']}."
                )
            entries[index] += own
            _refuse_repeats(entries[index], who)
    return entries


def _find_header(rows: Rows) -> int | None:
    for index, row in enumerate(rows[:30]):
        columns = {_COLUMN_OF.get(title(cell)) for cell in row}
        if columns & {"student", "id"} and columns & {*_KINDS, "reason"}:
            return index
    return None


def _columns(table: Table) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(table.rows[table.header]):
        name = _COLUMN_OF.get(title(cell))
        if name in columns:
            raise table.error(table.header, f"there are two columns for the {name}.")
        if name:
            columns[name] = index
        elif any(_amount(table.cell(row, index).lstrip("-")) is not None for row in table.body()) and title(
            cell
        ):
            # Passing over a misspelt `penalty` would leave marks wrong in silence.
            raise table.error(table.header, f"unknown column {cell.strip()}. {suggestion(cell, _TITLES)}")
        elif "check" in get_close_matches(title(cell), ["check"]):
            raise table.error(table.header, f"unknown column {cell.strip()}. Did you mean check?")
    if "reason" not in columns or not columns.keys() & set(_KINDS):
        raise table.error(table.header, "the titles need reason, and one of mark, penalty and bonus.")
    return columns


def _reason(table: Table, row: int, columns: Mapping[str, int]) -> str:
    """In an editor, nobody quotes a reason that holds a comma. But 7,5 unquoted shifts the cells too."""
    last = max(index for index, cell in enumerate(table.rows[table.header]) if title(cell))
    reason, spill = table.cell(row, columns["reason"]), table.rows[row][last + 1 :]
    if not any(cell.strip() for cell in spill):
        return reason
    if columns["reason"] != last or not reason or reason.isdigit():
        raise table.error(row, "there are more cells than titles. Write decimals with a point, as in 7.5.")
    return table.separator.join([reason, *spill]).strip(" " + table.separator)


def _entries(table: Table, row: int, cells: Mapping[str, str], checks: Collection[str]) -> list[Entry]:
    written = cells.get("check", "")
    check = spelling(written, [*checks, LATE]) if title(written) not in ("", "total") else ""
    if check is None:
        raise table.error(row, f"there is no check {written}. {suggestion(written, [*checks, LATE])}")
    entries = []
    for kind in _KINDS:
        if not (cell := cells.get(kind, "")):
            continue
        amount = _amount(cell)
        if amount is None:
            raise table.error(row, f"the {kind} {cell} is not a number of 0 or more with up to two decimals.")
        if check == LATE and kind != "penalty":
            raise table.error(row, "a row for lateness takes a penalty; 0 waives it.")
        if not cells["reason"]:
            raise table.error(row, f"the {kind} has no reason.")
        reason = clean(cells["reason"], 1000)
        adjustment = (
            Adjustment("late", amount, "", reason)
            if check == LATE
            else Adjustment(kind, amount, check, reason)
        )
        entries.append(
            Entry(adjustment, f"{table.path}, line {table.lines[row]}", cell.endswith(("%", "％")))
        )
    if cells["reason"] and not entries:
        raise table.error(row, "there is a reason, but no mark, penalty or bonus.")
    return entries


def _amount(cell: str) -> Decimal | None:
    return points(cell.rstrip("%％"))


def _refuse_repeats(entries: Sequence[Entry], who: str) -> None:
    seen: dict[object, Entry] = {}
    for entry in entries:
        change = entry.adjustment
        key = (change.kind, change.check) if change.kind in ("mark", "late") else change
        if (earlier := seen.setdefault(key, entry)) is not entry:
            raise InputError(f"{entry.where}: {who} has this adjustment already, in {earlier.where}.")


class _Roster:
    def __init__(self, students: Sequence[Student]) -> None:
        self._index: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, student in enumerate(students):
            keys = {("exact", student.id), ("exact", student.path), ("name", name_key(student.name))}
            for key in keys | {("id", id_key(student.id or student.name))}:
                self._index[key].append(index)

    def find(self, who: str) -> list[int]:
        named = sorted({index for key in name_keys(who) for index in self._index.get(("name", key), ())})
        return (
            (self._index.get(("exact", who)) or self._index.get(("id", id_key(who))) or named) if who else []
        )
