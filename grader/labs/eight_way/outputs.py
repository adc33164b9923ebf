"""Whether a picture or a route file is right, and what is wrong with it."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from msgspec.structs import replace

from grader.api.check import CallForm
from grader.api.program import Call, Case, Verify
from grader.api.trial import Attempt, Diagnosis, Trial, case_of, every_failure, fails_only, shown
from grader.core.model import Finding
from grader.core.text import clean
from grader.labs.eight_way.grids import as_lists
from grader.maze.grid import WALL, Grid, cell_text

Route = Sequence[Sequence[int]]

_FILE = "answer-8.txt"  # no name that a student would write into the function
_OLD_LINE = "(99,99)"
_IGNORED = re.compile("[\\s▲\ufe0e\ufe0f]")  # blanks, the frame, and selectors of a symbol's style
_PAIR = re.compile(r"\((\d{1,9}),(\d{1,9})\)")
_MEANINGS = {"■": "#", "□": ".", "☆": "*"}


def render_calls(case: Case) -> list[Call]:
    """With a route that is not the shortest, so that it must be the one given; and with none."""
    routes = [route for route in (case.key["route"],) if route] + [None]
    return [
        Call("render", (as_lists(case.grid), route), case, tuples=(1,) if route else ()) for route in routes
    ]


def save_calls(case: Case) -> list[Call]:
    """For the smallest maze, also over a file that exists."""
    call = Call("save_path", (case.key["route"], _FILE), case, collect=_FILE, tuples=(0,))
    return [call, replace(call, files={_FILE: f"{_OLD_LINE}\n"})] if case.size == 1 else [call]


# A route's cells come as tuples, or as lists to code that is written for those.
CELLS_AS_LISTS = CallForm(lambda call: replace(call, tuples=()))


def picture_rows(value: Any) -> list[str] | None:
    """The rows of a text, or of a list of lines, without what the lab ignores."""
    if not isinstance(value, (str, list)):
        return None
    try:
        text = value if isinstance(value, str) else "\n".join("".join(line) for line in value)
    except TypeError:
        return None
    return [row for line in text.splitlines() if (row := _IGNORED.sub("", line))]


def first_wrong_symbol(rows: Sequence[str], grid: Grid, route: Route | None) -> tuple[int, int] | None:
    """For a picture that has the maze's shape."""
    on_route = {(row, column) for row, column in route or ()}
    for row, (symbols, cells) in enumerate(zip(rows, grid.rows(), strict=True)):
        for column, (symbol, cell) in enumerate(zip(symbols, cells, strict=True)):
            if _MEANINGS.get(symbol) != ("*" if (row, column) in on_route else cell):
                return row, column
    return None


def _has_shape(rows: Sequence[str], grid: Grid) -> bool:
    return list(map(len, rows)) == [grid.width] * grid.height


def shows(rows: Sequence[str] | None, grid: Grid, route: Route | None) -> bool:
    return rows is not None and _has_shape(rows, grid) and not first_wrong_symbol(rows, grid, route)


def is_picture(call: Call, value: Any) -> bool:
    return shows(picture_rows(value), case_of(call).grid, call.args[1])


def picture_difference(attempt: Attempt) -> Finding:
    grid, route, rows = attempt.case.grid, attempt.call.args[1], picture_rows(attempt.value)
    if not rows:
        return Finding("not-a-picture", {"given": shown(attempt.value)})
    if not _has_shape(rows, grid):
        odd = next((row for row in rows if len(row) != grid.width), rows[0])
        sizes = {"rows": grid.height, "columns": grid.width, "lines": len(rows), "symbols": len(odd)}
        return Finding("picture-wrong-shape", {**sizes, "given": clean(odd, 60)})
    row, column = first_wrong_symbol(rows, grid, route) or (0, 0)
    if [row, column] in map(list, route or ()):
        label = "picture-misses-route"
    else:
        label = "picture-misses-open" if grid.is_open(row, column) else "picture-misses-wall"
    params = {
        "cell": cell_text((row, column)),
        "given": clean(rows[row][column]),
        "line": clean(rows[row], 60),
    }
    return Finding(label, dict(params))


def _drawn(convert: Callable[[list[str]], list[str]], drawn: Callable[[Route], Route] = list) -> Verify:
    """The picture would be right if it were converted so, or if the route had been that one."""

    def verify(call: Call, value: Any) -> bool:
        rows, route = picture_rows(value), call.args[1]
        return rows is not None and shows(convert(rows), case_of(call).grid, route and drawn(route))

    return verify


