"""grader.toml: the instructor's settings for one assignment."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from grader.api.lab import Lab
from grader.api.program import Limits
from grader.core.errors import InputError
from grader.core.storage import read_whole
from grader.core.text import decode
from grader.intake.tree import ARCHIVE
from grader.settings.late import Late

FILE_NAME = "grader.toml"
_MOST_MB = 1
_LARGEST_NUMBER = 10**6
_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "decimal": "a number",
    "str": "text in quotes",
    "array": "a list in [brackets]",
    "object": "a [table]",
    "datetime": "a date and time such as 2027-02-03 23:59:00",
}


class Assignment(Struct, frozen=True):
    lab: str | None = None
    seed: int = 0  # 0 is the public seed; any other is the instructor's secret
    weights: dict[str, Decimal] = {}  # only those that differ from the lab's own
    mazes: tuple[str, ...] = ()
    limits: Limits = Limits()
    pass_mark: Decimal | None = None
    late: Late = Late()
    adjustments: str | None = None  # a CSV file of manual marks
    roster: str | None = None  # a CSV file that maps usernames and groups to people
    near_miss: Decimal = Decimal("0.5")  # the share of a check's points
    manual: dict[str, Decimal] = {}  # checks whose points a person gives


def default_file(hand_ins: Iterable[str]) -> Path | None:
    """./grader.toml, unless it may have come with one of the hand-ins at these paths."""
    if not os.path.isfile(FILE_NAME):
        return None
    here = os.path.realpath(".")
    inside = {here, *map(str, Path(here).parents)}
    paths = [os.path.realpath(name) for name in hand_ins]
    if not inside.isdisjoint(paths):
        return None
    # From inside a hand-in, its work may also be named as its src/ or as its one source file.
    if len(paths) == 1 and (path := Path(paths[0])).is_relative_to(here):
        top = path.relative_to(here).parts[0]
        if top.lower() in ("src", "source", "code") or (os.path.isfile(top) and not ARCHIVE.search(top)):
            return None
    return Path(FILE_NAME)


def read_assignment(path: Path, labs: Mapping[str, Lab]) -> Assignment:
    data = read_whole(path, _MOST_MB)
    try:
        return _checked(_settings(_table(data)), path.parent, labs)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _table(data: bytes) -> dict[str, Any]:
    import tomllib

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


def _settings(table: dict[str, Any]) -> Assignment:
    table = _keys(table, Assignment.__struct_fields__, "")
    for name, fields in (("limits", Limits.__struct_fields__), ("late", Late.__struct_fields__)):
        if isinstance(table.get(name), dict):
            table[name] = _keys(table[name], fields, name + ".")
    if isinstance(table.get("mazes"), str):
        table["mazes"] = [table["mazes"]]
    if isinstance(late := table.get("late"), dict) and type(late.get("due")) is date:
        late["due"] = datetime.combine(late["due"], time(23, 59, 59))
    for name, weight in table["weights"].items() if isinstance(table.get("weights"), dict) else ():
        _reject_misplaced(name, "weights.")
        if not re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", str(weight)):
            raise InputError(f"weights.{name} must be a number.")
    try:
        return msgspec.convert(table, Assignment, strict=False)
    except msgspec.ValidationError as error:
        key = re.search(r"at `\$\.([\w.]+)", str(error))
        kind = re.search(r"(?:Expected `|Invalid (?:RFC3339 encoded )?)(\w+)", str(error))
        wanted = _TYPE_WORDS.get(kind[1]) if kind else None
        raise InputError(f"{key[1]} must be {wanted}." if key and wanted else f"{error}.") from error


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
    if prefix and spelling(key, Assignment.__struct_fields__):
        raise InputError(f"{key} stands under [{prefix[:-1]}]. Move it above the first [table].")


def _home(key: str) -> str:
    for table, fields in (("limits", Limits.__struct_fields__), ("late", Late.__struct_fields__)):
        if name := spelling(key, fields) or spelling(key.removeprefix(table), fields):
            return f"Did you mean {name} under [{table}]?"
    return suggestion(key, Assignment.__struct_fields__)


def spelling(word: str, known: Iterable[str]) -> str | None:
    """The known name that this is, whatever its case and separators."""
    return {re.sub(r"[\W_]", "", name).lower(): name for name in known}.get(
        re.sub(r"[\W_]", "", word).lower()
    )


def suggestion(word: str, known: Collection[str], list_all: bool = True) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word.lower(), list(known), 1)
    return f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(known)}." * list_all


def _checked(assignment: Assignment, folder: Path, labs: Mapping[str, Lab]) -> Assignment:
    lab = assignment.lab and spelling(assignment.lab, labs)
    if assignment.lab is not None and not lab:
        raise InputError(f"lab: there is no lab {assignment.lab}. {suggestion(assignment.lab, labs)}")
    possible = [labs[lab]] if lab else list(labs.values())
    checks = list(dict.fromkeys(check for one in possible for check in one.weights))
    weights = _keys(assignment.weights, checks, "weights.")
    limits = {f"limits.{key}": value for key, value in msgspec.structs.asdict(assignment.limits).items()}
    points = {f"weights.{check}": weight for check, weight in weights.items()}
    points |= {"late.penalty": assignment.late.penalty, "late.per_day": assignment.late.per_day}
    for key, number in (limits | points | {"pass_mark": assignment.pass_mark or 0}).items():
        if (
            not Decimal(number).is_finite()
            or not 0 <= number <= _LARGEST_NUMBER
            or (key in limits and not number)
        ):
            least = "above 0" if key in limits else "0 or more"
            raise InputError(f"{key} must be {least} and at most {_LARGEST_NUMBER:,}, not {number}.")
    if not 0 <= assignment.seed < 2**63:
        raise InputError(f"seed must be from 0 to {2**63 - 1}.")
    total = max(sum(weights.get(check, points) for check, points in one.weights.items()) for one in possible)
    if not total:
        raise InputError("weights: they are all 0.")
    if (assignment.pass_mark or 0) > total:
        raise InputError(f"pass_mark is {assignment.pass_mark}, but the weights add up to {total}.")
    mazes = tuple(file for pattern in assignment.mazes for file in _maze_files(pattern, folder))
    adjustments = assignment.adjustments and str(folder / assignment.adjustments.replace("\\", "/"))
    return msgspec.structs.replace(
        assignment, lab=lab, weights=weights, mazes=tuple(dict.fromkeys(mazes)), adjustments=adjustments
    )


def _maze_files(pattern: str, folder: Path) -> list[str]:
    import glob

    pattern = os.path.expanduser(pattern.replace("\\", "/"))
    names = [pattern] if os.path.isfile(folder / pattern) else sorted(glob.glob(pattern, root_dir=folder))
    files = [str(folder / name) for name in names if os.path.isfile(folder / name)]
    if not files:
        raise InputError(
            f"mazes: there is no file {folder / pattern}. Name files, or a pattern like mazes/*.txt."
        )
    return files
