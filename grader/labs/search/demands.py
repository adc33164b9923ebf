"""Whether a claim is what a check's `must` asks, and how it differs if not."""

from collections.abc import Callable, Mapping
from itertools import groupby, zip_longest
from typing import Any

from msgspec.structs import replace

from grader.api.program import Call, Case, Verify
from grader.api.trial import Attempt, Diagnosis, Trial, case_of, every_failure, shown
from grader.core.model import Cell, Finding
from grader.labs.search import diagnoses, routes
from grader.labs.search.description import CheckTable
from grader.labs.search.forms import Count, MarkedCells, OtherMark, Unread, Visits
from grader.labs.search.routes import Maze, is_dead, maze_of
from grader.maze.grid import cell_text
from grader.maze.picture import crop

# Of the causes of a wrong route, those that would be untrue of one that has to be in an exact order.
_NOT_FOR_ORDERS = ("valid-but-not-shortest", "dead-ends-kept")
_YES_NO = {"yes": True, "true": True, "no": None, "false": None}


class Demand:
    def __init__(self, check: CheckTable) -> None:
        self._check = check
        self._demand = check.demand
        self.is_ordered = check.demand in ("depth-first", "right-hand", "left-hand")
        self._wanted = " / ".join(f"{form} {detail}".strip() for form, detail in check.forms.items())

    def expected(self, case: Case) -> list[list[int]]:
        return (case.key[self._check.must]["route"] if self.is_ordered else case.key["shortest"]) or []

    def is_met(self, call: Call, claim: Any) -> bool:
        case, demand = case_of(call), self._demand
        expected = self.expected(case)
        if isinstance(claim, Visits):
            return not self._wrong_visit(claim, case)
        if claim is None or not expected:
            return claim is None and not expected
        if isinstance(claim, Count):
            return claim.number == _count(expected, claim)
        if isinstance(claim, MarkedCells):
            # The marks of a shortest route would have fallen into one order.
            return demand != "shortest" and not self._stray_marks(claim, case)
        if not isinstance(claim, list):
            return claim is True and demand == "reach"
        if self.is_ordered:
            return _without_pauses(claim) == expected
        return routes.is_route(case, claim) and (demand != "shortest" or len(claim) == len(expected))

    def _wrong_visit(self, claim: Visits, case: Case) -> Finding | None:
        """The goal may keep its marker."""
        goals = maze_of(case).goals
        right = {
            (row, column): number
            for number, (row, column) in enumerate(case.key[self._check.must]["visits"], 1)
        }
        for cell, number in right.items():
            if claim.numbers.get(cell, number if cell in goals else None) != number:
                params: dict[str, str | int] = {"cell": cell_text(cell), "expected": number}
                if cell not in claim.numbers:
                    return Finding("visit-missing", params)
                return Finding("wrong-visit", params | {"given": claim.numbers[cell]})
        surplus = sorted(claim.numbers.keys() - right.keys(), key=claim.numbers.__getitem__)
        return Finding("visit-too-many", {"cell": cell_text(surplus[0])}) if surplus else None

    def _stray_marks(self, claim: MarkedCells, case: Case) -> list[Cell]:
        if self.is_ordered:
            return sorted(claim.cells.symmetric_difference(routes.as_cells(self.expected(case)) or ()))
        return _off_every_route(claim.cells, maze_of(case))

    def difference(self, attempt: Attempt) -> Finding:
        case, claim = attempt.case, attempt.value
        expected = routes.as_cells(self.expected(case)) or []
        if isinstance(claim, list):
            return (
                _departure(attempt, expected) if self.is_ordered and expected else routes.difference(attempt)
            )
        return replace(self._other_difference(claim, case, expected), picture=crop(case.grid, (), expected))

    def _other_difference(self, claim: Any, case: Case, expected: list[Cell]) -> Finding:
        if isinstance(claim, Visits) and (finding := self._wrong_visit(claim, case)):
            return finding
        if isinstance(claim, Unread):
            return self._unread(claim.value, bool(expected))
        if isinstance(claim, OtherMark):
            return Finding("not-the-mark", {"wanted": self._check.forms["marks"]})
        if claim is True and expected:
            return Finding("route-not-shown", {"wanted": self._wanted})
        if claim is None or not expected:
            return Finding("says-dead" if claim is None else "says-live")
        if isinstance(claim, Count):
            label = "wrong-length" if claim.of_cells else "wrong-steps"
            return Finding(label, {"given": claim.number, "expected": _count(expected, claim)})
        if not (stray := self._stray_marks(claim, case)):
            return Finding("too-long", {"given": len(claim.cells), "expected": len(expected)})
        label = "marks-do-not-join" if stray[0] in maze_of(case).goals else "wrong-mark"
        return Finding(label, {"cell": cell_text(stray[0])})

    def _unread(self, value: Any, is_live: bool) -> Finding:
        if is_live:
            return Finding("answer-not-read", {"given": shown(value), "wanted": self._wanted})
        wanted = "false" if self._check.dead is None else str(self._check.dead)
        return Finding("dead-not-told", {"given": shown(value), "wanted": wanted})

    def other_forms(self) -> Mapping[str, Verify]:
        def converted(kind: type, convert: Callable[[Any], Any]) -> Verify:
            return lambda call, claim: isinstance(claim, kind) and self.is_met(call, convert(claim))

        return {
            **diagnoses.other_forms(self.is_met),
            "other-value-for-dead": converted(Unread, lambda _: None),
            "steps-for-cells": converted(Count, lambda count: replace(count, of_cells=not count.of_cells)),
            "numbered-from-zero": converted(Visits, _from_one),
            "another-mark": converted(OtherMark, lambda marked: marked.claim),
            "words-for-yes-no": converted(Unread, lambda claim: _YES_NO.get(str(claim.value).lower(), claim)),
            "other-holder": self._is_right_in_another_holder,
            "moves-reversed": self._is_right_in_reverse,
            "dead-ends-marked": self._marks_all_that_it_tried,
        }

    def _is_right_in_another_holder(self, call: Call, claim: Any) -> bool:
        """Cells that are objects with two fields, or a route among the values of a dictionary."""
        if not isinstance(claim, Unread):
            return False
        is_dictionary, base = isinstance(claim.value, dict), self._check.base
        held = list(claim.value.values()) if is_dictionary else [claim.value]
        cells = next(filter(None, map(_as_cells_or_objects, held)), None)
        if cells and "cells" in self._check.forms:
            return self.is_met(call, [[row - base, column - base] for row, column in cells])
        return is_dictionary and None in held and self.is_met(call, None)

    def _is_right_in_reverse(self, call: Call, claim: Any) -> bool:
        """The same moves, the last first."""
        route = routes.as_cells(claim)
        if not route or "moves" not in self._check.forms:
            return False
        down, right = route[0][0] + route[-1][0], route[0][1] + route[-1][1]
        return self.is_met(call, [[down - row, right - column] for row, column in reversed(route)])

    def _marks_all_that_it_tried(self, call: Call, claim: Any) -> bool:
        """Only where some mazes are dead: elsewhere, marking every cell would do."""
        if not isinstance(claim, MarkedCells) or self._demand != "any" or not self._check.has_dead_mazes:
            return False
        return not _cut_off(claim.cells, maze_of(case_of(call)))

    def causes(self) -> Mapping[str, Diagnosis]:
        left_out = ("only-8-by-8", *(_NOT_FOR_ORDERS if self.is_ordered else ()))
        return {
            "not-a-boolean": every_failure(
                lambda each: "yes-no" in self._check.forms and _is_collection(each.value)
            ),
            **{label: cause for label, cause in diagnoses.LIVE.items() if label not in left_out},
            "unfinished-route-kept": _keeps_an_unfinished_route,
            "wrong-only-when-dead": _fails_only_when_dead,
        }


