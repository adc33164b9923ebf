"""The picture and the route file of a console program, which cannot be handed a route.

It answers with `{"route": its own route or None, "answer": the picture's text or the file's bytes}`. The
answer is judged against that route, so that a wrong search does not cost these checks too.
"""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from grader.api.program import Call, Outcome, Program
from grader.api.trial import Attempt, Trial, case_of
from grader.core.model import Finding, Verdict
from grader.labs.eight_way import outputs
from grader.labs.eight_way.routes import cell_text

_NUMBERS = re.compile(rb"(\d{1,9})(?:[ \t,]|\xef\xbc\x8c|\xa3\xac)+(\d{1,9})")  # or a wide comma between


def try_pictures(program: Program, calls: Sequence[Call]) -> Trial:
    return _try(program, calls, _picture)


def try_files(program: Program, calls: Sequence[Call]) -> Trial:
    return _try(program, [call for call in calls if not call.files], _file)


def _try(program: Program, calls: Sequence[Call], judge: Callable[[Call, Outcome], Attempt]) -> Trial:
    if not calls or (absent := program.lacks(calls[0].function)):
        return Trial(calls, [], absent if calls else None)
    attempts, faults, routes_shown = [], [], 0
    for call, outcome in zip(calls, program.run(calls), strict=False):
        if outcome.fault:
            faults.append(Attempt(call, outcome, passed=False))
        elif not _has_route(call) or outcome.value["route"]:
            attempts.append(judge(call, outcome))
            routes_shown += _has_route(call)
    if not routes_shown:
        return Trial(calls, faults, Finding("needs-a-live-solver", verdict=Verdict.MISSING))
    # A crash on some mazes is the search's too, and has cost its check. What was not understood stays.
    unknown = [a for a in faults if a.outcome.fault and not a.outcome.fault.verdict.graded]
    return Trial(calls, attempts + unknown, program.carries_over(calls[0].function))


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
