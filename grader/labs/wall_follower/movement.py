"""The four movement checks. A function that fails is replaced, so that its mistake costs only once."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from grader.api.program import Call, Case, StandIn
from grader.api.trial import Attempt, Diagnosis, Examiner, Trial, case_of, every_failure, shown
from grader.core.model import CheckResult, Finding
from grader.labs.wall_follower.calls import loaded_first, walked_first
from grader.labs.wall_follower.hooks import HEADINGS
from grader.maze.grid import WALL

_TURNS = ("turn_right", "turn_left")
_STEPS = ("wheres_ahead", "move_forward")


def judge_movement(examiner: Examiner, cases: Sequence[Case]) -> tuple[list[CheckResult], dict[str, StandIn]]:
    """The four results, and the stand-ins that the program then has for the functions that failed."""
    probed = tuple(case for case in cases if "ahead" in case.key)
    calls = {name: _calls(name, probed) for name in _TURNS + _STEPS}

    def trial(name: str, replaced: Sequence[str] | None = None) -> Trial:
        if replaced is not None:
            examiner.program.restart({other: _stand_in(other, probed) for other in replaced})
        return _try_in_any_form(examiner, calls[name])

    trials = {name: trial(name) for name in calls}
    failing = [name for name in calls if not trials[name].ok]
    lost = failing
    if len(failing) > 1:
        # One may fail only because it calls another. It is never judged with its own stand-in.
        for name in failing:
            if not trials[name].absent:
                retried = trial(name, [other for other in failing if other != name])
                trials[name] = trials[name] if retried.ok else retried
                lost = [other for other in lost if other != name or not retried.ok]
        lost = lost or failing[:1]  # defined in a circle
        for name in failing:
            if name not in lost:
                trials[name] = trial(name, lost)
        lost = [name for name in failing if not trials[name].ok]
    if stand_ins := {name: _stand_in(name, probed) for name in lost}:
        examiner.program.restart(stand_ins)
    results = [CheckResult.of(name, *trials[name].findings(_difference, DIAGNOSES[name])) for name in calls]
    return results, stand_ins


def _try_in_any_form(examiner: Examiner, calls: Sequence[Call]) -> Trial:
    trial = examiner.trial(calls, _is_right)
    if not trial.failed or trial.cut_short:
        return trial
    with_enum = examiner.trial(list(map(_with_enum, calls)), _is_right)
    if with_enum.ok or (trial.crashed and not with_enum.crashed and not with_enum.cut_short):
        return with_enum
    # It may look at the maze, in a global that another function fills.
    forms = [loaded_first] * (not examiner.program.lacks("load_maze")) + [walked_first] * trial.crashed
    for form in forms if calls[0].function in _STEPS else ():
        if (other := examiner.in_other_form(trial, form, _is_right)) and other.ok:
            return other
    return trial


@lru_cache(maxsize=16)
def _calls(name: str, probed: tuple[Case, ...]) -> list[Call]:
    if name in _TURNS:
        return [Call(name, (heading,), probed[0]) for heading in range(4)]
    return [
        Call(name, (position, heading, case.grid.width), case)
        for case in probed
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


def _stand_in(name: str, probed: Sequence[Case]) -> StandIn:
    """Read off the answer key, so that no solution is written here."""
    case = probed[0]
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
    "position-as-pair": every_failure(lambda a: a.value == list(divmod(_expected(a.call), a.call.args[2]))),
}
DIAGNOSES = {
    "turn_right": {"turns-left-instead": _turns_as("turn_left"), **_ANY_TURN},
    "turn_left": {"turns-right-instead": _turns_as("turn_right"), **_ANY_TURN},
    "wheres_ahead": _ANY_STEP,
    "move_forward": _ANY_STEP,
}
