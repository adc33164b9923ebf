"""Reads the instructor's file of manual marks, penalties, bonuses and comments."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.core.errors import InputError
from grader.core.model import Adjustment, Place, Student
from grader.core.text import clean, spelling, suggestion
from grader.gradebook.table import Rows, Table, points, read_table, title
from grader.intake.names import id_key, name_key, name_keys

AMOUNTS: tuple[Literal["mark", "penalty", "bonus"], ...] = ("mark", "penalty", "bonus")
# In place of a check: the row replaces the late penalty, is only words, or settles a doubt.
LATE, COMMENT, REVIEWED = "late", "comment", "reviewed"
LONGEST_REASON = 1000
TITLES = {
    "student": "student name studentname 学生 姓名",
    "id": "id studentid 学号",
    "check": "check 检查项",
    "mark": "mark score grade 分数 成绩",
    "penalty": "penalty 扣分",
    "bonus": "bonus 加分",
    "line": "line 代码行",
    "judged": "judged",
    "reason": "reason comment 原因 理由",
}
_COLUMN_OF = {word: column for column, words in TITLES.items() for word in words.split()}
_WANTED = "no row of titles was found. It needs student, reason, and one of mark, penalty and bonus."
_LINE = re.compile(r"(?:(.+?)\s*[:：]\s*)?0*([1-9][0-9]{0,6})(?:[.,]0+)?")
_JUDGED = re.compile(r"code-([0-9a-f]{12}|none)")
# A cell that starts so gets an apostrophe, or it would be a formula to a spreadsheet, or a remark to us.
_SPECIAL_START = tuple("-=+@＝＋－＠#'")

Cells = Mapping[str, str]  # one row, by our names for the columns


class Entry(Struct, frozen=True):
    adjustment: Adjustment
    row: int  # in the table
    percent: bool = False
    judged: str = ""  # see `code_id`; empty where the row does not say


def file_beside(download: Path) -> Path:
    """Where a class's decisions are kept if no file is named."""
    path = Path(os.path.abspath(download)) if download.name in ("", "..") else download
    return path.with_name(f"{path.name if path.is_dir() else path.stem}-adjustments.csv")


def code_id(digest: str) -> str:
    """Short, and nothing that a spreadsheet would take for a number."""
    return f"code-{digest[:12] or 'none'}"


def read_adjustments(path: Path) -> Table:
    return read_table(path, _find_header, _WANTED)


def _find_header(rows: Rows) -> int | None:
    for index, row in enumerate(rows[:30]):
        columns = {_COLUMN_OF.get(title(cell)) for cell in row}
        if columns & {"student", "id"} and columns & {*AMOUNTS, "reason"}:
            return index
    return None


def columns_of(table: Table) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(table.rows[table.header]):
        name = _COLUMN_OF.get(title(cell))
        if name in columns:
            raise table.error(table.header, f"there are two columns for the {name}.")
        if name:
            columns[name] = index
        elif title(cell):
            _refuse_misspelt(table, index)
    if "reason" not in columns or not columns.keys() & set(AMOUNTS):
        raise table.error(table.header, "the titles need reason, and one of mark, penalty and bonus.")
    return columns


def _refuse_misspelt(table: Table, column: int) -> None:
    """Passing over a misspelt `penalty` or `check` would leave marks wrong in silence."""
    name = table.cell(table.header, column)
    has_amounts = any(_amount(table.cell(row, column).lstrip("-")) is not None for row in table.body())
    if has_amounts or get_close_matches(title(name), ["check"]):
        raise table.error(table.header, f"unknown column {name}. {suggestion(name, TITLES)}")


def cells_of(table: Table, row: int, columns: Mapping[str, int]) -> Cells | None:
    """None for a remark, or for the titles repeated."""
    cells = dict.fromkeys(TITLES, "") | {name: table.cell(row, column) for name, column in columns.items()}
    is_titles = (
        _COLUMN_OF.get(title(cells["student"] or cells["id"])) and _find_header([table.rows[row]]) == 0
    )
    if cells["student"].startswith("#") or is_titles:
        return None
    cells["reason"] = _reason(table, row, columns["reason"])
    return {name: _unquoted(cell) for name, cell in cells.items()}


