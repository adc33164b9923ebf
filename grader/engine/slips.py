"""Where one small edit makes a check pass, the rest is graded as if it were made."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from grader.api.program import Call, Outcome, Program, Verify
from grader.api.trial import Trial
from grader.core.model import CheckResult, Edit, Finding, Tally, Verdict
from grader.core.text import squash
from grader.engine.calling import Caller
from grader.engine.charges import UNREADABLE, Charge, cannot_run
from grader.engine.checks import Checks
from grader.engine.functions import GIVEN
from grader.engine.standing import MOSTLY_RIGHT

_MOST_EDITS_VERIFIED = 3  # for one check; the language has already tried each on some cases
_SMALL_CELLS = 17 * 17
Results = Mapping[str, CheckResult]


class _Failure(NamedTuple):
    caller: Caller
    calls: Sequence[Call]
    verify: Verify


class Mender:
    """`afresh` gives new checks for the program as it then stands."""

    def __init__(self, program: Program, afresh: Callable[[], Checks]) -> None:
        self._program, self._afresh = program, afresh
        self._edits: list[Edit] = []
        self.checks = afresh()
        self.charges: list[Charge] = []
        self.tallies_as_written: dict[str, list[Tally]] = {}

    def mend(self, name: str, compared: Sequence[str]) -> None:
        """Seek a slip that explains this check's failure. Mending it may make none of `compared` worse."""
        if not (failure := self._failure(name)):
            return
        before = {each: self.checks.result(each) for each in compared}
        tallies = {
            each: self.checks.tallies(each) for each in self.checks.in_table() if before[each].findings
        }
        told = [*self._program.notes, *(finding for result in before.values() for finding in result.findings)]
        failure.caller.ready()
        for edit in islice(self._program.slips(failure.calls, failure.verify), _MOST_EDITS_VERIFIED):
            self._program.mend([*self._edits, edit])
            mended = self._afresh()
            if mended.result(name).passed and _is_no_worse(mended, before):
                cured = [
                    each for each in before.values() if not each.passed and mended.result(each.id).passed
                ]
                self.checks = mended
                self._edits.append(edit)
                self.charges.append(self._charge(edit, cured, told))
                self.tallies_as_written = tallies | self.tallies_as_written
                return
            self._program.mend(self._edits)
            failure.caller.ready()

    def _failure(self, name: str) -> _Failure | None:
        result, functions = self.checks.result(name), self.checks.functions
        if result.passed or result.needs or not result.verdict.graded or name in functions.given.nearly:
            return None
        if name in functions.checks:
            standing = functions.standing(name)
            trial, verify = standing.trial, standing.caller.check.verify
        elif (extended := self.checks.first_failed_further(name)) and _fails_when_small(extended[1]):
            standing, trial = extended
            trial, verify = standing.trial + trial, standing.verify
        else:
            return None
        is_unwritten = trial.is_unwritten or bool(trial.absent and trial.absent.label == "not-written")
        if trial.ok or is_unwritten:
            return None
        attempt = standing.caller.examiner.attempt
        return _Failure(
            standing.caller,
            _failed_first(trial),
            lambda call, value: attempt(call, Outcome(value), verify).passed,
        )

    def _charge(self, edit: Edit, cured: Sequence[CheckResult], told: Sequence[Finding]) -> Charge:
        """To the checks of the function that the slip lies in; for a helper's, to all that it cures."""
        errors = [each for each in told if each.label in UNREADABLE and each not in self._program.notes]
        verdict = Verdict.CRASHED if errors else cured[0].verdict
        slip = Finding(edit.label, verdict=verdict, place=edit.place, edit=edit)
        if errors and not edit.function:
            return cannot_run(errors[0], slip)
        # The others, and what the starter gives, were only waiting for these.
        direct = [
            each
            for each in cured
            if each.id in self.checks.functions.checks and each.findings[0].label != GIVEN
        ]
        own = [
            each
            for each in direct
            if squash(self.checks.functions.spelling(each.id)) == squash(edit.function)
        ]
        findings = {
            payer.id: (*(each for each in payer.findings if each.label != MOSTLY_RIGHT), slip)
            for payer in own or direct or cured
        }
        return Charge(findings)


def _fails_when_small(trial: Trial) -> bool:
    """What only large mazes show is a limit on size, and no slip."""
    return any(len(attempt.case.grid.cells) <= _SMALL_CELLS for attempt in trial.failed)


def _is_no_worse(mended: Checks, before: Results) -> bool:
    pairs = ((mended.result(name), old) for name, old in before.items())
    return all((new.passed, new.near_miss) >= (old.passed, old.near_miss) for new, old in pairs)


def _failed_first(trial: Trial) -> list[Call]:
    failed = sorted(trial.failed, key=lambda attempt: attempt.case.size)
    return list(dict.fromkeys([*(attempt.call for attempt in failed), *trial.calls]))
