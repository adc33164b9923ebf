"""The instructor's own Canvas gradebook or Moodle worksheet, with one column filled in."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from msgspec import Struct

from grader.core.model import Mark, Student
from grader.core.storage import write_whole
from grader.gradebook.names import could_be_one, id_key, name_key, name_keys
from grader.gradebook.table import Rows, Table, points, read_table, title

_WANTED = (
    "this is neither a Canvas gradebook (columns Student, ID, ...) nor a Moodle grading worksheet "
    "(rows that start like Participant 7731). Export it again."
)
_PARTICIPANT = re.compile(r"[^\W\d][^\d,;|\t]*?\s*(\d+)")
_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)")
_CANVAS_FRONT = (
    "student",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
    "section",
)
_OTHER_IDS = (
    "sisuserid",
    "sisloginid",
    "integrationid",
    "idnumber",
    "username",
    "emailaddress",
    "学号",
    "用户名",
)
_TWO_DECIMALS = re.compile(r"\d+[.,]\d\d+")


class Person(Struct, frozen=True):
    row: int
    name: str
    id: str  # the LMS's own
    other_ids: tuple[str, ...]
    most: Decimal | None  # the points that the LMS marks out of
    group: str = ""


class Sheet(Struct, frozen=True):
    table: Table
    lms: str
    column: int
    people: list[Person]

    @property
    def target(self) -> Path:
        return self.table.path.with_name(f"{self.table.path.stem}-filled.csv")


class Filled(Struct):
    """What became of each student, by name."""

    count: int = 0
    out_of: Decimal | None = None
    unmatched: list[str] = []  # hand-ins with no row, or with no row that is surely theirs
    absent: list[str] = []  # rows with no hand-in
    ungraded: list[str] = []
    excused: list[str] = []
    replaced: list[str] = []  # the cell held another mark


def read_sheet(path: Path, column: str | None) -> Sheet:
    table = read_table(path, _find_header, _WANTED)
    titles = [title(cell) for cell in table.rows[table.header]]
    return _canvas(table, titles, column) if _is_canvas(titles) else _moodle(table, titles, column)


def _is_canvas(titles: Sequence[str]) -> bool:
    return "id" in titles and ("section" in titles or "sisloginid" in titles) and titles.index("id") > 0


def _find_header(rows: Rows) -> int | None:
    filled = [
        (index, row) for index, row in enumerate(rows[:40]) if sum(bool(cell.strip()) for cell in row) > 2
    ]
    for (index, row), (_, below) in zip(filled, [*filled[1:], (0, [""])], strict=False):
        titles = [title(cell) for cell in row]
        # Moodle translates its titles, so its worksheet is also known by its shape.
        moodle = {"identifier", "grade"} <= set(titles) or (
            _PARTICIPANT.fullmatch(below[0].strip()) and not any(map(str.isdigit, row[0]))
        )
        if _is_canvas(titles) or moodle:
            return index
    return None


def _canvas(table: Table, titles: list[str], wanted: str | None) -> Sheet:
    header = [cell.strip() for cell in table.rows[table.header]]
    choices = [index for index, cell in enumerate(header) if _CANVAS_ASSIGNMENT.fullmatch(cell)]
    if wanted or not choices:
        added = [index for index, name in enumerate(titles) if name and name not in _CANVAS_FRONT]
        choices += [
            i
            for i in added
            if i not in choices and not re.search("(current|final).*(score|points|grade)", titles[i])
        ]
    column = _choose(table, choices, wanted)
    number = titles.index("id")
    names = [
        index for index, name in enumerate(titles) if name.startswith(("student", "lastname", "firstname"))
    ]
    most = None
    for row in table.body():
        # The row is known by its missing id too, in case its title is translated.
        unowned = not table.cell(row, number) and points(table.cell(row, column))
        if "pointspossible" in map(title, table.rows[row]) or (unowned and most is None):
            most = _most(table, row, column)
    people = [
        Person(
            row,
            ", ".join(table.cell(row, index) for index in names[:2] or [0]),
            table.cell(row, number),
            _other_ids(table, row, titles),
            most,
        )
        for row in table.body()
        if table.cell(row, number)
    ]
    return Sheet(table, "canvas", column, people)


def _moodle(table: Table, titles: list[str], wanted: str | None) -> Sheet:
    number = titles.index("identifier") if "identifier" in titles else 0
    numbers = {
        row: found[1] for row in table.body() if (found := _PARTICIPANT.fullmatch(table.cell(row, number)))
    }
    if "scale" in titles or not numbers:
        raise table.error(
            table.header, "this worksheet has no students, or is marked on a scale and not in points."
        )
    if "grade" in titles:
        maximum = titles.index("maximumgrade") if "maximumgrade" in titles else None
    else:
        # In every language the maximum is the last number that all rows share, and the grade is before it.
        cells = [{table.cell(row, index) for row in numbers} for index in range(len(titles))]
        shared = [index for index, seen in enumerate(cells) if len(seen) == 1 and points(min(seen))]
        maximum = shared[-1] if shared else None
    if wanted:
        column = _choose(table, range(len(titles)), wanted)
    elif "grade" in titles:
        column = titles.index("grade")
    elif maximum and all(points(table.cell(row, maximum - 1) or "0") is not None for row in numbers):
        column = maximum - 1
    else:
        raise table.error(table.header, "the column of grades was not recognised. Name it with --column.")
    name = titles.index("fullname") if "fullname" in titles else None if "grade" in titles else 1
    group = next(
        (titles.index(word) for word in ("group", "小组", "gruppe", "groupe", "grupo") if word in titles),
        None,
    )
    people = [
        Person(
            row,
            table.cell(row, name) or table.cell(row, number),
            participant,
            _other_ids(table, row, titles),
            None if maximum is None else _most(table, row, maximum),
            table.cell(row, group),
        )
        for row, participant in numbers.items()
    ]
    return Sheet(table, "moodle", column, people)


def _choose(table: Table, choices: Iterable[int], wanted: str | None) -> int:
    header = {index: table.cell(table.header, index) for index in choices}
    found = list(header)
    if wanted:
        spelled = {index: [cell, *_CANVAS_ASSIGNMENT.split(cell)] for index, cell in header.items()}
        found = [index for index in header if title(wanted) in map(title, spelled[index])]
    if len(found) != 1:
        problem = (
            f"--column {wanted} fits {len(found)} columns" if wanted else "name the column with --column"
        )
        raise table.error(table.header, f"{problem}. There are: {'; '.join(header.values()) or 'none'}.")
    return found[0]


def _most(table: Table, row: int, column: int) -> Decimal:
    cell = table.cell(row, column)
    if not (most := points(cell)):
        raise table.error(row, f"the maximum, {cell or 'an empty cell'}, is not a number above 0.")
    return most


def _other_ids(table: Table, row: int, titles: Sequence[str]) -> tuple[str, ...]:
    cells = [table.cell(row, index) for index in range(len(titles))]
    ids = [cell for cell, name in zip(cells, titles, strict=True) if name in _OTHER_IDS or "@" in cell[:64]]
    return tuple({id_key(part) for cell in ids for part in (cell, cell.partition("@")[0]) if part})


def fill(sheet: Sheet, marks: Sequence[Mark]) -> Filled:
    """Writes `sheet.target`. A row that is not surely one student's is left as it is."""
    report = Filled()
    index = _Index(sheet)
    found = [index.rows_of(mark.student) for mark in marks]
    claims: dict[Person, int] = defaultdict(int)
    for people, _ in found:
        for person in people:
            claims[person] += 1
    table = sheet.table
    rows = [list(row) for row in table.rows]
    comma = _has_decimal_commas(table)
    for mark, (people, sure) in zip(marks, found, strict=True):
        if not sure or any(claims[person] > 1 for person in people):
            report.unmatched.append(_called(mark.student.name, mark.student.id))
            continue
        for person in people:
            name, old = _called(person.name, person.id), table.cell(person.row, sheet.column)
            if mark.score is None or old.upper() == "EX":
                (report.ungraded if mark.score is None else report.excused).append(name)
                continue
            score = _scaled(mark.score, mark.max_score, person.most, capped=sheet.lms == "moodle")
            if old and points(old) != score:
                report.replaced.append(f"{name}: {old} -> {score}")
            row = rows[person.row]
            row += [""] * (sheet.column + 1 - len(row))
            row[sheet.column] = str(score).replace(".", "," if comma else ".")
            report.count += 1
            report.out_of = person.most or mark.max_score
    report.absent = [_called(person.name, person.id) for person in sheet.people if person not in claims]
    text = io.StringIO()
    # Both importers take the first row for the titles, and want UTF-8 with commas or semicolons.
    kept = [rows[row] for row in (table.header, *table.body())]
    csv.writer(text, delimiter=";" if table.separator == ";" else ",").writerows(kept)
    write_whole(sheet.target, text.getvalue().encode("utf-8-sig"))
    return report