def quoted(cell: str) -> str:
    return f"'{cell}" if cell.startswith(_SPECIAL_START) else cell


def _unquoted(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_SPECIAL_START) else cell


def _reason(table: Table, row: int, column: int) -> str:
    """In an editor, nobody quotes a reason that holds a comma. But 7,5 unquoted shifts the cells too."""
    last = table.last_column
    reason, spill = table.cell(row, column), table.rows[row][last + 1 :]
    spills = any(cell.strip() for cell in spill)
    if spills and (column != last or not reason or reason.isdigit()):
        raise table.error(row, "there are more cells than titles. Write decimals with a point, as in 7.5.")
    if (
        table.separator == ","
        and re.fullmatch("[0-9]{1,2}", reason)
        and table.cell(row, column - 1).isdigit()
    ):
        raise table.error(row, f"the reason is only {reason}. Write decimals with a point, as in 7.5.")
    if not spills:
        return reason
    return table.separator.join([reason, *spill]).strip(" " + table.separator)


class RowError(InputError):
    """What is wrong with a row, without where it stands."""


class RowReader:
    """Turns rows into entries for the students of one class."""

    def __init__(
        self, students: Sequence[Student], checks: Collection[str], manual: Collection[str], whole_class: bool
    ) -> None:
        """Unless this is the `whole_class`, rows for others are passed over."""
        self._students, self._manual, self._whole_class = students, manual, whole_class
        self._checks = list(dict.fromkeys([*checks, *manual, LATE, COMMENT, REVIEWED]))
        self._spellings: dict[str, str | None] = {}
        self._index: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, student in enumerate(students):
            for key in _keys(student):
                self._index[key].append(index)

    def read(self, table: Table) -> dict[int, list[Entry]]:
        """By index of student."""
        columns = columns_of(table)
        entries: dict[int, list[Entry]] = {}
        for row in table.body():
            if not (cells := cells_of(table, row, columns)):
                continue
            try:
                own = self.entries(cells, row)
                for index in self.owners(cells) if own else ():
                    entries[index] = [*entries.get(index, ()), *own]
                    _refuse_repeats(entries[index], self._students[index].name)
            except RowError as error:
                raise table.error(row, str(error)) from None
        return entries

    def owners(self, cells: Cells) -> list[int]:
        """One student, or all who handed in one piece of work together."""
        who = cells["id"] or cells["student"]
        found, named = self._find(who), self._find(cells["student"])
        if not found and self._whole_class:
            close = suggestion(who, [student.name for student in self._students], list_all=False)
            raise RowError(f"no hand-in is from {who or 'an unnamed student'}. {close}".strip())
        agreed = [index for index in found if index in named or not named]
        if found and not agreed:
            raise RowError(f"{who} is the id of {self._students[found[0]].name}, not of {cells['student']}.")
        students = [self._students[index] for index in agreed]
        is_team = len({student.path for student in students}) == 1
        are_namesakes = len({name_key(student.name) for student in students}) < len(students)
        if len(students) > 1 and (are_namesakes or not is_team):
            choices = " or ".join(student.id or student.path for student in students[:5])
            raise RowError(f"{len(students)} students are called {who}. Write {choices}.")
        return agreed

    def naming(self, index: int) -> Cells:
        """The cells that name this student and no other."""
        student = self._students[index]
        name = " ".join(clean(student.name).split())
        for cells in ({"student": name, "id": student.id}, {"student": name, "id": student.path}):
            try:
                if self.owners(cells) == [index]:
                    return cells
            except RowError:
                continue
        raise RowError(f"{name} cannot be told from another student by name, id or path.")

    def _find(self, who: str) -> list[int]:
        if not who:
            return []
        found = self._index.get(("exact", who)) or self._index.get(("id", id_key(who)))
        return found or sorted({i for key in name_keys(who) for i in self._index.get(("name", key), ())})

    def entries(self, cells: Cells, row: int) -> list[Entry]:
        check = self._check(cells["check"])
        if cells["judged"] and not _JUDGED.fullmatch(cells["judged"].lower()):
            raise RowError(f"{cells['judged']} under judged is no id of code. Leave that cell empty.")
        if len(cells["reason"]) > LONGEST_REASON * 10:
            raise RowError("the reason is too long. Is a quotation mark not closed?")
        reason = clean(cells["reason"], LONGEST_REASON)
        words = Adjustment("comment", Decimal(0), "", reason, _place(cells["line"]))
        judged, entries = cells["judged"].lower(), []
        for kind in AMOUNTS:
            if cell := cells[kind]:
                change = self._with_points(words, kind, cell, check)
                entries.append(Entry(change, row, cell.endswith(("%", "％")), judged))
        return entries or [Entry(change, row, False, judged) for change in _without_points(words, check)]

    def _check(self, written: str) -> str:
        if written not in self._spellings:
            is_total = title(written) in ("", "total")
            self._spellings[written] = "" if is_total else spelling(written, self._checks)
        if (check := self._spellings[written]) is None:
            raise RowError(f"there is no check {written}. {suggestion(written, self._checks)}")
        return check

    def _with_points(
        self, words: Adjustment, kind: Literal["mark", "penalty", "bonus"], cell: str, check: str
    ) -> Adjustment:
        amount = _amount(cell)
        if amount is None:
            raise RowError(f"the {kind} {cell} is not a number of 0 or more with up to two decimals.")
        if check == LATE and kind != "penalty":
            raise RowError("a row for lateness takes a penalty; 0 waives it.")
        if check == REVIEWED or (check == COMMENT and kind == "mark"):
            raise RowError(f"a row with {check} under check takes no {kind}.")
        needs_reason = kind != "mark" or check not in self._manual or words.place
        if needs_reason and not words.reason:
            raise RowError(f"the {kind} has no reason.")
        if check == LATE:
            return replace(words, kind="late", points=amount)
        return replace(words, kind=kind, points=amount, check="" if check == COMMENT else check)


