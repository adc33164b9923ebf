"""Mistakes in routes, recognised from what came back. The first that explains every failure is named."""

from collections.abc import Callable, Mapping
from itertools import accumulate, pairwise
from typing import Any

from grader.api.program import Call, Case, Verify
from grader.api.trial import Attempt, Diagnosis, Trial, case_of, every_failure, fails_only
from grader.core.model import Cell
from grader.labs.search.routes import Maze, as_cells, first_flaw, is_dead, maze_of, says_dead
from grader.maze.grid import COMPASS, OPEN, Grid

Conversion = Callable[[list[Cell], Maze], list[Cell]]


def _moved(cell: Cell, move: Cell) -> Cell:
    return cell[0] + move[0], cell[1] + move[1]


def _with_goal(route: list[Cell], maze: Maze) -> list[Cell]:
    beside = [goal for goal in maze.goals if not route or maze.is_step(route[-1], goal)]
    return [*route, *beside[:1]]


# For each other way of writing a right route down, what undoes it.
_CONVERSIONS: Mapping[str, Conversion] = {
    "route-reversed": lambda route, _: route[::-1],
    "positions-from-one": lambda route, _: [(row - 1, column - 1) for row, column in route],
    "positions-from-zero": lambda route, _: [(row + 1, column + 1) for row, column in route],
    "console-order": lambda route, _: [(row - 1, column - 1) for row, column in reversed(route)],
    "column-before-row": lambda route, _: [(row, column) for column, row in route],
    "entrance-left-out": lambda route, maze: [maze.start, *route],
    "exit-left-out": _with_goal,
    "ends-left-out": lambda route, maze: _with_goal([maze.start, *route], maze),
    "moves-instead-of-cells": lambda moves, maze: list(accumulate(moves, _moved, initial=maze.start)),
}


def other_forms(verify: Verify) -> dict[str, Verify]:
    def converted(convert: Conversion) -> Verify:
        def is_right(call: Call, value: Any) -> bool:
            route = [] if value is None else as_cells(value)
            return route is not None and verify(call, list(map(list, convert(route, maze_of(case_of(call))))))

        return is_right

    return {label: converted(convert) for label, convert in _CONVERSIONS.items()}


def _is_legal(attempt: Attempt) -> bool:
    return not first_flaw(maze_of(attempt.case), as_cells(attempt.value) or [])


def _moves_only(*rules: str) -> Diagnosis:
    """Every answer, right or wrong, is what a search gives that has fewer moves than the lab allows."""

    def follows(attempt: Attempt, rule: str) -> bool:
        length = attempt.case.key.get("length_under", {}).get(rule)
        if attempt.outcome.fault or is_dead(attempt.case):
            return attempt.passed
        if length is None:  # too large to have been worked out
            return attempt.passed or says_dead(attempt.value) or _is_legal(attempt)
        if not length:
            return says_dead(attempt.value)
        return attempt.passed or (_is_legal(attempt) and len(attempt.value) == length)

    def explains(trial: Trial) -> bool:
        shown = {rule for attempt in trial.failed for rule in attempt.case.key.get("length_under", ())}
        return any(all(follows(each, rule) for each in trial.attempts) for rule in shown.intersection(rules))

    return explains


def _steps_diagonally(attempt: Attempt) -> bool:
    steps = pairwise(as_cells(attempt.value) or [])
    return any(abs(before[0] - after[0]) == abs(before[1] - after[1]) == 1 for before, after in steps)


def _keeps_to_four_directions(trial: Trial) -> bool:
    return _moves_only("four")(trial) and not any(map(_steps_diagonally, trial.attempts))


def _takes_eight_directions(attempt: Attempt) -> bool:
    maze = maze_of(attempt.case)
    return (
        maze.moves == 4
        and _steps_diagonally(attempt)
        and not first_flaw(maze._replace(moves=8), as_cells(attempt.value) or [])
    )


def _is_length(attempt: Attempt) -> bool:
    return type(attempt.value) is int and attempt.value >= len(attempt.case.key["shortest"] or ()) - 1


def _keeps_dead_ends(attempt: Attempt) -> bool:
    """Open cells from the start to the goal, each next to an earlier one: the order of a search."""
    maze, cells = maze_of(attempt.case), as_cells(attempt.value)
    if not cells or len(cells) < 2 or _is_legal(attempt):
        return False
    if cells[0] != maze.start or cells[-1] not in maze.goals:
        return False
    reached = {maze.start}
    for cell in cells[1:]:
        if not maze.grid.is_open(*cell) or reached.isdisjoint(maze.around(cell)):
            return False
        reached.add(cell)
    return cells[1] != maze.start and cells[-2] != cells[-1]


def _runs_off_a_list(attempt: Attempt) -> bool:
    error = str(attempt.outcome.fault.params.get("error", "")) if attempt.outcome.fault else ""
    return error.startswith("IndexError") and "index" in error.removeprefix("IndexError")


