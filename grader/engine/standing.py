"""What one function earns under its own check: all, a near miss, or nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache

from grader.api.check import Answers
from grader.api.program import Call, Case, Verify
from grader.api.trial import Attempt, Diagnosis, Trial, case_of
from grader.core.model import Finding
from grader.engine.calling import Caller, Cases

_MOST_STOPS = 4  # each may take a whole time limit
_SOME_MAZES = 2
MOSTLY_RIGHT = "mostly-right"


class Level(IntEnum):
    NOTHING = 0
    SOLVES_SOME = 1  # earns nothing, but is no guess either
    MOSTLY_RIGHT = 2
    OTHER_FORM = 3
    RIGHT = 4


@dataclass
class Standing:
    caller: Caller
    trial: Trial
    level: Level
    verify: Verify  # by which its answers count in other checks
    findings: list[Finding]
    slow: list[Attempt] = field(default_factory=list)  # they count against run time alone

    @property
    def is_credited(self) -> bool:
        return self.level >= Level.MOSTLY_RIGHT


@lru_cache(maxsize=64)
def by_weight(check: Answers, cases: Cases, slowness_is_apart: bool) -> tuple[Cases, Cases]:
    """The cases on which even a slow answer ends at once, and the others, the smallest first."""
    heavy = [case for case in cases if slowness_is_apart and check.may_be_slow(case)]
    light = tuple(case for case in cases if not (slowness_is_apart and check.may_be_slow(case)))
    return light, tuple(sorted(heavy, key=lambda case: case.size))


def assess(caller: Caller, light: Trial, heavy_cases: Cases) -> Standing:
    """From a trial on the light cases. The heavy ones are run if the function gets that far."""
    check = caller.check
    light = _past_stops(caller, light)
    trial, slow, later_fault = light, [], None
    if heavy_cases and not light.cut_short and _level(check, light)[0] > Level.NOTHING:
        heavy = caller.trial(caller.calls(heavy_cases))
        slow = [attempt for attempt in heavy.failed if attempt.hit_limit]
        heavy = heavy.keeping(lambda attempt: not attempt.hit_limit)
        trial, later_fault = light + heavy, _other_fault(check, light, heavy)
    level, verify = _level(check, trial)
    if level >= Level.MOSTLY_RIGHT and check.together:
        right = trial if level is Level.OTHER_FORM else trial.keeping(lambda attempt: attempt.passed)
        if finding := check.together(right):
            findings = trial.findings(check.difference, causes_of(check)) or [finding]
            return Standing(caller, trial, Level.NOTHING, verify, findings, slow)
    explained = light if light.failed and level is not Level.OTHER_FORM else trial
    findings = explained.findings(check.difference, causes_of(check))
    if later_fault:
        findings.append(later_fault)
    if level is Level.MOSTLY_RIGHT:
        seeded = [is_right for group in _seeded_solved(check, trial) for is_right in group]
        findings.append(Finding(MOSTLY_RIGHT, {"percent": 100 * sum(seeded) // len(seeded)}))
    return Standing(caller, trial, level, verify, findings, slow)


def _level(check: Answers, trial: Trial) -> tuple[Level, Verify]:
    if trial.ok:
        return Level.RIGHT, check.verify
    if trial.absent or any(_is_ungraded(attempt) for attempt in trial.failed):
        return Level.NOTHING, check.verify
    for form in check.other_forms.values():
        if _explains(form)(trial):
            return Level.OTHER_FORM, _either(check.verify, form)
    solved = _seeded_solved(check, trial)
    # Each seed counts by itself, or a table of the public answers would be right on half.
    if solved and all(2 * sum(each) >= len(each) and sum(each) >= _SOME_MAZES for each in solved):
        return Level.MOSTLY_RIGHT, check.verify
    solves_some = solved and all(sum(each) >= _SOME_MAZES for each in solved)
    return Level.SOLVES_SOME if solves_some else Level.NOTHING, check.verify


def _is_ungraded(attempt: Attempt) -> bool:
    return bool(attempt.outcome.fault and not attempt.outcome.fault.verdict.graded)


def _either(first: Verify, second: Verify) -> Verify:
    return lambda call, value: first(call, value) or second(call, value)


def _explains(form: Verify) -> Diagnosis:
    def explains(trial: Trial) -> bool:
        converts = all(not each.outcome.fault and form(each.call, each.value) for each in trial.failed)
        return converts and any(each.value not in (None, []) for each in trial.failed)

    return explains


def causes_of(check: Answers) -> dict[str, Diagnosis]:
    return {label: _explains(form) for label, form in check.other_forms.items()} | dict(check.causes)


def _seeded_solved(check: Answers, trial: Trial) -> list[list[bool]]:
    """For each seed, and each way of doing nothing: whether it is right on the mazes where that is wrong."""
    groups: dict[tuple[int, int], dict[Case, bool]] = {
        (case_of(call).draw, way): {} for call in trial.calls for way in _idle_ways_that_fail(check, call)
    }
    for attempt in trial.attempts:
        for way in _idle_ways_that_fail(check, attempt.call):
            right = groups.setdefault((attempt.case.draw, way), {})
            right[attempt.case] = attempt.passed and right.get(attempt.case, True)
    return [list(right.values()) for right in groups.values()]


@lru_cache(maxsize=8192)
def _idle_ways_that_fail(check: Answers, call: Call) -> list[int]:
    if not case_of(call).draw:
        return []
    return [way for way, idle in enumerate(check.idle) if not check.verify(call, idle(call))]


def _past_stops(caller: Caller, trial: Trial) -> Trial:
    """After a hang or a fatal crash, the seeded mazes still tell whether the function is mostly right."""
    if trial.absent or not trial.cut_short or len(trial.attempts) == len(trial.failed):
        return trial
    unrun = trial.calls[len(trial.attempts) :]
    left = _in_turn(call for call in unrun if _idle_ways_that_fail(caller.check, call))
    attempts = list(trial.attempts)
    passed = 0
    for stops in range(1, _MOST_STOPS + 1):
        more = caller.trial(left).attempts
        attempts += more
        passed += sum(attempt.passed for attempt in more)
        left = left[len(more) :]
        if not left or not more or passed < stops:
            break
    return Trial(trial.calls, attempts)


def _in_turn(calls: Iterable[Call]) -> Sequence[Call]:
    """One from each seed in turn, so that those that are run before we give up are of every seed."""
    by_draw = defaultdict(list)
    for call in calls:
        by_draw[case_of(call).draw].append(call)
    ranked = [(rank, call) for each in by_draw.values() for rank, call in enumerate(each)]
    return [call for _, call in sorted(ranked, key=lambda pair: pair[0])]


def _other_fault(check: Answers, light: Trial, heavy: Trial) -> Finding | None:
    """A second mistake, which only heavy cases show."""
    known = {attempt.outcome.fault.label for attempt in light.failed if attempt.outcome.fault}
    new = heavy.keeping(lambda each: bool(each.outcome.fault and each.outcome.fault.label not in known))
    return new.findings(check.difference)[-1] if light.failed and new.failed else None
