"""A maze as a described lab gives it to students: in arguments, a file or typed text. Also the way back."""

import re
import shlex
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.api.dialogue import Dialogue
from grader.api.program import Call, Case
from grader.api.signature import Kind, Parameter, Signature
from grader.core.errors import InputError
from grader.core.model import Cell
from grader.core.storage import read_whole
from grader.core.text import source_text
from grader.labs.search.description import CheckTable, MazeTable, Message, placeholders
from grader.maze.grid import OPEN, WALL, Grid

# In a case's grid, so that the grid alone tells the whole maze.
START, GOAL, BOTH = "S", "G", "B"
_FILE = "maze.txt"
_MOST_MB = 1
_OUTPUTS = {
    "yes-no": Kind.BOOLEAN,
    "cells": Kind.CELLS,
    "moves": Kind.TEXT,
    "steps": Kind.INTEGER,
    "length": Kind.INTEGER,
}


def with_ends(grid: Grid, start: Cell, goal: Cell) -> Grid:
    cells = list(grid.cells)
    for (row, column), symbol in {start: START, goal: BOTH if start == goal else GOAL}.items():
        cells[row * grid.width + column] = symbol
    return Grid(grid.width, grid.height, "".join(cells))


def ends_of(grid: Grid) -> tuple[Cell, Cell]:
    start, goal = (
        divmod(grid.cells.replace(BOTH, symbol).index(symbol), grid.width) for symbol in (START, GOAL)
    )
    return start, goal


def signature(name: str, check: CheckTable, maze: MazeTable) -> Signature:
    if check.run is not None:
        return Signature(name, name=check.function, file=check.file, dialogue=Dialogue())
    kinds = {"maze": Kind.TEXT if maze.rows == "text" else Kind.GRID, "file": Kind.FILE}
    kinds |= {"start": Kind.CELL, "goal": Kind.CELL}
    inputs = tuple(Parameter(each, kinds.get(each, Kind.INTEGER)) for each in check.arguments)
    returned = {_OUTPUTS[form] for form in check.forms if form in _OUTPUTS}
    output = returned.pop() if len(returned) == 1 else Kind.ANY
    return Signature(name, inputs, output, check.function, check.file)


def call_on(case: Case, name: str, check: CheckTable, maze: MazeTable) -> Call:
    values = _numbers(case.grid, check.base) | {"file": _FILE}
    rows = cell_rows(case.grid, maze)
    if maze.rows == "text":
        values["maze"] = _text(rows, maze, values)
    else:
        values["maze"] = rows if maze.rows == "lists" else ["".join(map(str, row)) for row in rows]
    if check.run is None:
        files = {_FILE: values["maze"]} if "file" in check.arguments else {}
        args = tuple(values[each] for each in check.arguments)
        return Call(name, args, case, files, observe=_observed(check), sorts_sets=check.demand == "match")
    has_file = "file" in placeholders(check.run) + placeholders(check.input)
    keys = "" if has_file and check.input == "{maze}" else check.input
    typed = keys.format_map(values | {"maze": values["maze"].removesuffix("\n")})
    args = tuple(word.format_map(values) for word in shlex.split(check.run))
    files = {_FILE: values["maze"]} if has_file else {}
    return Call(name, args, case, files, keys=typed if typed.endswith("\n") or not typed else typed + "\n")


def _observed(check: CheckTable) -> int | None:
    """The argument to look at afterwards, where an answer may be made in place or printed."""
    if not {"marks", "visit-numbers"} & set(check.forms) and not isinstance(check.dead_value, Message):
        return None
    return check.arguments.index("maze" if "maze" in check.arguments else "file")


def _numbers(grid: Grid, base: int) -> dict[str, Any]:
    values: dict[str, Any] = {"rows": grid.height, "cols": grid.width}
    for end, (row, column) in zip(("start", "goal"), ends_of(grid), strict=True):
        values |= {end: [row + base, column + base], f"{end}_row": row + base, f"{end}_col": column + base}
    return values


def cell_rows(grid: Grid, maze: MazeTable) -> list[list[Any]]:
    symbols = {WALL: maze.wall, OPEN: maze.open, BOTH: maze.open}
    for symbol, end in ((START, "start"), (GOAL, "goal")):
        marker = maze.marker(end)
        symbols[symbol] = maze.open if marker is None else marker
    return [[symbols[cell] for cell in row] for row in grid.rows()]


