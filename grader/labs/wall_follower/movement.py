"""The four movement checks. A function that fails is replaced, so that its mistake costs only once."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from msgspec.structs import replace

from grader.api.check import Answers, CallForm
from grader.api.program import Call, Case, StandIn
from grader.api.trial import Attempt, Diagnosis, Trial, case_of, every_failure, shown
from grader.core.model import Finding
from grader.labs.wall_follower.calls import LOADED_FIRST, WALKED_FIRST
from grader.labs.wall_follower.signatures import HEADINGS
from grader.maze.grid import WALL

_TURNS = ("turn_right", "turn_left")
FUNCTIONS = (*_TURNS, "wheres_ahead", "move_forward")


def check(function: str, points: int) -> Answers:
    is_turn = function in _TURNS
    with_enum = CallForm(_with_enum)
    return Answers(
        function,
        points,
        function,
        partial(_calls, function),
        _is_right,
        _difference,
        covers=lambda case: (function if is_turn else "ahead") in case.key,
        causes=CAUSES[function],
        other_forms={} if is_turn else {"position-as-pair": _is_pair},
        # A step may look at the maze, in a global that another function fills.
        call_forms=(with_enum,) if is_turn else (with_enum, LOADED_FIRST, WALKED_FIRST),
        stand_in=partial(_stand_in, function),
    )


def _calls(name: str, case: Case) -> list[Call]:
    if name in _TURNS:
        return [Call(name, (heading,), case) for heading in range(4)]
    return [
        Call(name, (position, heading, case.grid.width), case)
        for position, heading, ahead in case.key["ahead"]
        # A move_forward may refuse to step into a wall.
        if name == "wheres_ahead" or case.grid.cells[ahead] != WALL
    ]


def _heading_index(call: Call) -> int:
    return 0 if call.function in _TURNS else 1


def _with_enum(call: Call) -> Call:
    index = _heading_index(call)
    return replace(call, members={index: HEADINGS[call.args[index]]})


@lru_cache(maxsize=256)
def _expected(call: Call) -> int:
    key = case_of(call).key
    if call.function in _TURNS:
        return int(key[call.function][call.args[0]])
    return int(next(ahead for *start, ahead in key["ahead"] if start == list(call.args[:2])))


def _is_right(call: Call, value: Any) -> bool:
    return bool(value == _expected(call))


def _is_pair(call: Call, value: Any) -> bool:
    return bool(value == list(divmod(_expected(call), call.args[2])))


def _stand_in(name: str, cases: Sequence[Case]) -> StandIn:
    """Read off the answer key, so that no solution is written here."""
    case = next(case for case in cases if "turn_right" in case.key)
    if name in _TURNS:
        return StandIn(tuple((turned, 0, 0) for turned in case.key[name]))
    offsets = {heading: ahead - position for position, heading, ahead in case.key["ahead"]}
    down = {heading: int(offset / case.grid.width) for heading, offset in offsets.items()}
    return StandIn(tuple((0, down[h], offsets[h] - down[h] * case.grid.width) for h in range(4)))


def _difference(attempt: Attempt) -> Finding:
    call, expected = attempt.call, _expected(attempt.call)
    heading = _named(call.args[_heading_index(call)])
    if call.function in _TURNS:
        params: dict[str, str | int] = {"given": _named(attempt.value), "expected": _named(expected)}
        return Finding("wrong-heading", {"heading": heading, **params})
    params = {"pos": call.args[0], "width": call.args[2], "given": shown(attempt.value), "expected": expected}
    return Finding("wrong-position", {"heading": heading, **params})


def _named(value: Any) -> str:
    return f"{HEADINGS[int(value)]} ({int(value)})" if value in range(4) else shown(value)


def _turns_as(other: str) -> Diagnosis:
    return lambda trial: all(a.value == a.case.key[other][a.call.args[0]] for a in trial.attempts)


def _goes_backwards(attempt: Attempt) -> bool:
    return bool(attempt.value == 2 * attempt.call.args[0] - _expected(attempt.call))


def _is_vertical(attempt: Attempt) -> bool:
    return bool(abs(_expected(attempt.call) - attempt.call.args[0]) > 1)


def _assumes_17(attempt: Attempt) -> bool:
    position, _, width = attempt.call.args
    return (
        _is_vertical(attempt)
        and attempt.value == position + (_expected(attempt.call) - position) / width * 17
    )


def _one_heading(trial: Trial) -> bool:
    headings = {attempt.call.args[_heading_index(attempt.call)] for attempt in trial.failed}
    return len(headings) == 1 and not any(attempt.outcome.fault for attempt in trial.failed)


def _unchanged(trial: Trial) -> bool:
    return all(attempt.value == attempt.call.args[0] for attempt in trial.attempts)


_ANY_TURN: Mapping[str, Diagnosis] = {
    "no-wrap-around": every_failure(lambda a: a.value in (_expected(a.call) - 4, _expected(a.call) + 4)),
    "does-not-turn": _unchanged,
    "one-heading-wrong": _one_heading,
}
_ANY_STEP: Mapping[str, Diagnosis] = {
    "does-not-move": _unchanged,
    "width-fixed-at-17": every_failure(_assumes_17),
    "one-heading-wrong": _one_heading,
    "up-and-down-swapped": every_failure(lambda a: _goes_backwards(a) and _is_vertical(a)),
    "left-and-right-swapped": every_failure(lambda a: _goes_backwards(a) and not _is_vertical(a)),
}
CAUSES = {
    "turn_right": {"turns-left-instead": _turns_as("turn_left"), **_ANY_TURN},
    "turn_left": {"turns-right-instead": _turns_as("turn_right"), **_ANY_TURN},
    "wheres_ahead": _ANY_STEP,
    "move_forward": _ANY_STEP,
}
