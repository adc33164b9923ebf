"""Makes calls and verifies the answers, so that what one call leaves behind never spoils another."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.api.program import Call, Outcome, Program, Read, StandIn, Verify
from grader.api.trial import Attempt, Trial
from grader.core.model import Finding, Verdict
from grader.engine.reading import READINGS

_LONG_CALL = 1000
_QUICK_SECONDS = 0.02


class Examiner:
    """For one function of one program."""

    def __init__(self, program: Program, read: Read | None = None) -> None:
        self.program, self._read = program, read
        # Set once an answer proves to depend on earlier calls. From then on each call starts afresh.
        self.carried_over: Finding | None = None

    def trial(self, calls: Sequence[Call], verify: Verify) -> Trial:
        if calls and (absent := self.program.lacks(calls[0].function)):
            return Trial(calls, [], absent)
        trial = self.once(calls, verify)
        if trial.ok or self.carried_over or not _may_follow_from_earlier_calls(trial):
            return trial
        first = trial.failed[0]
        alone = self.alone(first.call, verify)
        if not alone.passed:
            return trial
        again = self._run(calls, verify, apart=True)
        is_cured = not any(attempt.call is first.call for attempt in again.failed)
        if is_cured and self._is_proven(first, alone, trial, verify):
            self.carried_over = Finding("state-carried-over", {"function": first.call.function})
        return again

    def _is_proven(self, first: Attempt, alone: Attempt, trial: Trial, verify: Verify) -> bool:
        """The failure must come again in a new process, and not be a limit that is nearly hit anyway."""
        if fault := first.outcome.fault:
            is_near_limit = fault.label == "endless-output" or alone.outcome.seconds > _QUICK_SECONDS
            if _timed_out(first) and is_near_limit:
                return False
        self.program.restart()
        return not self._run(trial.calls, verify, apart=False).ok

    def once(self, calls: Sequence[Call], verify: Verify) -> Trial:
        """Without asking whether a failure follows from earlier calls."""
        return self._run(calls, verify, apart=bool(self.carried_over))

    def alone(self, call: Call, verify: Verify) -> Attempt:
        """On freshly loaded code."""
        return self._run([call], verify, apart=True).attempts[0]

    def _run(self, calls: Sequence[Call], verify: Verify, apart: bool) -> Trial:
        outcomes = self.program.run(calls, apart) if calls else []
        pairs = zip(calls, outcomes, strict=False)
        return Trial(calls, [self.attempt(call, outcome, verify) for call, outcome in pairs])

    def attempt(self, call: Call, outcome: Outcome, verify: Verify) -> Attempt:
        if outcome.fault:
            return Attempt(call, outcome, False)
        if not self._read:
            return Attempt(call, outcome, verify(call, outcome.value))
        claim, is_right = READINGS.of(call, outcome.value, self._read, verify)
        return Attempt(call, replace(outcome, value=claim), is_right)


def _timed_out(attempt: Attempt) -> bool:
    return bool(attempt.outcome.fault and attempt.outcome.fault.verdict is Verdict.OUT_OF_TIME)


def _may_follow_from_earlier_calls(trial: Trial) -> bool:
    """Not where they are no likely cause, and a second wait would cost the class seconds."""
    first = trial.failed[0]
    if trial.is_unwritten or (trial.ended_at_once and len(trial.calls) > 1):
        return False
    return not (_timed_out(first) and first.case.size > _LONG_CALL)


class StandIns:
    """Which functions of a program are replaced. A change restarts it, so none is made without need."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._in_place: Mapping[str, StandIn] = {}

    def use(self, stand_ins: Mapping[str, StandIn]) -> None:
        if stand_ins != self._in_place:
            self._program.restart(stand_ins)
            self._in_place = stand_ins
