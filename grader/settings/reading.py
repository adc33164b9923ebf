"""From the text of grader.toml to an Assignment. Each error names the key, and says what would do."""

import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.api.lab import Lab
from grader.api.program import Limits
from grader.core.errors import InputError
from grader.core.storage import read_whole
from grader.core.text import decode, spelling, suggestion
from grader.settings import late, paths
from grader.settings.assignment import LAB_TABLES, Assignment
from grader.settings.checking import checked

_MOST_MB = 1
_KEYS = [key for key in Assignment.__struct_fields__ if key not in ("file", "sources", "kit")]
_TABLES = {"limits": Limits.__struct_fields__, "late": late.KEYS}
_POINTS = ("weights", "manual")
_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "decimal": "a number",
    "str": "text in quotes",
    "array": "a list in [brackets]",
    "object": "a [table]",
}


def read_assignment(path: Path, labs: Mapping[str, Lab], lab: str | None = None) -> Assignment:
    """`lab` overrides the file's."""
    data = read_whole(path, _MOST_MB)
    try:
        table = _keys(_table(data), _KEYS, "")
        assignment = _converted(table | paths.resolved(table, path.parent))
        return checked(replace(assignment, lab=lab or assignment.lab, file=str(path)), labs)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _table(data: bytes) -> dict[str, Any]:
    text = data.decode() if data.isascii() and b"\0" not in data else decode(data)
    if data.strip(b"\xef\xbb\xbf\xff\xfe") and not text:
        raise InputError("this is not a text file.")
    lines = text.removeprefix("\ufeff").replace("\xa0", " ").splitlines()
    try:
        return tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        at = re.search(r"line (\d+)", str(error))
        line = lines[int(at[1]) - 1 if at else -1].strip()[:100]
        advice = "Write key = value, with text in straight quotes and a point in decimals."
        if "\\" in line:
            advice = "Write paths with / instead of \\."
        raise InputError(f"{error}: {line}\n{advice}") from error


def _converted(table: dict[str, Any]) -> Assignment:
    for name in (*_TABLES, *_POINTS, *LAB_TABLES):
        if not isinstance(table.setdefault(name, {}), dict):
            raise InputError(f"{name} must be a table: a line [{name}], and then its keys.")
    for name, fields in _TABLES.items():
        table[name] = _keys(table[name], fields, name + ".")
    for name in _POINTS:
        _require_points(table[name], name + ".")
    for name in ("names", "options", "maze"):
        for key in table[name]:
            _reject_misplaced(key, name + ".")
    rules = late.read_late(table.pop("late"))
    try:
        return replace(msgspec.convert(table, Assignment, strict=False), late=rules)
    except msgspec.ValidationError as error:
        raise InputError(_in_plain_words(str(error))) from error


def _in_plain_words(complaint: str) -> str:
    key = re.search(r"at `\$\.([\w.]+)", complaint)
    kind = re.search(r"(?:Expected `|Invalid (?:RFC3339 encoded )?)(\w+)", complaint)
    wanted = _TYPE_WORDS.get(kind[1]) if kind else None
    return f"{key[1]} must be {wanted}." if key and wanted else f"{complaint}."


def _require_points(table: Mapping[str, Any], prefix: str) -> None:
    for key, points in table.items():
        _reject_misplaced(key, prefix)
        if not re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", str(points)):
            raise InputError(f"{prefix}{key} must be a number.")


def _keys(table: Mapping[str, Any], known: Collection[str], prefix: str) -> dict[str, Any]:
    """The table with each key as we spell it."""
    result = {}
    for key, value in table.items():
        name = spelling(key, known)
        if name is None:
            _reject_misplaced(key, prefix)
            raise InputError(f"unknown key {prefix}{key}. {suggestion(key, known) if prefix else _home(key)}")
        if name in result:
            raise InputError(f"{prefix}{name} is set twice.")
        result[name] = value
    return result


def _reject_misplaced(key: str, prefix: str) -> None:
    if prefix and spelling(key, _KEYS):
        raise InputError(f"{key} stands under [{prefix[:-1]}]. Move it above the first [table].")


def _home(key: str) -> str:
    for table, fields in _TABLES.items():
        if name := spelling(key, fields) or spelling(key.removeprefix(table), fields):
            return f"Did you mean {name} under [{table}]?"
    if name := spelling(key, ("hand", "moves", "largest")):
        return f"Did you mean {name} under [options] or [maze]?"
    return suggestion(key, _KEYS)
