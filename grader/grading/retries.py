"""Blame needs proof: what fails through no fault of the student's is tried again, then left ungraded."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

from grader.core.errors import GraderError
from grader.core.model import Finding, Verdict
from grader.core.text import clean
from grader.sandbox.budget import OverBudget, limited_to
from grader.sandbox.faults import LastingError

T = TypeVar("T")

_FEWEST_TRIES = 6  # made without a pause, which is enough after kills from outside
_TRIES_IN_AN_OUTAGE = 2  # when the submission before was given up as well
_PAUSE_SECONDS = 0.5
_PATIENCE_SECONDS = 6.0
_IMPATIENT_SECONDS = 60.0  # after waiting in vain, so that a lasting fault holds a class up only once


class Retries:
    """One for all the threads of a run."""

    def __init__(self, pause: Callable[[float], None], clock: Callable[[], float] = time.monotonic) -> None:
        self._pause, self._clock = pause, clock
        self._waited_in_vain_at = -math.inf
        self._gave_up_last = False

    def run(self, attempt: Callable[[], T], total_seconds: float) -> T:
        """What `attempt` gives, or its last error. Each try's children share `total_seconds`."""
        fewest = min(_FEWEST_TRIES, _TRIES_IN_AN_OUTAGE) if self._gave_up_last else _FEWEST_TRIES
        tries, first_fault = 0, math.inf
        while True:
            try:
                with limited_to(total_seconds):
                    result = attempt()
            except LastingError:
                raise
            except (GraderError, OSError, MemoryError):
                tries, first_fault = tries + 1, min(first_fault, self._clock())
                if tries < fewest:
                    continue
                if not self._may_yet_pass(first_fault):
                    self._give_up(has_waited=tries > fewest)
                    raise
                self._pause(_PAUSE_SECONDS)
            else:
                self._gave_up_last = False
                return result

    def _may_yet_pass(self, first_fault: float) -> bool:
        now = self._clock()
        return now - first_fault < _PATIENCE_SECONDS and now - self._waited_in_vain_at > _IMPATIENT_SECONDS

    def _give_up(self, has_waited: bool) -> None:
        self._gave_up_last = True
        if has_waited:
            self._waited_in_vain_at = self._clock()


def ungraded(error: Exception) -> Finding:
    """Why there is no mark."""
    if isinstance(error, OverBudget):
        return Finding("over-total-time", {"seconds": f"{error.seconds:g}"}, Verdict.NOT_CHECKED)
    cause = str(error) if isinstance(error, GraderError) else f"{type(error).__name__}: {error}"
    return Finding("grader-error", {"error": clean(cause)}, Verdict.GRADER_ERROR, private=True)
