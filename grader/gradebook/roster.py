"""The instructor's CSV file of people, with their usernames and groups."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct

from grader.core.text import clean
from grader.gradebook.table import Rows, Table, read_table, title
from grader.intake.names import id_key, name_key

# Within each kind, the earlier title is the better.
_TITLES = {
    "name": "name fullname studentname student realname 姓名 学生 学生姓名",
    "first": "firstname givenname forename 名",
    "last": "lastname surname familyname 姓",
    "id": "studentid studentnumber idnumber sisuserid sid 学号 orgdefinedid "
    "id userid identifier canvasuserid",
    "username": "username user login loginid sisloginid netid github githubusername githublogin githubhandle "
    "gitlab gitlabusername repository repo email emailaddress 用户名 账号 邮箱",
    "group": "group groupname team teamname 小组 组 组名 组号 分组",
}
_KIND_OF = {word: kind for kind, words in _TITLES.items() for word in words.split()}
_NEAR_TO_A_TITLE = ("groups", "groupid", "githubid", "canvasgroupid")  # in exports, and no typos
_WANTED = (
    "no row of titles was found. A roster needs name or id, and a second of name, id, username and group."
)
_NO_VALUE = ("", "-", "–", "—", "?", "n/a", "#n/a", "none", "null", "tbd", "无")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.I)


class Member(Struct, frozen=True, eq=False):
    name: str
    id: str
    handles: tuple[str, ...]  # every id, username and address
    group: str


def read_roster(path: Path) -> list[Member]:
    table = read_table(path, _find_header, _WANTED)
    columns = _columns(table)
    members: list[Member] = []
    holders: dict[tuple[str, str], int] = {}  # the first row with each id or username
    seen = set()
    for row in table.body():
        cells = tuple(table.cell(row, column) for column in range(len(table.rows[table.header])))
        if cells in seen or _is_no_person(table, row, columns):
            continue
        seen.add(cells)
        _check_row(table, row, columns, holders)
        members.append(_member(table, row, columns))
    if not members:
        raise table.error(table.header, "the roster has nobody below its titles.")
    return members


def _find_header(rows: Rows) -> int | None:
    for index, row in enumerate(rows[:30]):
        kinds = {_KIND_OF.get(title(cell)) for cell in row} - {None}
        if len(kinds) > 1 and kinds & {"name", "last", "id"}:
            return index
    return None


def _columns(table: Table) -> dict[str, list[int]]:
    """By kind, the better first."""
    titles = [title(cell) for cell in table.rows[table.header]]
    for cell, name in zip(table.rows[table.header], titles, strict=True):
        # Passing over a misspelt `group` would leave partners without their marks.
        close = get_close_matches(name, ("group", "username", "name"), 1, 0.8)
        if close and name not in _KIND_OF and name not in _NEAR_TO_A_TITLE:
            raise table.error(table.header, f"unknown column {cell.strip()}. Did you mean {close[0]}?")
    columns = {
        kind: [index for word in words.split() for index, name in enumerate(titles) if name == word]
        for kind, words in _TITLES.items()
    }
    if len(columns["group"]) > 1:
        raise table.error(table.header, "there are two columns for the group. Keep the one for this lab.")
    return columns


def _is_no_person(table: Table, row: int, columns: Mapping[str, Sequence[int]]) -> bool:
    """The titles again, a remark, Canvas's row of points, or a group without members."""
    first = next(cell.strip() for cell in table.rows[row] if cell.strip())
    if title(first) == "pointspossible" or re.match(r"#(?!\w)", first):
        return True
    personal = [column for kind, own in columns.items() if kind != "group" for column in own]
    is_empty = not any(map(name_key, _values(table, row, personal)))
    return is_empty or _find_header([table.rows[row]]) is not None


def _check_row(
    table: Table, row: int, columns: Mapping[str, Sequence[int]], holders: dict[tuple[str, str], int]
) -> None:
    if any(cell.strip() for cell in table.rows[row][table.last_column + 1 :]):
        raise table.error(
            row, 'there are more cells than titles. Put a name such as "Okafor, Ngozi" in quotes.'
        )
    for column in (*columns["id"], *columns["username"]):
        for value in _values(table, row, [column]):
            if _ROUNDED.fullmatch(value):
                raise table.error(
                    row, f"a spreadsheet has rounded the id {value}. Format its column as text."
                )
            if (first := holders.setdefault((str(column), id_key(value)), row)) != row:
                raise table.error(
                    row,
                    f"{clean(value, 80)} is in line {table.lines[first]} too. Give each person one row, "
                    "and name what they share in a column called group.",
                )


def _member(table: Table, row: int, columns: Mapping[str, Sequence[int]]) -> Member:
    values = {kind: _values(table, row, own) for kind, own in columns.items()}
    ids = [value.removeprefix("=").strip("\"'#") for value in values["id"]]
    handles = (*ids, *map(_username, values["username"]))
    parts = " ".join(values["first"][:1] + values["last"][:1])
    if parts and not parts.isascii() and re.fullmatch("[\u3400-\u9fff ]+", parts):
        parts = "".join(values["last"][:1] + values["first"][:1])
    name = next(iter(values["name"]), parts or next(iter(handles), ""))
    group = next(iter(values["group"]), "")
    return Member(clean(name, 200), next(iter(ids), ""), handles, group if name_key(group) else "")


def _username(cell: str) -> str:
    """People give theirs as @name, or as the address of their page or repository."""
    if "/" in cell:
        return cell.rstrip("/").rpartition("/")[2].removesuffix(".git")
    return cell.removeprefix("@")


def _values(table: Table, row: int, columns: Sequence[int]) -> list[str]:
    cells = (" ".join(table.cell(row, column).split()) for column in columns)
    return [cell for cell in cells if cell.lower() not in _NO_VALUE]
