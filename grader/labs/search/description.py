"""The [maze] and [checks] tables of a described lab, read and checked against each other."""

import ast
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from string import Formatter
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from grader.api.tables import Points, read_table
from grader.core.errors import InputError
from grader.core.text import spelling, suggestion
from grader.labs.search.bounds import Bounds
from grader.maze.grid import COMPASS, STEPS

NUMBERS = ("rows", "cols", "start_row", "start_col", "goal_row", "goal_col")
ARGUMENTS = ("maze", "start", "goal", "file", *NUMBERS)
ABOUT_ANOTHER = ("linear", "memory-safe")
_LONGEST_SIDE = 300
_SHORTEST_TIMED_SIDE = 20
# What each form of answer can show.
_ROUTE = ("reach", "any", "shortest", "depth-first", "right-hand", "left-hand")
_FORMS = {
    "yes-no": ("reach",),
    "cells": _ROUTE,
    "moves": _ROUTE,
    "marks": _ROUTE,
    "steps": ("shortest", "depth-first", "right-hand", "left-hand"),
    "length": ("shortest", "depth-first", "right-hand", "left-hand"),
    "visit-numbers": ("depth-first",),
}
_CONSTANTS = {"true": "True", "false": "False", "null": "None", "NULL": "None", "nullptr": "None"}
_MUSTS = "reach, any, shortest, depth-first NWSE, right-hand, left-hand, match, linear or memory-safe"
_ANSWERS = "yes-no, cells, moves UDLR, steps, length, marks * or visit-numbers"

_Cell = Annotated[
    str | bool | int, Meta(description='one character in quotes, such as "#", a number, true or false')
]
_Side = Annotated[int, Meta(ge=1, le=_LONGEST_SIDE)]
_Size = Annotated[tuple[_Side, _Side], Meta(description=f"[rows, columns], each from 1 to {_LONGEST_SIDE}")]
_Text = Annotated[str, Meta(description="text in quotes")]


class MazeTable(Struct, frozen=True):
    rows: Annotated[Literal["lists", "strings", "text"], Meta(description='"lists", "strings" or "text"')] = (
        "lists"
    )
    wall: _Cell = "#"
    open: _Cell = "."
    moves: Annotated[Literal[4, 8], Meta(description="4 or 8")] = 4
    frame: Annotated[bool, Meta(description="true or false")] = False
    start: Annotated[str | int, Meta(description='"corner", "given", or the character that marks it')] = (
        "corner"
    )
    goal: Annotated[
        str | int, Meta(description='"corner", "given", "border", or the character that marks it')
    ] = "corner"
    smallest: _Size = (1, 1)
    largest: _Size = (60, 60)
    header: _Text = ""
    separator: _Text = ""

    def marker(self, end: str) -> str | int | None:
        """What stands in the cell of the "start" or the "goal"."""
        value: str | int = getattr(self, end)
        return None if value in ("corner", "given", "border") else value


class Message(str):
    """Words that say that a maze is dead, as against a value."""


class CheckTable(Struct, frozen=True):
    points: Points
    must: Annotated[str, Meta(description=f"one of {_MUSTS}")]
    call: Annotated[str | None, Meta(description='a call in quotes, such as "solve(maze, start, goal)"')] = (
        None
    )
    run: Annotated[str | None, Meta(description='the program\'s arguments, such as "{file}" or ""')] = None
    input: _Text = "{maze}"
    file: _Text = ""
    answer: Annotated[list[str] | str, Meta(description=f"one of {_ANSWERS}, or a list of them")] = []
    base: Annotated[Literal[0, 1], Meta(description="0 or 1")] = 0
    dead: Annotated[str | bool | int | list[Any] | None, Meta(description="a value or a message")] = None
    of: Annotated[str, Meta(description="the name of another check")] = ""

    @property
    def demand(self) -> str:
        return self.must.split()[0]

    @property
    def forms(self) -> dict[str, str]:
        """Each form of answer, with its letters or mark."""
        listed = [self.answer] if isinstance(self.answer, str) else self.answer
        parts = (each.strip().partition(" ") for each in listed)
        return {spelling(form, _FORMS) or form: detail.strip() for form, _, detail in parts}

    @property
    def function(self) -> str:
        return self.call.partition("(")[0].strip() if self.call else "main"

    @property
    def arguments(self) -> list[str]:
        return re.findall(r"[^\s,]+", (self.call or "").strip().removesuffix(")").partition("(")[2])

    @property
    def dead_value(self) -> Any:
        """A function's is a value if it reads as one, such as "None" or "-1"."""
        if self.dead is None or (self.run is None and not (self.dead and isinstance(self.dead, str))):
            return self.dead
        if self.run is None:
            with suppress(ValueError, SyntaxError):
                value = ast.literal_eval(_CONSTANTS.get(str(self.dead), str(self.dead)))
                return list(value) if isinstance(value, tuple) else value
        return Message(self.dead)

    @property
    def has_dead_mazes(self) -> bool:
        return (self.dead is not None or "yes-no" in self.forms) and not self.demand.endswith("hand")

    @property
    def needs_yes_or_no(self) -> bool:
        """Whether a function must return true or false beside its route."""
        return self.run is None and "yes-no" in self.forms and self.demand != "reach"

    def shows(self, form: str) -> bool:
        """Whether an answer in this form is enough by itself."""
        return self.demand in _FORMS[form]


