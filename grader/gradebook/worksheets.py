"""Reading a Canvas gradebook or a Moodle grading worksheet."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path

from msgspec import Struct

from grader.gradebook.matching import Person, RowIndex
from grader.gradebook.table import Rows, Table, points, read_table, title
from grader.intake.names import id_key

_WANTED = (
    "this is neither a Canvas gradebook (columns Student, ID, ...) nor a Moodle grading worksheet "
    "(rows that start like Participant 7731). Export it again."
)
_PARTICIPANT = re.compile(r"([^\W\d][^\d,;|\t]{0,60})(\d+)")
_CANVAS_ASSIGNMENT = re.compile(r"(.{0,300}?) ?\((\d+)\)")
_CANVAS_NAMES = ("student", "studentname", "lastname", "firstname")
_CANVAS_FRONT = (*_CANVAS_NAMES, "id", "sisuserid", "sisloginid", "integrationid", "rootaccount", "section")
_CANVAS_TOTAL = re.compile("(current|final).{0,30}(score|points|grade)")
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


class Sheet(Struct, frozen=True):
    table: Table
    lms: str
    column: int
    people: list[Person]
    maximum: Decimal | None  # the points that the LMS marks out of
    index: RowIndex

    @property
    def target(self) -> Path:
        return self.table.path.with_name(f"{self.table.path.stem}-filled.csv")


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
    column = _canvas_column(table, titles, wanted)
    number = titles.index("id")
    names = [index for index, name in enumerate(titles) if name in _CANVAS_NAMES][:2] or [number - 1]
    people = [
        Person(
            row,
            ", ".join(table.cell(row, index) for index in names),
            table.cell(row, number),
            _other_ids(table, row, titles),
        )
        for row in table.body()
        if table.cell(row, number)
    ]
    maximum = _canvas_maximum(table, number, column)
    return Sheet(table, "canvas", column, people, maximum, RowIndex(people, "canvas"))


def _canvas_column(table: Table, titles: Sequence[str], wanted: str | None) -> int:
    columns = range(len(titles))
    choices = [index for index in columns if _CANVAS_ASSIGNMENT.fullmatch(table.cell(table.header, index))]
    if wanted or not choices:  # a column that the instructor added has no id yet
        own = [index for index in columns if titles[index] and titles[index] not in _CANVAS_FRONT]
        choices += [index for index in own if not _CANVAS_TOTAL.search(titles[index])]
    return _choose(table, choices, wanted)


def _canvas_maximum(table: Table, number: int, column: int) -> Decimal | None:
    unowned = [row for row in table.body() if not table.cell(row, number)]
    titled = [row for row in unowned if "pointspossible" in map(title, table.rows[row])]
    # The row is known by its missing id too, in case its title is translated.
    rows = titled or [row for row in unowned if points(table.cell(row, column))]
    return _maximum(table, rows[0], column) if rows else None


def _moodle(table: Table, titles: list[str], wanted: str | None) -> Sheet:
    identifier = titles.index("identifier") if "identifier" in titles else 0
    participants = {
        row: found for row in table.body() if (found := _PARTICIPANT.fullmatch(table.cell(row, identifier)))
    }
    if "scale" in titles or not participants:
        raise table.error(
            table.header, "this worksheet has no students, or is marked on a scale and not in points."
        )
    rows = list(participants)
    maximum = _moodle_maximum_column(table, titles, rows)
    column = _moodle_column(table, titles, rows, maximum, wanted)
    name = _moodle_name_column(table, titles, rows)
    others = [index for index in range(len(titles)) if index not in (identifier, name, column, maximum)]
    people = [
        Person(
            row,
            table.cell(row, name) or found[0],
            found[2],
            _other_ids(table, row, titles),
            tuple(table.cell(row, index) for index in others),
        )
        for row, found in participants.items()
    ]
    index = RowIndex(people, "moodle", blind_name=participants[rows[0]][1])
    return Sheet(table, "moodle", column, people, _shared_maximum(table, rows, maximum), index)


def _moodle_maximum_column(table: Table, titles: list[str], rows: Sequence[int]) -> int | None:
    if "grade" in titles:
        return titles.index("maximumgrade") if "maximumgrade" in titles else None
    # In every language the maximum is the last number that all rows share, and the grade is before it.
    cells = [{table.cell(row, index) for row in rows} for index in range(len(titles))]
    shared = [index for index, seen in enumerate(cells) if len(seen) == 1 and points(min(seen))]
    return shared[-1] if shared else None


def _moodle_column(
    table: Table, titles: list[str], rows: Sequence[int], maximum: int | None, wanted: str | None
) -> int:
    if wanted:
        return _choose(table, range(len(titles)), wanted)
    if "grade" in titles:
        return titles.index("grade")
    if maximum and all(points(table.cell(row, maximum - 1) or "0") is not None for row in rows):
        return maximum - 1
    raise table.error(table.header, "the column of grades was not recognised. Name it with --column.")


def _moodle_name_column(table: Table, titles: list[str], rows: Sequence[int]) -> int | None:
    """Under blind marking there is none, and the second column is one that many rows share."""
    if "fullname" in titles:
        return titles.index("fullname")
    is_varied = 2 * len({table.cell(row, 1) for row in rows}) > len(rows)
    return 1 if "grade" not in titles and is_varied else None


def _shared_maximum(table: Table, rows: Sequence[int], column: int | None) -> Decimal | None:
    if column is None:
        return None
    maximum = _maximum(table, rows[0], column)
    for row in rows:
        if _maximum(table, row, column) != maximum:
            raise table.error(
                row, f"the maximum is {table.cell(row, column)}, but {maximum} in the first row."
            )
    return maximum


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


def _maximum(table: Table, row: int, column: int) -> Decimal:
    cell = table.cell(row, column)
    if not (maximum := points(cell)):
        raise table.error(row, f"the maximum, {cell or 'an empty cell'}, is not a number above 0.")
    return maximum


def _other_ids(table: Table, row: int, titles: Sequence[str]) -> tuple[str, ...]:
    cells = [table.cell(row, index) for index in range(len(titles))]
    ids = [cell for cell, name in zip(cells, titles, strict=True) if name in _OTHER_IDS or _is_address(cell)]
    return tuple(sorted({id_key(part) for cell in ids for part in (cell, cell.partition("@")[0]) if part}))


def _is_address(cell: str) -> bool:
    return "@" in cell[:64] and " " not in cell
