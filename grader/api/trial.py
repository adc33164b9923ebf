"""One function tried on many cases, and what that shows."""

import re
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.api.program import Call, Case, Outcome
from grader.core.model import Finding, Tally, Verdict
from grader.core.text import clean
from grader.maze.grid import cell_text
from grader.maze.picture import crop

_CELL = re.compile(r"\((-?\d+),(-?\d+)\)")
_CALL, _GROUP = attrgetter("call"), attrgetter("case.group")


class Attempt(Struct, frozen=True, gc=False):
    call: Call
    outcome: Outcome
    passed: bool

    @property
    def case(self) -> Case:
        return case_of(self.call)

    @property
    def value(self) -> Any:
        return self.outcome.value

    @property
    def hit_limit(self) -> bool:
        fault = self.outcome.fault
        return bool(fault and fault.verdict in (Verdict.OUT_OF_TIME, Verdict.OUT_OF_MEMORY))


Diagnosis = Callable[["Trial"], bool]


class Trial:
    """There are fewer attempts than calls after a fatal one, and none if the function is `absent`."""

    def __init__(
        self, calls: Sequence[Call], attempts: Sequence[Attempt], absent: Finding | None = None
    ) -> None:
        self.calls, self.attempts, self.absent = calls, attempts, absent
        self.failed = [attempt for attempt in attempts if not attempt.passed]
        self.ok = not self.failed and not absent
        self.cut_short = bool(absent) or any(attempt.outcome.fatal for attempt in self.failed)

    @property
    def ended_at_once(self) -> bool:
        return self.cut_short and len(self.attempts) <= 1

    @property
    def crashed(self) -> bool:
        """It failed, and never by a wrong answer or at a limit."""
        return bool(self.failed) and not self.cut_short and all(a.outcome.fault for a in self.failed)

    @property
    def is_unwritten(self) -> bool:
        return bool(self.failed) and all(map(_is_unwritten, self.attempts))

    def keeping(self, wanted: Callable[[Attempt], bool]) -> "Trial":
        return Trial(self.calls, [attempt for attempt in self.attempts if wanted(attempt)], self.absent)

    def __add__(self, other: "Trial") -> "Trial":
        return Trial(
            [*self.calls, *other.calls], [*self.attempts, *other.attempts], self.absent or other.absent
        )

    def tallies(self, check: str) -> list[Tally]:
        if self.is_unwritten:
            return Trial(self.calls, []).tallies(check)
        totals = Counter(map(_GROUP, self.calls))
        seconds = dict.fromkeys(totals, 0.0)
        for attempt in self.attempts:
            seconds[_GROUP(attempt.call)] += attempt.outcome.seconds
        run, failed = (Counter(map(_GROUP, map(_CALL, each))) for each in (self.attempts, self.failed))
        return [
            Tally(group, check, run[group] - failed[group], run[group], total, seconds[group])
            for group, total in totals.items()
        ]

    def findings(
        self, difference: Callable[[Attempt], Finding], causes: Iterable[tuple[str, Diagnosis]] = ()
    ) -> list[Finding]:
        """The first cause that explains the failures, if any, and then the smallest failure itself.

        `difference` says how a returned value is wrong. Cases that the student may see come first.
        """
        if not self.failed:
            return [self.absent] if self.absent else []
        worst = min(self.failed, key=_fitness_to_show)
        evidence = self._in_context(worst.outcome.fault, worst) if worst.outcome.fault else difference(worst)
        function = {"function": worst.call.function}
        evidence = replace(
            evidence,
            params=function | worst.case.key.get("facts", {}) | evidence.params,
            case="" if evidence.verdict is Verdict.MISSING else worst.case.id,
            private=worst.case.private,
            output=clean(worst.outcome.output, 600),
        )
        if base := worst.case.key.get("base"):
            evidence = _counted_from(base, evidence)
        if evidence.verdict is Verdict.MISSING or not evidence.verdict.graded:
            return [evidence]
        for label, explains in (*_ANY_FUNCTION.items(), *causes):
            if explains(self):
                return [Finding(label, dict(function), evidence.verdict), evidence]
        return [evidence]

    def _in_context(self, fault: Finding, attempt: Attempt) -> Finding:
        """With the input that set the fault off, unless any input would have."""
        if len(self.failed) == len(self.calls) or fault.picture or not fault.verdict.graded:
            return fault
        if all(isinstance(argument, int) for argument in attempt.call.args):
            return replace(fault, params=fault.params | {"arguments": ", ".join(map(str, attempt.call.args))})
        return replace(fault, picture=crop(attempt.case.grid))


def _counted_from(base: int, finding: Finding) -> Finding:
    """With its cells as the task counts them."""

    def recounted(value: str | int) -> str | int:
        cell = _CELL.fullmatch(str(value))
        return cell_text((int(cell[1]) + base, int(cell[2]) + base)) if cell else value

    params = {name: recounted(value) for name, value in finding.params.items()}
    return replace(finding, params=params, picture=finding.picture and replace(finding.picture, base=base))


def case_of(call: Call) -> Case:
    if call.case is None:
        raise ValueError("a call in a trial needs a case")
    return call.case


def _fitness_to_show(attempt: Attempt) -> tuple[bool, bool, bool, int]:
    fault, case = attempt.outcome.fault, attempt.case
    return bool(fault and not fault.verdict.graded), case.private, case.draw > 1, len(case.grid.cells)


def _is_unwritten(attempt: Attempt) -> bool:
    return bool(attempt.outcome.fault and attempt.outcome.fault.verdict is Verdict.MISSING)


def every_failure(explains: Callable[[Attempt], bool]) -> Diagnosis:
    """A cause that shows in the value returned. It is named only if it shows in every wrong one."""
    return lambda trial: all(not attempt.outcome.fault and explains(attempt) for attempt in trial.failed)


def fails_only(concerns: Callable[[Case], bool], at_least: float = 1) -> Diagnosis:
    """A cause that shows in which cases fail: only such ones, and at least that share of them."""

    def explains(trial: Trial) -> bool:
        concerned = sum(concerns(attempt.case) for attempt in trial.attempts)
        others_ran = len(trial.attempts) > concerned  # after a hang, not all of them have
        enough = len(trial.failed) >= at_least * concerned
        return others_ran and enough and all(concerns(attempt.case) for attempt in trial.failed)

    return explains


def _returns_nothing(trial: Trial) -> bool:
    return all(
        a.outcome.type_name == "NoneType" and not a.call.collect and a.call.observe is None
        for a in trial.attempts
    )


_ANY_FUNCTION: dict[str, Diagnosis] = {
    "prints-instead-of-returning": lambda t: _returns_nothing(t) and any(a.outcome.output for a in t.failed),
    "returns-nothing": _returns_nothing,
}


def shown(value: object) -> str:
    """A student's value, short and safe to print."""
    return clean(reprlib.repr(value), 100)
