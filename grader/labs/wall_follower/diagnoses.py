"""Mistakes in walks and routes, recognised from what came back. The first that explains all is named."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from grader.api.program import Call, Case, Verify
from grader.api.trial import Attempt, Diagnosis, Trial, case_of, every_failure, fails_only
from grader.labs.wall_follower.paths import mistaken_path, steps_of, without_repeats


def _route(case: Case) -> list[int]:
    return list(case.key["route"])


def _is(other: Callable[[Case], Any], ignoring_repeats: bool = True) -> Verify:
    def verify(call: Call, value: Any) -> bool:
        if ignoring_repeats and isinstance(value, list):
            value = without_repeats(value)
        return bool(value == other(case_of(call)))

    return verify


def _gives(wrong: Callable[[Case], Any], ignoring_repeats: bool = True) -> Diagnosis:
    return every_failure(lambda attempt: _is(wrong, ignoring_repeats)(attempt.call, attempt.value))


def _other_forms(right: Callable[[Case], list[int]]) -> dict[str, Verify]:
    """Of a walk and a route alike."""
    return {
        "exit-left-out": _is(lambda case: right(case)[:-1]),
        "entrance-left-out": _is(lambda case: right(case)[1:]),
        "ends-left-out": _is(lambda case: right(case)[1:-1]),
        "path-reversed": _is(lambda case: right(case)[::-1]),
        "positions-from-one": _is(lambda case: [position + 1 for position in right(case)]),
        "position-as-pair": _is(lambda case: [list(divmod(at, case.grid.width)) for at in right(case)]),
    }


def _first_visits(case: Case) -> list[int]:
    return list(dict.fromkeys(case.key["walk"]))


def _visited_once(path: list[int]) -> list[int]:
    visits = Counter(path)
    return [position for position in path if visits[position] == 1]


def _drops_revisited(trial: Trial) -> bool:
    counts = (lambda case: _visited_once(case.key["walk"]), lambda case: _visited_once(steps_of(case)))
    return any(_gives(count)(trial) for count in counts)


def _skips_without_popping(case: Case) -> list[int]:
    kept: list[int] = []
    for position in case.key["walk"]:
        if position not in kept[-2:]:
            kept.append(position)
    return kept


def _keeps_part_of_dead_ends(attempt: Attempt) -> bool:
    """The whole route is there, in order, with more of the walk among it."""
    if not isinstance(attempt.value, list):
        return False
    given, walk = iter(attempt.value), iter(attempt.case.key["walk"])
    return all(at in given for at in attempt.case.key["route"]) and all(at in walk for at in attempt.value)


def _is_off_lattice(case: Case) -> bool:
    return case.group not in ("lattice", "letters", "maze1")


def _has_fixed_length(trial: Trial) -> bool:
    """Everything up to some length of walk or route is right, and nothing beyond it."""
    passed = [attempt.case for attempt in trial.attempts if attempt.passed]
    lengths: list[Callable[[Case], int]] = [lambda case: case.size, lambda case: len(case.key["route"])]
    return any(
        min(length(a.case) for a in trial.failed) > max(map(length, passed), default=0) for length in lengths
    )


def _has_fixed_cells(trial: Trial) -> bool:
    largest = max(len(attempt.case.grid.cells) for attempt in trial.attempts if attempt.passed)
    return all(len(attempt.case.grid.cells) > largest for attempt in trial.failed)


def _recurses(trial: Trial) -> bool:
    return all(a.outcome.fault and a.outcome.fault.label == "endless-recursion" for a in trial.failed)


_is_other_hand = _is(partial(mistaken_path, "other_hand"))
WALK_FORMS: Mapping[str, Verify] = {
    **_other_forms(steps_of),
    "left-hand-rule": lambda call, value: (
        case_of(call).key["hand"] == "right" and _is_other_hand(call, value)
    ),
    "right-hand-rule": _is_other_hand,
}
ROUTE_FORMS: Mapping[str, Verify] = {
    **_other_forms(_route),
    "repeats-kept": _is(_route),
    "misled-by-repeats": _is(partial(mistaken_path, "misled_by_repeats")),
}
WALK: Mapping[str, Diagnosis] = {
    "route-instead-of-walk": _gives(_route),
    "first-visits-kept": _gives(_first_visits),
    "only-dots-are-open": fails_only(lambda case: case.group == "letters"),
    "width-and-height-swapped": fails_only(lambda case: case.grid.width != case.grid.height, at_least=0.6),
    "width-fixed-at-17": fails_only(lambda case: case.grid.width != 17, at_least=0.9),
}
ROUTE: Mapping[str, Diagnosis] = {
    "backtracking-not-removed": _gives(lambda case: case.key["walk"], ignoring_repeats=False),
    "only-neighbouring-repeats-removed": _gives(steps_of),
    "first-visits-kept": _gives(_first_visits),
    "skipped-instead-of-popped": _gives(_skips_without_popping),
    "revisited-cells-dropped": _drops_revisited,
    "shortcut-needs-lattice": fails_only(_is_off_lattice, at_least=0),
    "dead-ends-partly-kept": every_failure(_keeps_part_of_dead_ends),
}
# For a function that is right on every ordinary maze.
SIZE: Mapping[str, Diagnosis] = {
    "recursion-too-deep": _recurses,
    "walk-longer-than-cells": fails_only(lambda case: case.size >= len(case.grid.cells), at_least=0),
    "fixed-maze-size": _has_fixed_cells,
    "fixed-path-length": _has_fixed_length,
}
