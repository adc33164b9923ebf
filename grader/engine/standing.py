"""What one function earns under its own check: all, a near miss, or nothing."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from grader.api.check import Answers
from grader.api.program import Call, Case, Verify
from grader.api.trial import Attempt, Diagnosis, Trial, case_of
from grader.core.model import Finding
from grader.engine.calling import Caller, Cases

MOSTLY_RIGHT = "mostly-right"
_SOME_MAZES = 2
_FAIR_SAMPLE = 8  # solved mazes that may speak for those that were never run
_ABOVE_A_GUESS = 1.5  # the shares of yes and of no that are right add up to 1 by chance, and to 2 at best
_MOST_STOPS = 6  # each may take a whole time limit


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


class _Score(NamedTuple):
    """On the mazes of one seed on which one way of doing nothing is wrong."""

    solved: int
    run: int
    total: int
    draw: int
    mazes: frozenset[Case]

    @property
    def is_most(self) -> bool:
        enough = max(_SOME_MAZES, min(_FAIR_SAMPLE, self.total / 2))
        return self.solved >= enough and 2 * self.solved >= self.run


@lru_cache(maxsize=64)
def by_weight(check: Answers, cases: Cases, slowness_is_apart: bool) -> tuple[Cases, Cases]:
    """The cases on which even a slow answer ends at once, and the others, the smallest first."""
    if not slowness_is_apart:
        return cases, ()
    light = tuple(case for case in cases if not check.may_be_slow(case))
    return light, tuple(sorted(filter(check.may_be_slow, cases), key=lambda case: case.size))


def assess(caller: Caller, light: Trial, heavy_cases: Cases) -> Standing:
    """From a trial on the light cases. The heavy ones are run if the function gets that far."""
    check, light, heavy = caller.check, _past_stops(caller, light), Trial([], [])
    if heavy_cases and not light.cut_short and _level(check, light)[0] > Level.NOTHING:
        heavy = caller.trial(caller.calls(heavy_cases))
    slow = [attempt for attempt in heavy.failed if attempt.hit_limit]
    heavy = heavy.keeping(lambda attempt: not attempt.hit_limit)
    trial = light + heavy
    level, verify = _level(check, trial)
    findings = _explain(check, trial)
    if level >= Level.MOSTLY_RIGHT and check.together:
        right = trial if level is Level.OTHER_FORM else trial.keeping(lambda attempt: attempt.passed)
        if finding := check.together(right):
            level, findings = Level.NOTHING, findings or [finding]
    if level is Level.MOSTLY_RIGHT:
        scores = _scores(check, trial)
        percent = 100 * sum(each.solved for each in scores) // sum(each.run for each in scores)
        findings.append(Finding(MOSTLY_RIGHT, {"percent": percent}))
    return Standing(caller, trial, level, verify, findings, slow)


def _level(check: Answers, trial: Trial) -> tuple[Level, Verify]:
    if trial.ok:
        return Level.RIGHT, check.verify
    if trial.absent or any(map(_is_ungraded, trial.failed)):
        return Level.NOTHING, check.verify
    for form in check.other_forms.values():
        if _explains_failures(form)(trial):
            return Level.OTHER_FORM, _either(check.verify, form)
    # Each seed counts by itself, or a table of the public answers would be right on half.
    scores = _scores(check, trial)
    if scores and all(score.is_most for score in scores) and _beats_a_guess(scores):
        return Level.MOSTLY_RIGHT, check.verify
    if scores and all(score.solved >= _SOME_MAZES for score in scores):
        return Level.SOLVES_SOME, check.verify
    return Level.NOTHING, check.verify


def _beats_a_guess(scores: Sequence[_Score]) -> bool:
    """Where two ways of doing nothing are opposites, as yes and no are, a coin is right on half of each."""
    opposites = (
        (one, other)
        for one, other in combinations(scores, 2)
        if one.draw == other.draw and one.mazes.isdisjoint(other.mazes)
    )
    return all(one.solved / one.run + other.solved / other.run >= _ABOVE_A_GUESS for one, other in opposites)


def _is_ungraded(attempt: Attempt) -> bool:
    return bool(attempt.outcome.fault and not attempt.outcome.fault.verdict.graded)


def _either(first: Verify, second: Verify) -> Verify:
    return lambda call, value: first(call, value) or second(call, value)


def _is_in_form(form: Verify, attempts: Iterable[Attempt]) -> bool:
    return all(not each.outcome.fault and form(each.call, each.value) for each in attempts)


def _explains_failures(form: Verify) -> Diagnosis:
    """No answer at all is not another form of one."""
    return lambda trial: (
        _is_in_form(form, trial.failed) and any(a.value not in (None, []) for a in trial.failed)
    )


def forms_as_causes(forms: Mapping[str, Verify]) -> dict[str, Diagnosis]:
    return {label: _explains_failures(form) for label, form in forms.items()}


def _causes(check: Answers) -> list[tuple[str, Diagnosis]]:
    """A form that every answer is in comes first. One that only the wrong answers are in may be chance."""

    def throughout(form: Verify) -> Diagnosis:
        return lambda trial: _explains_failures(form)(trial) and _is_in_form(form, trial.attempts)

    first = [(label, throughout(form)) for label, form in check.other_forms.items()]
    return [*first, *check.causes.items(), *forms_as_causes(check.other_forms).items()]


def _scores(check: Answers, trial: Trial) -> list[_Score]:
    solved: dict[tuple[int, int], dict[Case, bool | None]] = defaultdict(dict)
    hopeless = _hopeless_groups(trial.attempts)
    for call in trial.calls:
        case = case_of(call)
        for way in _idle_ways_that_fail(check, call):
            solved[case.draw, way][case] = False if case.group in hopeless else None
    for attempt in trial.attempts:
        for way in _idle_ways_that_fail(check, attempt.call):
            mazes = solved[attempt.case.draw, way]
            mazes[attempt.case] = attempt.passed and mazes.get(attempt.case) is not False
    scores = []
    for (draw, _), mazes in solved.items():
        outcomes = list(mazes.values())
        run = len(outcomes) - outcomes.count(None)
        scores.append(_Score(outcomes.count(True), run, len(outcomes), draw, frozenset(mazes)))
    return scores


@lru_cache(maxsize=8192)
def _idle_ways_that_fail(check: Answers, call: Call) -> list[int]:
    """None for a case that no seed made."""
    if not case_of(call).draw:
        return []
    return [way for way, idle in enumerate(check.idle) if not check.verify(call, idle(call))]


def _past_stops(caller: Caller, trial: Trial) -> Trial:
    """After a hang or a fatal crash, named mazes may show its cause, and seeded ones a near miss."""
    if not trial.cut_short or trial.ended_at_once or caller.check.reread:
        return trial
    check, unrun = caller.check, trial.calls[len(trial.attempts) :]
    named = [call for call in unrun if case_of(call).is_named]
    attempts = [*trial.attempts, *caller.ready().once(named, check.verify).attempts]
    has_solved = any(attempt.passed for attempt in attempts)
    left = [call for call in unrun if has_solved and _idle_ways_that_fail(check, call)]
    left.sort(key=lambda call: zlib.crc32(case_of(call).id.encode()))  # so that the first are a fair sample
    for stops in range(1, _MOST_STOPS + 1):
        hopeless = _hopeless_groups(attempts)
        left = [call for call in left if case_of(call).group not in hopeless]
        more = caller.ready().once(left, check.verify).attempts
        attempts += more
        del left[: len(more)]
        scores = _scores(check, Trial(trial.calls, attempts))
        is_settled = all(2 * score.solved >= score.total for score in scores)
        if not left or is_settled or sum(score.solved for score in scores) < stops:
            break
    return Trial(trial.calls, attempts)


def _hopeless_groups(attempts: Sequence[Attempt]) -> set[str]:
    """Those in which it has been stopped, and has solved nothing. Their other mazes count as failed."""
    stopped = {attempt.case.group for attempt in attempts if attempt.outcome.fatal}
    return stopped - {attempt.case.group for attempt in attempts if attempt.passed}


def _explain(check: Answers, trial: Trial) -> list[Finding]:
    """Where no cause explains every failure, there may be two mistakes: one in the answers, and a fault."""
    findings = trial.findings(check.difference, _causes(check))
    answers = trial.keeping(lambda attempt: not attempt.outcome.fault)
    if len(findings) > 1 or len(answers.failed) in (0, len(trial.failed)) or not findings[0].verdict.graded:
        return findings
    explained = answers.findings(check.difference, _causes(check))
    faults = trial.keeping(lambda attempt: bool(attempt.outcome.fault))
    return explained + faults.findings(check.difference)[-1:] if len(explained) > 1 else findings