def _called(name: str, number: str) -> str:
    return f"{name} ({number})" if number and number not in name else name


def _scaled(score: Decimal, out_of: Decimal, most: Decimal | None, capped: bool) -> Decimal:
    most = most or out_of
    scaled = score * most / out_of
    # Moodle skips a grade above the maximum without a word.
    return (min(scaled, most) if capped else scaled).quantize(Decimal("0.01"), ROUND_HALF_UP)


def _has_decimal_commas(table: Table) -> bool:
    numbers = [cell for row in table.rows for cell in row if _TWO_DECIMALS.fullmatch(cell.strip())]
    return "," in numbers[0] if numbers else table.separator == ";"


class _Index:
    def __init__(self, sheet: Sheet) -> None:
        self._lms = sheet.lms
        identifiers = (cell for person in sheet.people[:1] for cell in sheet.table.rows[person.row])
        self._blind = name_key(next(filter(_PARTICIPANT.fullmatch, identifiers), "").rstrip("0123456789"))
        self._people: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in sheet.people:
            keys = [("id", id_key(person.id)), ("group", name_key(person.group))]
            keys += [("other", other) for other in person.other_ids]
            keys += [("name", name) for name in name_keys(person.name)]
            for key in keys:
                self._people[key].append(person)

    def _with(self, kind: str, key: str) -> list[Person]:
        return self._people.get((kind, key), []) if key else []

    def _is_another(self, student: Student, person: Person) -> bool:
        """Under blind marking, either side has only the word for "Participant" and a number."""
        if self._blind in name_key(student.name) or self._blind in name_key(person.name):
            return False
        return not could_be_one(student.name, person.name)

    def rows_of(self, student: Student) -> tuple[list[Person], bool]:
        """The rows that may be this student's, and whether they surely are."""
        name = name_key(student.name)
        if student.lms == self._lms:
            # A team's folder carries the group's id, which may equal some participant's.
            if (team := self._with("group", name)) and not self._with("name", name):
                return team, True
            people = self._with("id", id_key(student.id))
            if self._lms == "moodle" and any(self._is_another(student, person) for person in people):
                return [], False  # the worksheet may be another assignment's
        else:
            people = self._with("other", id_key(student.id)) or self._with("other", id_key(student.name))
            if not people and (people := self._with("name", name)) and student.id.isdigit():
                # The same name under another student number may be another person.
                numbered = any(other.isdigit() for person in people for other in person.other_ids)
                if numbered and student.lms in ("", "gradescope", "xuexitong"):
                    return people, False
        return people, len(people) == 1