def _keys(student: Student) -> set[tuple[str, str]]:
    keys = {("exact", student.id), ("exact", student.path), ("id", id_key(student.id or student.name))}
    keys |= {("name", name_key(name)) for name in (student.name, *student.aliases)}
    return keys | {("id", id_key(alias)) for alias in student.aliases if alias.isdigit()}


def _without_points(words: Adjustment, check: str) -> list[Adjustment]:
    if check == REVIEWED:
        return [replace(words, kind="reviewed")]
    if not words.reason:
        return []  # a row that is not filled in yet
    if check == COMMENT or (words.place and not check):
        return [words]
    raise RowError(
        "there is a reason, but no mark, penalty or bonus. For words alone, put comment under check."
    )


def _place(cell: str) -> Place | None:
    if not cell:
        return None
    if not (found := _LINE.fullmatch(cell)):
        raise RowError(f"the line {cell} is not written like 12 or maze.py:12.")
    return Place(clean(found[1] or "").replace("\\", "/"), int(found[2]))


def _amount(cell: str) -> Decimal | None:
    return points(cell.rstrip("%％"))


def subject(change: Adjustment) -> Hashable:
    """What a student can have only one decision on."""
    return (change.kind, change.check) if change.kind in ("mark", "late", "reviewed") else change


def _refuse_repeats(entries: Sequence[Entry], who: str) -> None:
    subjects = [subject(entry.adjustment) for entry in entries if entry.adjustment.kind != "reviewed"]
    if len(set(subjects)) < len(subjects):
        raise RowError(f"{who} has this adjustment already, in an earlier row.")
