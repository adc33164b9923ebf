"""The picture and the route file of a console program, which cannot be handed a route.

It answers with `{"route": its own route or None, "answer": the picture's text or the file's bytes}`. The
answer is judged against that route, so that a wrong search does not cost these checks too.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from grader.api.program import Call, Outcome
from grader.api.trial import Attempt, Trial, case_of
from grader.core.model import Finding, Verdict
from grader.labs.eight_way import outputs
from grader.maze.grid import cell_text

_NUMBERS = re.compile(rb"(\d{1,9})(?:[ \t,]|\xef\xbc\x8c|\xa3\xac)+(\d{1,9})")  # or a wide comma between


def _reread(judge: Callable[[Call, Outcome], Attempt], attempt: Attempt) -> Attempt | None:
    """A crash or a missing route is the search's, and has cost its check. What was not understood stays."""
    if fault := attempt.outcome.fault:
        return None if fault.verdict.graded else attempt
    if _has_route(attempt.call) and not attempt.value["route"]:
        return None
    return judge(attempt.call, attempt.outcome)


def _needs_a_route(trial: Trial) -> Finding | None:
    shows_one = any(_has_route(attempt.call) for attempt in trial.attempts)
    return None if shows_one else Finding("needs-a-live-solver", verdict=Verdict.MISSING)


def _picture(call: Call, outcome: Outcome) -> Attempt:
    """Whatever marks the entrance and the exit passes."""
    grid, route = case_of(call).grid, call.args[1] and outcome.value["route"]
    rows = outputs.picture_rows(outcome.value["answer"]) or []
    if rows and all(rows):
        first, last = (
            "☆" if route else "□" if cell != "#" else "■" for cell in grid.cells[:1] + grid.cells[-1:]
        )
        rows[0] = first + rows[0][1:]
        rows[-1] = rows[-1][:-1] + last
    ends = [[0, 0], [grid.height - 1, grid.width - 1]]
    own = replace(call, args=(call.args[0], route and [*route, *ends]))
    return Attempt(own, replace(outcome, value=rows), outputs.is_picture(own, rows))


def _file(call: Call, outcome: Outcome) -> Attempt:
    """The route's pairs, in either direction and from 0 or 1, with any text around them."""
    route, content = [list(cell) for cell in outcome.value["route"]], outcome.value["answer"]
    pairs = [(int(row), int(column)) for row, column in _NUMBERS.findall(content or b"")]
    written = " ".join(map(cell_text, pairs))
    forms = (
        " ".join(cell_text((row + base, column + base)) for row, column in cells)
        for cells in (route, route[::-1])
        for base in (0, 1)
    )
    passed = any(form in written for form in forms)
    return Attempt(replace(call, args=(route, call.args[1])), replace(outcome, value=content), passed)


def _has_route(call: Call) -> bool:
    return all(argument is not None for argument in call.args)


def _fields(judge: Callable[[Call, Outcome], Attempt]) -> dict[str, Any]:
    return {
        "verify": lambda call, value: value is not None,  # each answer is judged when it is reread
        "reread": partial(_reread, judge),
        "together": _needs_a_route,
        "call_forms": (),
    }


PICTURES = _fields(_picture)
FILES = _fields(_file) | {"calls": lambda case: outputs.save_calls(case)[:1]}