class Description(Struct, frozen=True):
    maze: MazeTable
    checks: dict[str, CheckTable]

    @property
    def bounds(self) -> Bounds:
        maze, musts = self.maze, [check.must for check in self.checks.values()]
        goal: Any = maze.goal if maze.goal in ("corner", "border") else "anywhere"
        return Bounds(
            maze.moves,
            maze.smallest,
            maze.largest,
            frame=maze.frame,
            start="corner" if maze.start == "corner" else "anywhere",
            goal="anywhere-or-border" if maze.frame and maze.marker("goal") is not None else goal,
            ends_differ=maze.marker("start") is not None or maze.marker("goal") is not None,
            is_timed="linear" in musts,
            orders=tuple(
                dict.fromkeys(must for must in musts if must.startswith("depth") or must.endswith("hand"))
            ),
            base=max(check.base for check in self.checks.values()),
        )


def read_description(tables: Mapping[str, Any]) -> Description:
    if "options" in tables:
        raise InputError("[options] is for the built-in labs. Describe the maze under [maze].")
    maze = _checked_maze(read_table(tables.get("maze", {}), MazeTable, "maze"))
    checks = {}
    for name, table in tables.get("checks", {}).items():
        check = read_table(table, CheckTable, f"checks.{name}")
        try:
            checks[name] = _checked(replace(check, must=_must(check.must, maze)), maze)
        except InputError as error:
            raise InputError(f"checks.{name}{error}") from None
    if all(check.demand in ABOUT_ANOTHER for check in checks.values()):
        raise InputError(
            'the lab "search" needs a table such as [checks.route], with points, call, must and answer.'
        )
    return Description(maze, checks)


def _checked_maze(maze: MazeTable) -> MazeTable:
    symbols = {
        "wall": maze.wall,
        "open": maze.open,
        "start": maze.marker("start"),
        "goal": maze.marker("goal"),
    }
    seen: dict[str, str] = {}
    for key, symbol in symbols.items():
        if symbol is None:
            continue
        is_a_character = isinstance(symbol, str) or (maze.rows != "lists" and not maze.separator)
        if is_a_character and len(str(symbol)) != 1:
            words = {"start": ', "corner" or "given"', "goal": ', "corner", "given" or "border"'}.get(key, "")
            raise InputError(f"maze.{key} must be one character{words}, not {symbol!r}.")
        if (other := seen.setdefault(str(symbol), key)) != key:
            raise InputError(f"maze.{other} and maze.{key} are both {symbol!r}. Give each its own.")
    if maze.start == "border":
        raise InputError('maze.start cannot be "border". Use "corner", "given" or a character.')
    if maze.rows != "text" and (maze.header or maze.separator):
        raise InputError('maze.header and maze.separator are for text. Set rows = "text", or leave them out.')
    _check_placeholders(maze.header, NUMBERS, "maze.header")
    maze = replace(maze, frame=maze.frame or maze.goal == "border")
    least = 4 if maze.frame else 2
    is_empty = any(small > large for small, large in zip(maze.smallest, maze.largest, strict=True))
    if min(maze.largest) < least or is_empty:
        raise InputError(f"maze.largest must be at least [{least}, {least}], and no less than maze.smallest.")
    return maze


def placeholders(template: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(template) if name is not None]


def _check_placeholders(template: str, known: tuple[str, ...], key: str) -> None:
    try:
        unknown = [name for name in placeholders(template) if name not in known]
        if not unknown:
            shlex.split(template.format_map(dict.fromkeys(known, 0)))
    except ValueError as error:
        raise InputError(f"{key}: {error}. Write names in braces, such as {{{known[0]}}}.") from None
    if unknown:
        raise InputError(f"{key}: there is no {{{unknown[0]}}}. {suggestion(unknown[0], known)}")


