"""Mistakes in routes, recognised from what came back. The first that explains every failure is named."""

from collections.abc import Callable, Mapping
from itertools import accumulate, pairwise
from typing import Any

from grader.api.program import Call, Case
from grader.api.trial import Attempt, Diagnosis, Trial, case_of, every_failure, fails_only
from grader.core.model import Cell
from grader.labs.eight_way.grids import ENTRANCE, exit_of
from grader.labs.eight_way.routes import are_neighbours, as_cells, first_flaw, is_right, says_dead, solves
from grader.maze.grid import OPEN, Grid

Mend = Callable[[list[Cell], Grid], list[Cell]]

COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
# For each slip in writing a right route down, what undoes it.
_SLIPS: Mapping[str, Mend] = {
    "route-reversed": lambda route, _: route[::-1],
    "positions-from-one": lambda route, _: [(row - 1, column - 1) for row, column in route],
    "console-order": lambda route, _: [(row - 1, column - 1) for row, column in reversed(route)],
    "column-before-row": lambda route, _: [(row, column) for column, row in route],
    "entrance-left-out": lambda route, _: [ENTRANCE, *route],
    "exit-left-out": lambda route, grid: [*route, exit_of(grid)],
    "ends-left-out": lambda route, grid: [ENTRANCE, *route, exit_of(grid)][len(grid.cells) == 1 :],
    "moves-instead-of-cells": lambda moves, _: list(accumulate(moves, _moved, initial=ENTRANCE)),
}


def _moved(cell: Cell, move: Cell) -> Cell:
    return cell[0] + move[0], cell[1] + move[1]


def _is_mended(call: Call, value: Any, mend: Mend) -> bool:
    route = [] if value is None else as_cells(value)
    return route is not None and solves(call, mend(route, case_of(call).grid))


def is_right_but_for_a_slip(call: Call, value: Any) -> bool:
    """The search works, though its answer may be written down wrongly."""
    return is_right(call, value) or any(_is_mended(call, value, mend) for mend in _SLIPS.values())


def _slip(mend: Mend) -> Diagnosis:
    explains = every_failure(lambda attempt: _is_mended(attempt.call, attempt.value, mend))
    return lambda trial: any(attempt.value for attempt in trial.failed) and explains(trial)


def _moves_only(*rules: str) -> Diagnosis:
    """Every answer, right or wrong, is what a search gives that has fewer moves than the lab allows."""

    def follows(attempt: Attempt, rule: str) -> bool:
        length = attempt.case.key.get("length_under", {}).get(rule)
        if length is None or attempt.outcome.fault:
            return attempt.passed
        if not length:
            return says_dead(attempt.value)
        if attempt.call.function == "find_path":
            return attempt.passed
        return _is_legal(attempt) and len(attempt.value) == length

    return lambda trial: any(all(follows(attempt, rule) for attempt in trial.attempts) for rule in rules)


def _steps_diagonally(trial: Trial) -> bool:
    steps = (step for attempt in trial.attempts for step in pairwise(as_cells(attempt.value) or []))
    return any(before[0] != after[0] and before[1] != after[1] for before, after in steps)


def _is_legal(attempt: Attempt) -> bool:
    return not first_flaw(attempt.case.grid, as_cells(attempt.value) or [])


def _is_length(attempt: Attempt) -> bool:
    return type(attempt.value) is int and attempt.value >= len(attempt.case.key["shortest"]) - 1


def _keeps_dead_ends(attempt: Attempt) -> bool:
    """Open cells from the entrance to the exit, each next to an earlier one: the order of a search."""
    grid, cells = attempt.case.grid, as_cells(attempt.value)
    if not cells or (cells[0], cells[-1]) != (ENTRANCE, exit_of(grid)) or _is_legal(attempt):
        return False
    reached = {ENTRANCE}
    for row, column in cells[1:]:
        around = ((row + down, column + right) for down in (-1, 0, 1) for right in (-1, 0, 1))
        if not grid.is_open(row, column) or reached.isdisjoint(around):
            return False
        reached.add((row, column))
    return cells[1] != ENTRANCE and cells[-2] != cells[-1]


def _runs_off_a_list(attempt: Attempt) -> bool:
    error = str(attempt.outcome.fault.params.get("error", "")) if attempt.outcome.fault else ""
    return error.startswith("IndexError") and "index" in error.removeprefix("IndexError")