def _gives_up(attempt: Attempt) -> bool:
    return says_dead(attempt.value) and not attempt.outcome.fault


def _wraps(attempt: Attempt) -> bool:
    """The route uses a negative row or column, at which Python finds an open cell on the far side."""
    maze, route = maze_of(attempt.case), as_cells(attempt.value) or []
    if not route or min(map(min, route)) >= 0 or not all(map(maze.is_step, route, route[1:])):
        return False
    return all(maze.grid.is_open(row % maze.grid.height, column % maze.grid.width) for row, column in route)


def _negative_index_wraps(trial: Trial) -> bool:
    # A search that goes on past the far side runs off the list, and one that marks cells there loses them.
    follows = (_wraps(each) or _runs_off_a_list(each) or _gives_up(each) for each in trial.failed)
    return any(map(_wraps, trial.failed)) and all(follows)


def _walks_off(trial: Trial) -> bool:
    def leaves(attempt: Attempt) -> bool:
        flaw = first_flaw(maze_of(attempt.case), as_cells(attempt.value) or [])
        return _runs_off_a_list(attempt) or bool(flaw and flaw.label == "leaves-the-grid")

    return all(map(leaves, trial.failed))


def _overflows(trial: Trial) -> bool:
    """All the mazes that could fill a list of a few dozen cells are right."""
    is_full = (_runs_off_a_list(each) or _gives_up(each) for each in trial.failed)
    small = [each for each in trial.attempts if each.case.size <= 64]
    return bool(small) and all(each.passed for each in small) and not trial.cut_short and all(is_full)


def _has_size(case: Case, rows: int, columns: int) -> bool:
    return (case.grid.height, case.grid.width) == (rows, columns)


def _needs_no_choice(trial: Trial) -> bool:
    """It gives up on some mazes with a choice of ways, and never on a single corridor."""
    corridors = [each for each in trial.attempts if each.case.key.get("corridor") and not is_dead(each.case)]
    return len(corridors) > 3 and all(each.passed for each in corridors) and all(map(_gives_up, trial.failed))


LIVE: Mapping[str, Diagnosis] = {
    "no-answer-for-one-cell": fails_only(lambda case: _has_size(case, 1, 1)),
    "start-is-the-goal": fails_only(lambda case: case.key["start"] in case.key["goals"]),
    "length-instead-of-route": every_failure(_is_length),
    "four-directions-only": _keeps_to_four_directions,
    "steps-diagonally": every_failure(_takes_eight_directions),
    "no-diagonal-past-walls": _moves_only("past-one-wall", "past-no-wall"),
    "only-down-and-right": _moves_only("forward"),
    **{f"never-steps-{point.lower()}": _moves_only(point) for point in COMPASS},
    "valid-but-not-shortest": every_failure(_is_legal),
    "dead-ends-kept": every_failure(_keeps_dead_ends),
    "negative-index-wraps": _negative_index_wraps,
    "fixed-capacity": _overflows,
    "square-grids-only": fails_only(lambda case: case.grid.width != case.grid.height, at_least=0.3),
    "only-8-by-8": fails_only(lambda case: not _has_size(case, 8, 8), at_least=0.9),
    "walks-off-the-grid": _walks_off,
    "gives-up-at-a-choice": _needs_no_choice,
}


def _ignores_wall_on(ends: Callable[[Maze], list[Cell]]) -> Diagnosis:
    def explains(attempt: Attempt) -> bool:
        maze, route = maze_of(attempt.case), as_cells(attempt.value) or []
        cells = list(maze.grid.cells)
        for row, column in ends(maze):
            cells[row * maze.grid.width + column] = OPEN
        opened = maze._replace(grid=Grid(maze.grid.width, maze.grid.height, "".join(cells)))
        converted = (convert(route, maze) for convert in _CONVERSIONS.values())
        return bool(route) and any(not first_flaw(opened, each) for each in (route, *converted))

    return every_failure(explains)


def _stops_short(attempt: Attempt) -> bool:
    flaw = first_flaw(maze_of(attempt.case), as_cells(attempt.value) or [])
    return bool(flaw and flaw.label == "wrong-end" and is_dead(attempt.case))


DEAD_FORMS: Mapping[str, Verify] = {
    "other-sign-for-dead": lambda call, value: (
        is_dead(case_of(call)) and isinstance(value, (int, float, str))
    ),
}
DEAD: Mapping[str, Diagnosis] = {
    "wall-on-entrance-ignored": _ignores_wall_on(lambda maze: [maze.start]),
    "wall-on-exit-ignored": _ignores_wall_on(lambda maze: [*maze.goals]),
    "walls-on-ends-ignored": _ignores_wall_on(lambda maze: [maze.start, *maze.goals]),
    "unfinished-route-kept": every_failure(_stops_short),
}
# Cost that merely grows too fast gets through the open mazes, and stops on the longest corridor.
SLOW: Mapping[str, Diagnosis] = {"search-explodes": lambda trial: trial.failed[0].case.group != "winding"}