def _leaves_out_ends(call: Call, value: Any) -> bool:
    parts: list[Callable[[Route], Route]] = [lambda r: r[1:], lambda r: r[:-1], lambda r: r[1:-1]]
    return any(_drawn(list, part)(call, value) for part in parts)


def _uses_other_symbols(call: Call, value: Any) -> bool:
    grid, rows = case_of(call).grid, picture_rows(value) or []
    if not _has_shape(rows, grid):
        return False
    route = {row * grid.width + column for row, column in call.args[1] or ()}
    pairs = {(symbol, at in route, grid.cells[at] == WALL) for at, symbol in enumerate("".join(rows))}
    symbols = {pair[0] for pair in pairs}
    return len(pairs) == len(symbols) == len({pair[1:] for pair in pairs}) and not symbols <= set(_MEANINGS)


def _is_one_line(call: Call, value: Any) -> bool:
    grid, rows = case_of(call).grid, picture_rows(value) or []
    cut = Grid(grid.width, grid.height, rows[0]).rows() if len(rows) == 1 else None
    return shows(cut, grid, call.args[1])


def _fails_only_without_a_route(trial: Trial) -> bool:
    return not trial.cut_short and all(each.passed == bool(each.call.args[1]) for each in trial.attempts)


PICTURE_FORMS: Mapping[str, Verify] = {
    "walls-and-open-swapped": _drawn(lambda rows: [row.translate(str.maketrans("■□", "□■")) for row in rows]),
    "picture-transposed": _drawn(lambda rows: ["".join(column) for column in zip(*rows, strict=False)]),
    "ends-not-drawn": _leaves_out_ends,
    "picture-on-one-line": _is_one_line,
    "other-symbols": _uses_other_symbols,
}
PICTURE_CAUSES: Mapping[str, Diagnosis] = {
    "route-not-drawn": every_failure(lambda each: _drawn(list, lambda route: [])(each.call, each.value)),
    "fails-without-a-route": _fails_only_without_a_route,
    "square-grids-only": fails_only(lambda case: case.grid.width != case.grid.height),
}


def _file_lines(value: Any) -> list[str]:
    text = value.decode("utf-8-sig", "replace") if isinstance(value, bytes) else ""
    return [line for raw in text.splitlines() if (line := "".join(raw.split()))]


def saved_route(value: Any) -> list[list[int]] | None:
    """The cells, counted from 0, of a file that has a line `(row,column)` for each, counted from 1."""
    pairs = [_PAIR.fullmatch(line) for line in _file_lines(value)]
    return [[int(pair[1]) - 1, int(pair[2]) - 1] for pair in pairs if pair] if all(pairs) else None


def is_saved(call: Call, value: Any) -> bool:
    return bool(saved_route(value) == call.args[0])


def file_difference(attempt: Attempt) -> Finding:
    if attempt.value is None:
        return Finding("no-file", {"file": _FILE})
    right = [cell_text((row + 1, column + 1)) for row, column in attempt.call.args[0]]
    pairs = enumerate(zip_longest(_file_lines(attempt.value), right, fillvalue=""), 1)
    number, (given, expected) = next(pair for pair in pairs if pair[1][0] != pair[1][1])
    label = "file-line-wrong" if given and expected else "file-too-long" if given else "file-too-short"
    return Finding(label, {"line": number, "given": clean(given, 60), "expected": expected})


def _saves(instead: Callable[[list[list[int]]], list[list[int]]]) -> Verify:
    return lambda call, value: saved_route(value) == instead(call.args[0])


def _has_right_numbers(call: Call, value: Any) -> bool:
    numbers = re.findall(rb"\d+", value) if isinstance(value, bytes) else []
    return numbers == [b"%d" % (number + 1) for cell in call.args[0] for number in cell]


FILE_FORMS: Mapping[str, Verify] = {
    "saved-from-zero": _saves(lambda route: [[row - 1, column - 1] for row, column in route]),
    "saved-backwards": _saves(lambda route: route[::-1]),
    "column-before-row": _saves(lambda route: [cell[::-1] for cell in route]),
    "file-appended-to": _saves(lambda route: [*(saved_route(_OLD_LINE.encode()) or []), *route]),
    "file-layout-differs": _has_right_numbers,
}
FILE_CAUSES: Mapping[str, Diagnosis] = {
    "file-overwritten-per-cell": every_failure(
        lambda each: saved_route(each.value) == each.call.args[0][-1:]
    ),
}
