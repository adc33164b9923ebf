"""Whether CPU time grows in proportion to size.

The measure is an exponent: cost is size to the power 1 for a linear answer, 2 for a quadratic one. It is
taken between a rung and the one two below. A quick verdict is given only where more measuring could not
change it; in doubt the least of several times counts, and a doubt that remains goes to the student.
"""

import math
from collections.abc import Sequence

from msgspec import Struct

from grader.api.program import Call, Verify
from grader.api.trial import Attempt, Trial, case_of
from grader.core.model import Finding, Timing
from grader.engine.examiner import Examiner

_FEWEST_RUNGS = 3
_SURELY_LINEAR = 1.17
_TOO_STEEP = 1.5
_SURELY_STEEP = 1.7
_BEYOND_NOISE_SECONDS = 0.05
_SLOW_STEP_SECONDS = 50e-6
_HOPELESS_SECONDS = 12  # a rung that is set to take this long would only run out of time
_ROUNDS = 3


class Growth(Struct, frozen=True):
    trial: Trial  # the rungs' answers, which must be right too
    timings: list[Timing]
    finding: Finding | None
    slow: bool  # slow enough that running out of time on a large case says nothing more


def measure_growth(examiner: Examiner, calls: Sequence[Call], verify: Verify) -> Growth:
    """Each rung is about four times the last. One in the group "reserve" is climbed only to settle a doubt."""
    rungs = [call for call in calls if case_of(call).group == "ladder"]
    reserve = next((call for call in calls if case_of(call).group == "reserve"), None)
    ladder = _Ladder(examiner, rungs, verify)
    trial = ladder.climb(len(rungs))
    solved = len(ladder.least)
    function = rungs[0].function
    finding = None
    if solved < _FEWEST_RUNGS:
        finding = Finding("too-few-sizes", {"function": function, "solved": solved, "needed": _FEWEST_RUNGS})
    elif (fault := trial.attempts[-1].outcome.fault) and fault.label == "endless-output":
        # Only on large mazes, so most likely the whole maze at every step: slow, but no size limit.
        finding = Finding("prints-too-much", {"function": function})
    elif ladder.is_too_steep(solved - 1, reserve if solved == len(rungs) else None):
        finding = Finding("cost-grows-too-fast", {"function": function})
    heavy = solved > 0 and ladder.least[solved - 1] > _SLOW_STEP_SECONDS * ladder.sizes[solved - 1]
    slow = solved >= _FEWEST_RUNGS and (heavy or finding is not None)
    timings = [Timing(function, size, time) for size, time in zip(ladder.sizes, ladder.least, strict=False)]
    return Growth(trial, timings, finding, slow)


class _Ladder:
    def __init__(self, examiner: Examiner, rungs: Sequence[Call], verify: Verify) -> None:
        self._examiner, self._rungs, self._verify = examiner, list(rungs), verify
        self.sizes = [case_of(call).size for call in rungs]
        self.least: list[float] = []  # the least time so far, for each rung that has been solved

    def climb(self, height: int) -> Trial:
        attempts: list[Attempt] = []
        for index, call in enumerate(self._rungs[:height]):
            step = self._examiner.trial([call], self._verify)
            attempts += step.attempts
            if not step.ok:
                break
            seconds = max(step.attempts[0].outcome.seconds, 1e-6)
            self.least[index : index + 1] = [min([seconds, *self.least[index : index + 1]])]
            if (
                index + 1 >= _FEWEST_RUNGS
                and self.least[index] ** 2 / self.least[index - 1] > _HOPELESS_SECONDS
            ):
                break
        return Trial(self._rungs[:height], attempts)

    def _climb_again(self, top: int) -> bool:
        self._examiner.program.restart()  # so that nothing remembered can shorten the second time
        return self.climb(top + 1).ok and len(self.least) > top

    def _exponent(self, low: int, high: int, overhead: float = 0) -> float:
        times = [max(self.least[rung] - overhead, 1e-6) for rung in (low, high)]
        return math.log(times[1] / times[0]) / math.log(self.sizes[high] / self.sizes[low])

    def _is_surely_linear(self, top: int) -> bool:
        # The fixed cost of a call flatters the lower rung, so it is taken out before a quick pass.
        overhead = min(self.least) if top >= _FEWEST_RUNGS else 0
        whole, upper = self._exponent(top - 2, top, overhead), self._exponent(top - 1, top, overhead)
        return whole <= _SURELY_LINEAR and upper <= 2 * _SURELY_LINEAR - 1

    def _is_surely_steep(self, top: int) -> bool:
        steps = (self._exponent(rung - 1, rung) for rung in (top - 1, top))
        steep = self._exponent(top - 2, top) > _SURELY_STEEP and min(steps) > _TOO_STEEP
        return steep and self.least[top] > _BEYOND_NOISE_SECONDS

    def is_too_steep(self, top: int, reserve: Call | None) -> bool:
        for round_ in range(_ROUNDS):
            if round_:
                self._climb_again(top)
            if self._is_surely_linear(top):
                return False
            if self._is_surely_steep(top):
                return True
        if reserve:
            self._rungs.append(reserve)
            self.sizes.append(case_of(self._rungs[-1]).size)
            top += self._climb_again(top + 1)
        for round_ in range(_ROUNDS):
            if round_:
                self._climb_again(top)
            if self._exponent(top - 2, top) <= _TOO_STEEP:
                return False
            if self._is_surely_steep(top):
                break
        return True