def _must(text: str, maze: MazeTable) -> str:
    """As we spell it; a depth-first order comes with its points of the compass apart."""
    words = re.findall(r"[^\s,]+", text) or [""]
    demand = spelling(words[0], (*_ROUTE, "match", *ABOUT_ANOTHER))
    if not demand or (len(words) > 1 and demand != "depth-first"):
        raise InputError(f".must must be one of {_MUSTS}, not {text!r}.")
    if demand != "depth-first":
        return demand
    order = [point.upper() for point in (words[1] if len(words) == 2 else words[1:])]
    points = [point for point, step in COMPASS.items() if step in STEPS[maze.moves]]
    if sorted(order) != sorted(points):
        raise InputError(
            f'.must: name each direction once, in your order, as in "depth-first {" ".join(points)}".'
        )
    return " ".join([demand, *order])


def _checked(check: CheckTable, maze: MazeTable) -> CheckTable:
    """Each message goes on from the name of the table."""
    if check.demand in ABOUT_ANOTHER:
        if not check.of or check != CheckTable(check.points, check.must, of=check.of):
            raise InputError(
                f': must = "{check.must}" takes just points, and of = the name of another check.'
            )
        if check.demand == "linear" and min(maze.largest) < _SHORTEST_TIMED_SIDE:
            side = _SHORTEST_TIMED_SIDE
            raise InputError(f": run time needs larger mazes. Set maze.largest to [{side}, {side}] or more.")
        return check
    if check.of:
        raise InputError(".of goes with must = linear or memory-safe, or with uses and avoids.")
    if check.demand.endswith("hand") and (maze.moves != 4 or check.dead is not None):
        raise InputError(": a walk along a wall needs maze.moves = 4, and no dead mazes.")
    _check_interface(check, maze)
    _check_answer(check, maze)
    return check


def _given(check: CheckTable) -> list[str]:
    """The names of what the code is given, each of which must be known."""
    if (check.call is None) == (check.run is None):
        raise InputError(
            ' needs either call = "solve(maze)" for a function, or run = "" for a whole program.'
        )
    if check.run is not None:
        _check_placeholders(check.run, ("file", *NUMBERS), ".run")
        _check_placeholders(check.input, ("maze", "file", *NUMBERS), ".input")
        return placeholders(check.run) + placeholders(check.input)
    if not re.fullmatch(r"\s*[^\W\d]\w*\s*\([\w\s,]*\)\s*", check.call or ""):
        raise InputError(f'.call must look like "solve(maze, start, goal)", not {check.call!r}.')
    for name in check.arguments:
        if name not in ARGUMENTS or check.arguments.count(name) > 1:
            raise InputError(f".call: {name} is no argument, or stands twice. {suggestion(name, ARGUMENTS)}")
    return check.arguments


def _check_interface(check: CheckTable, maze: MazeTable) -> None:
    given = _given(check)
    if not {"maze", "file"} & set(given):
        raise InputError(": the code is never given the maze. Add maze or file to its call, run or input.")
    if maze.rows != "text" and (check.run is not None or "file" in given):
        raise InputError(': a file or a program needs maze.rows = "text".')
    if check.demand == "match":
        return  # it may be about the maze alone
    given = [*given, *placeholders(maze.header)]
    for end in ("start", "goal"):
        if (
            getattr(maze, end) == "given"
            and end not in given
            and not {f"{end}_row", f"{end}_col"} <= set(given)
        ):
            raise InputError(f': maze.{end} is "given", so pass {end}, or {end}_row and {end}_col.')


def _check_answer(check: CheckTable, maze: MazeTable) -> None:
    for form, detail in check.forms.items():
        if form not in _FORMS or bool(detail) != (form in ("moves", "marks")):
            raise InputError(f".answer must be one of {_ANSWERS}, not {f'{form} {detail}'.strip()!r}.")
        if form == "moves" and (maze.moves != 4 or len(set(detail.upper())) != 4 or len(detail) != 4):
            raise InputError(
                '.answer: "moves" takes a letter each for up, down, left and right, and maze.moves = 4.'
            )
        if form == "marks" and detail in map(str, (maze.wall, maze.open)):
            raise InputError(
                f".answer: the mark {detail} is also the maze's wall or open cell. Choose another."
            )
    if check.demand == "match":
        return
    if not any(map(check.shows, check.forms)):
        fitting = ", ".join(filter(check.shows, _FORMS))
        raise InputError(f'.answer must show what must = "{check.demand}" asks. Choose from {fitting}.')
    is_boolean = check.run is None and "yes-no" in check.forms
    if check.demand == "reach" and check.dead is None and not is_boolean:
        raise InputError(".dead is missing: give the value or message for a maze without a route.")
