"""The load_maze check."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from grader.api.program import Call, Case, Verify
from grader.api.trial import Attempt, Diagnosis, Trial, case_of, every_failure, shown
from grader.core.model import Finding
from grader.labs.wall_follower.paths import is_ordinary
from grader.maze.grid import WALL, Grid

# Between cells, and between rows. White space means nothing, so a right loader reads them all.
LAYOUTS = {
    "spaced.txt": (" ", "\n"),
    "packed.txt": ("", "\n"),
    "one-line.txt": (" ", "\t"),
    "tabs.txt": ("\t", "\n"),
}


@lru_cache(maxsize=64)
def maze_text(grid: Grid, layout: str = "spaced.txt") -> str:
    gap, row_end = LAYOUTS[layout]
    return row_end.join([f"{grid.width} {grid.height}", *(gap.join(row) for row in grid.rows())]) + "\n"


@lru_cache(maxsize=64)
def load_call(case: Case, layout: str = "spaced.txt") -> Call:
    name = f"{case.grid.width}x{case.grid.height}-{layout}"
    return Call("load_maze", (name,), case, files={name: maze_text(case.grid, layout)})


def load_calls(case: Case) -> list[Call]:
    """A large maze tests the size alone, so one layout will do."""
    return [load_call(case, layout) for layout in (LAYOUTS if is_ordinary(case) else ["spaced.txt"])]


def is_loaded(call: Call, value: Any) -> bool:
    grid = case_of(call).grid
    return _is_triple(value) and value[1:] == [grid.width, grid.height] and _has_cells(value[0], grid)


def _is_triple(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 3


def _joined(cells: Any) -> str | None:
    try:
        return cells if isinstance(cells, str) else "".join(cells)
    except TypeError:
        return None


def _has_cells(cells: Any, grid: Grid) -> bool:
    """Open cells may have been given any other character."""
    text = _joined(cells)
    if text is None or not len(text) == len(cells) == len(grid.cells):
        return False
    return text == grid.cells or all(
        (a == WALL) == (b == WALL) for a, b in zip(text, grid.cells, strict=True)
    )


def difference(attempt: Attempt) -> Finding:
    grid, value = attempt.case.grid, attempt.value
    expected = shown([grid.cells, grid.width, grid.height])[1:-1]
    given = f"({shown(value)[1:-1]})" if _is_triple(value) else shown(value)
    return Finding(
        "loaded-wrongly", {"file": attempt.call.args[0], "given": given, "expected": f"({expected})"}
    )


def _converted(convert: Callable[[Any, Any, Any], list[Any]]) -> Verify:
    return lambda call, value: _is_triple(value) and is_loaded(call, convert(*value))


def _number(text: Any) -> int | None:
    return int(text) if isinstance(text, str) and text.isdecimal() and len(text) < 10 else None


def _flat(rows: Any) -> str:
    return "".join(_joined(row) or "?" for row in rows).replace(" ", "") if isinstance(rows, list) else ""


def _keeps_blanks(cells: Any, grid: Grid) -> bool:
    text = _joined(cells) or ""
    return text != grid.cells and "".join(text.split()) == grid.cells


def _needs_one_layout(trial: Trial) -> bool:
    def layouts(attempts: Iterable[Attempt]) -> set[str]:
        return {attempt.call.args[0].partition("-")[2] for attempt in attempts}

    passing = layouts(attempt for attempt in trial.attempts if attempt.passed)
    return bool(passing) and not passing & layouts(trial.failed) and not trial.cut_short


FORMS: Mapping[str, Verify] = {
    "width-and-height-swapped": _converted(lambda cells, width, height: [cells, height, width]),
    "sizes-left-as-text": _converted(lambda cells, width, height: [cells, _number(width), _number(height)]),
    "cells-not-flat": lambda call, value: (
        _is_triple(value)
        and is_loaded(call, [_flat(value[0]), *value[1:]])
        and len(value[0]) == case_of(call).grid.height
    ),
}
CAUSES: Mapping[str, Diagnosis] = {
    "depends-on-layout": _needs_one_layout,
    "blanks-kept": every_failure(lambda a: _is_triple(a.value) and _keeps_blanks(a.value[0], a.case.grid)),
}