def _wraps(attempt: Attempt) -> bool:
    """The route uses a negative row or column, at which Python finds an open cell on the far side."""
    grid, route = attempt.case.grid, as_cells(attempt.value) or []
    wrapped = [(row + grid.height * (row < 0), column + grid.width * (column < 0)) for row, column in route]
    stepwise = all(map(are_neighbours, route, route[1:]))
    return wrapped != route and stepwise and all(grid.is_open(*cell) for cell in wrapped)


def _negative_index_wraps(trial: Trial) -> bool:
    # A search that goes on past the far side runs off the list, and one that marks cells there loses them.
    def follows(attempt: Attempt) -> bool:
        lost = says_dead(attempt.value) and not attempt.outcome.fault
        return _wraps(attempt) or _runs_off_a_list(attempt) or lost

    return any(map(_wraps, trial.failed)) and all(map(follows, trial.failed))


def _walks_off(trial: Trial) -> bool:
    def leaves(attempt: Attempt) -> bool:
        flaw = first_flaw(attempt.case.grid, as_cells(attempt.value) or [])
        return _runs_off_a_list(attempt) or bool(flaw and flaw.label == "leaves-the-grid")

    return all(map(leaves, trial.failed))


def _fails_only_when_large(trial: Trial) -> bool:
    """All the mazes that could fill a list of a few dozen cells are right."""
    return all(attempt.case.size > 64 for attempt in trial.failed) and not trial.cut_short


def _overflows(trial: Trial) -> bool:
    def is_full(attempt: Attempt) -> bool:
        return _runs_off_a_list(attempt) or (says_dead(attempt.value) and not attempt.outcome.fault)

    return _fails_only_when_large(trial) and all(map(is_full, trial.failed))


def _has_size(case: Case, rows: int, columns: int) -> bool:
    return (case.grid.height, case.grid.width) == (rows, columns)


LIVE: Mapping[str, Diagnosis] = {
    "no-answer-for-one-cell": fails_only(lambda case: _has_size(case, 1, 1)),
    **{label: _slip(mend) for label, mend in _SLIPS.items()},
    "length-instead-of-route": every_failure(_is_length),
    "four-directions-only": lambda trial: _moves_only("four")(trial) and not _steps_diagonally(trial),
    "no-diagonal-past-walls": _moves_only("past-one-wall", "past-no-wall"),
    "only-down-and-right": _moves_only("forward"),
    **{f"never-steps-{point.lower()}": _moves_only(point) for point in COMPASS},
    "valid-but-not-shortest": every_failure(_is_legal),
    "dead-ends-kept": every_failure(_keeps_dead_ends),
    "negative-index-wraps": _negative_index_wraps,
    "fixed-capacity": _overflows,
    "square-grids-only": fails_only(lambda case: case.grid.width != case.grid.height, at_least=0.6),
    "only-8-by-8": fails_only(lambda case: not _has_size(case, 8, 8), at_least=0.9),
    "walks-off-the-grid": _walks_off,
}


def _ignores_wall_on(entrance: bool, exit_: bool) -> Diagnosis:
    def explains(attempt: Attempt) -> bool:
        grid = attempt.case.grid
        cells = list(grid.cells)
        for index in [0] * entrance + [-1] * exit_:
            cells[index] = OPEN
        opened, route = Grid(grid.width, grid.height, "".join(cells)), as_cells(attempt.value) or []
        mended = (mend(route, grid) for mend in _SLIPS.values())
        return bool(route) and any(not first_flaw(opened, each) for each in (route, *mended))

    return every_failure(explains)


def _stops_short(attempt: Attempt) -> bool:
    flaw = first_flaw(attempt.case.grid, as_cells(attempt.value) or [])
    return bool(flaw and flaw.label == "wrong-end")


DEAD: Mapping[str, Diagnosis] = {
    "wall-on-entrance-ignored": _ignores_wall_on(entrance=True, exit_=False),
    "wall-on-exit-ignored": _ignores_wall_on(entrance=False, exit_=True),
    "walls-on-ends-ignored": _ignores_wall_on(entrance=True, exit_=True),
    "other-sign-for-dead": every_failure(lambda attempt: isinstance(attempt.value, (int, float, str))),
    "unfinished-route-kept": every_failure(_stops_short),
}