def _count(route: list[Any], like: Count) -> int:
    return len(route) if like.of_cells else len(route) - 1


def _without_pauses(walk: list[Any]) -> list[Any]:
    return [cell for cell, _ in groupby(walk)]


def _from_one(visits: Visits) -> Visits:
    return Visits({cell: number + 1 for cell, number in visits.numbers.items()})


def _as_cells_or_objects(value: Any) -> list[Cell] | None:
    if isinstance(value, list) and all(isinstance(cell, dict) for cell in value):
        value = [list(cell.values()) for cell in value]
    return routes.as_cells(value)


def _is_collection(claim: Any) -> bool:
    return isinstance(claim, Unread) and isinstance(claim.value, list) and bool(claim.value)


def _keeps_an_unfinished_route(trial: Trial) -> bool:
    """An empty string of moves reads as a route of one cell, and is none."""
    is_unfinished = diagnoses.DEAD["unfinished-route-kept"](trial)
    return is_unfinished and any(len(attempt.value) > 1 for attempt in trial.failed)


def _fails_only_when_dead(trial: Trial) -> bool:
    is_whole = len(trial.attempts) == len(trial.calls)
    return is_whole and all(is_dead(attempt.case) for attempt in trial.failed)


def _cut_off(marked: frozenset[Cell], maze: Maze) -> list[Cell]:
    """Marks on walls, or that no marks join to the start. The goal comes first."""
    left = {cell for cell in marked if maze.grid.is_open(*cell)} - {maze.start}
    joined = [maze.start]
    for cell in joined:
        joined += (onward := left.intersection(maze.around(cell)))
        left -= onward
    return sorted(marked.difference(joined), key=lambda cell: (cell not in maze.goals, cell))


def _off_every_route(marked: frozenset[Cell], maze: Maze) -> list[Cell]:
    """Marks that are cut off, or in dead ends."""
    tips = {cell for cell in marked if len(marked.intersection(maze.around(cell))) < 2}
    return _cut_off(marked, maze) or sorted(tips - {maze.start, *maze.goals})


def _departure(attempt: Attempt, expected: list[Cell]) -> Finding:
    """Where a route leaves the one that the order gives."""
    given = _without_pauses(routes.as_cells(attempt.value) or [])
    step, (own, right) = next(
        pair for pair in enumerate(zip_longest(given, expected)) if pair[1][0] != pair[1][1]
    )
    params: dict[str, str | int] = {
        "step": step,
        "given": cell_text(own) if own else "-",
        "expected": cell_text(right) if right else "-",
    }
    return Finding("leaves-the-order", params, picture=crop(attempt.case.grid, given, expected, step))