def _text(rows: list[list[Any]], maze: MazeTable, numbers: dict[str, Any]) -> str:
    header = [maze.header.format_map(numbers)] if maze.header else []
    return "\n".join([*header, *(maze.separator.join(map(str, row)) for row in rows)]) + "\n"


def marked_in_files(maze: MazeTable) -> dict[str, str]:
    """A maze file has S and G for ends that nothing else in it shows."""
    in_header = placeholders(maze.header)
    ends = {"start": START, "goal": GOAL}
    return {
        end: symbol
        for end, symbol in ends.items()
        if getattr(maze, end) == "given" and f"{end}_row" not in in_header
    }


def _as_filed(maze: MazeTable) -> MazeTable:
    """How a file of the instructor's has it."""
    is_wide = any(len(str(symbol)) > 1 for symbol in (maze.wall, maze.open))
    return replace(maze, separator=maze.separator or (" " if is_wide else ""), **marked_in_files(maze))


def write_maze(grid: Grid, maze: MazeTable, base: int) -> str:
    filed = _as_filed(maze)
    return _text(cell_rows(grid, filed), filed, _numbers(grid, base))


def read_maze(path: Path, maze: MazeTable, base: int) -> Grid:
    """A maze file in the lab's own symbols."""
    filed = _as_filed(maze)
    lines = [line for line in source_text(read_whole(path, _MOST_MB)).split("\n") if line.strip()]
    header_lines = len(maze.header.splitlines())
    numbers = map(int, re.findall(r"\d{1,9}", " ".join(lines[:header_lines])))
    told = dict(zip(placeholders(maze.header), numbers, strict=False))
    try:
        grid = _grid(lines[header_lines:], filed)
        if (told.get("rows", grid.height), told.get("cols", grid.width)) != (grid.height, grid.width):
            raise InputError(f"its header does not fit its {grid.height} rows of {grid.width}")
        start, goal = (_end(grid, end, filed, told, base) for end in ("start", "goal"))
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None
    return with_ends(Grid(grid.width, grid.height, re.sub("[SG]", OPEN, grid.cells)), start, goal)


def _grid(lines: list[str], maze: MazeTable) -> Grid:
    symbols = {maze.marker("start"): START, maze.marker("goal"): GOAL, maze.wall: WALL, maze.open: OPEN}
    known = {str(symbol).lower(): cell for symbol, cell in symbols.items() if symbol is not None}
    rows = []
    for number, line in enumerate(lines, 1):
        if " " in known:
            tokens = list(line[:: len(maze.separator) + 1].lower())
        else:
            gaps = "".join(set(",;|" + maze.separator) - set(known))
            words = line.lower().translate(dict.fromkeys(map(ord, gaps), " ")).split()
            tokens = words if max(map(len, known)) > 1 else list("".join(words))
        if unknown := [token for token in tokens if token not in known]:
            raise InputError(
                f"row {number} has {unknown[0][:20]!r}, and the lab's cells are {', '.join(map(repr, known))}"
            )
        rows.append("".join(map(known.__getitem__, tokens)))
    if not rows or len(set(map(len, rows))) > 1:
        raise InputError("it needs rows that are all equally long")
    return Grid.from_rows(rows)


def _end(grid: Grid, end: str, maze: MazeTable, told: dict[str, int], base: int) -> Cell:
    symbol, edge = START if end == "start" else GOAL, int(maze.frame)
    cells = [divmod(at, grid.width) for at, cell in enumerate(grid.cells) if cell != WALL]
    if maze.marker(end) is not None:
        found = [divmod(at, grid.width) for at, cell in enumerate(grid.cells) if cell == symbol]
    elif getattr(maze, end) == "border":
        found = [(r, c) for r, c in cells if r in (0, grid.height - 1) or c in (0, grid.width - 1)]
    elif getattr(maze, end) == "given":
        found = [(told.get(f"{end}_row", -1) - base, told.get(f"{end}_col", -1) - base)]
    else:
        found = [(edge, edge) if end == "start" else (grid.height - 1 - edge, grid.width - 1 - edge)]
    if len(found) != 1 or found[0] not in cells:
        marked = f", marked {maze.marker(end)}" if maze.marker(end) is not None else ""
        raise InputError(f"it needs just one {end}, on an open cell{marked}")
    return found[0]
