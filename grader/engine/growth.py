"""Whether CPU time grows in proportion to size. docs/run-time.md gives the method, with figures.

Growth is an exponent: cost is size to the power 1 for a linear answer, and 2 for a quadratic one. Noise only
adds time, so the least of several times counts. Measuring stops once more of it could not change the verdict.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from msgspec import Struct

from grader.api.program import Call, Case, Verify
from grader.api.trial import Attempt, Trial, case_of
from grader.core.model import Finding, Timing
from grader.engine.examiner import Examiner

_FEWEST_RUNGS = 3
_SPAN = 6  # growth is taken between sizes at least this many times apart
_SURELY_GENTLE, _TOO_STEEP, _TOO_STEEP_A_STEP = 1.3, 1.67, 1.75  # exponents
_SURELY_DEARER = 5  # times the cost of a step lower down, which neither noise nor caches explain
_ROUNDS = 5
_FLAT, _PADDED = 1.1, 2  # how much dearer a step may be on a flat ladder's top, and on its lower rung
_NOISE_SECONDS, _MOST_FIXED_SECONDS = 0.001, 0.002
_QUICK_SECONDS = 0.005  # a quadratic term would be most of this, and could not hide in noise
_HEAVY_STEP_SECONDS = 5e-6  # beyond what a processor's caches explain, and enough to be padding
_SLOW_STEP_SECONDS = 50e-6
_LONG_SECONDS = 0.05  # too long to be noise
_LONGEST_RESERVE_SECONDS = 2.5
_HOPELESS_SECONDS = 12  # a rung that is set to take this long would only run out of time

CallsFor = Callable[[tuple[Case, ...]], Sequence[Call]]


class Growth(Struct, frozen=True):
    trial: Trial  # the answers on the rungs that everyone climbs, which must be right too
    timings: list[Timing]
    finding: Finding | None
    slow: bool  # slow enough that running out of time on a large case says nothing more


def measure_growth(examiner: Examiner, cases: Sequence[Case], calls_for: CallsFor, verify: Verify) -> Growth:
    """Cases whose ids differ only after the last "-" are the rungs of one ladder, smallest first.

    Those in the group "reserve" are climbed only in doubt, so that their answers never count.
    """
    by_shape = groupby(cases, lambda case: case.id.partition("@")[0].rpartition("-")[0])
    ladders = [_Ladder(examiner, list(rungs), calls_for, verify) for _, rungs in by_shape]
    trial = sum((ladder.climb() for ladder in ladders), Trial([], []))
    function = trial.calls[0].function
    shown = ladders[0]
    solved = max(len(ladder.solved) for ladder in ladders)
    finding = None
    if solved < _FEWEST_RUNGS:
        finding = Finding("too-few-sizes", {"function": function, "solved": solved, "needed": _FEWEST_RUNGS})
    elif any(each.outcome.fault and each.outcome.fault.label == "endless-output" for each in trial.failed):
        # Only on large mazes, so most likely the whole maze at every step: slow, but no size limit.
        finding = Finding("prints-too-much", {"function": function})
    elif steep := _first_too_steep(ladders):
        finding, shown = Finding("cost-grows-too-fast", {"function": function}), steep
    is_heavy = any(ladder.solved[-1].per_step > _SLOW_STEP_SECONDS for ladder in ladders if ladder.solved)
    slow = solved >= _FEWEST_RUNGS and (is_heavy or finding is not None)
    return Growth(trial, [Timing(function, rung.size, rung.seconds) for rung in shown.solved], finding, slow)


def _first_too_steep(ladders: "list[_Ladder]") -> "_Ladder | None":
    fixed = min(_MOST_FIXED_SECONDS, *(rung.seconds for ladder in ladders for rung in ladder.solved))
    return next((ladder for ladder in ladders if ladder.is_too_steep(fixed)), None)


@dataclass
class _Rung:
    call: Call
    times: list[float] = field(default_factory=list)

    @property
    def size(self) -> int:
        return case_of(self.call).size

    @property
    def seconds(self) -> float:
        return max(min(self.times), 1e-6)

    @property
    def per_step(self) -> float:
        return self.seconds / self.size


def _exponent(low: _Rung, high: _Rung) -> float:
    return math.log(high.seconds / low.seconds) / math.log(high.size / low.size)


class _Ladder:
    def __init__(self, examiner: Examiner, cases: list[Case], calls_for: CallsFor, verify: Verify) -> None:
        self._examiner, self._calls_for, self._verify = examiner, calls_for, verify
        self._calls = calls_for(tuple(case for case in cases if case.group != "reserve"))
        self._reserve = [case for case in cases if case.group == "reserve"]
        self.solved: list[_Rung] = []

    def climb(self) -> Trial:
        attempts: list[Attempt] = []
        for call in self._calls:
            if len(self.solved) >= _FEWEST_RUNGS and self._is_hopeless(case_of(call).size):
                break
            step = self._examiner.trial([call], self._verify)
            attempts += step.attempts
            if not step.ok:
                break
            self.solved.append(_Rung(call, [step.attempts[0].outcome.seconds]))
        if len(self.solved) < len(self._calls):
            self._reserve.clear()
        return Trial(self._calls, attempts)

    def _is_hopeless(self, size: int) -> bool:
        below, top = self.solved[-2:]
        is_quadratic = _exponent(below, top) > _TOO_STEEP_A_STEP
        return is_quadratic and top.seconds * (size / top.size) ** 2 > _HOPELESS_SECONDS

    def is_too_steep(self, fixed: float) -> bool:
        if not self.solved or self.solved[0].size * _SPAN > self.solved[-1].size or self._is_flat(fixed):
            return False
        while not self._is_surely_steep():
            if not self._climb_further():
                return self._holds(_ROUNDS, self._is_doubtful) and _exponent(*self._ends) > _TOO_STEEP
        return True

    @property
    def _ends(self) -> tuple[_Rung, _Rung]:
        """The top so far, after the highest rung that lies far below it."""
        top = self.solved[-1]
        lower = [rung for rung in self.solved if rung.size * _SPAN <= top.size]
        return lower[-1], top

    def _is_flat(self, fixed: float) -> bool:
        """Whether the top took what a lower rung foretells, beyond the `fixed` cost of any call."""
        low, top = self._ends
        if top.per_step > _HEAVY_STEP_SECONDS:
            return False
        seconds = low.seconds
        if top.seconds > _QUICK_SECONDS:
            # Not kept for the verdict: a program that remembers answers is quicker the second time.
            seconds = min(seconds, self._time(low.call) or seconds)
        fixed = min(fixed, seconds)
        per_step = min((seconds - fixed) / low.size, *(rung.per_step for rung in self.solved[:-1]))
        is_padded = seconds > fixed + _PADDED * top.per_step * low.size + _NOISE_SECONDS
        return not is_padded and top.seconds <= fixed + _FLAT * per_step * top.size + _NOISE_SECONDS

    def _is_surely_steep(self) -> bool:
        low, top = self._ends
        if top.seconds > _LONG_SECONDS and top.per_step > _SURELY_DEARER * low.per_step:
            return True
        return self._holds(2, self._looks_steep)

    def _looks_steep(self) -> bool:
        low, top = self._ends
        # Padding flattens the lower rungs, so a heavy program is judged by its last step too.
        is_heavy = top.per_step > _HEAVY_STEP_SECONDS
        ends_steeply = is_heavy and _exponent(self.solved[-2], top) > _TOO_STEEP_A_STEP
        return ends_steeply or top.per_step > _SURELY_DEARER * low.per_step

    def _is_doubtful(self) -> bool:
        return _exponent(*self._ends) > _SURELY_GENTLE

    def _holds(self, rounds: int, suspicion: Callable[[], bool]) -> bool:
        """Whether it lasts until the top has been timed so many times."""
        while suspicion():
            if len(self.solved[-1].times) >= rounds or not self._time_again():
                return True
        return False

    def _time_again(self) -> bool:
        self._examiner.program.restart()  # so that nothing remembered can shorten the second time
        self._time(self.solved[0].call)  # the first call is always slower
        for rung in self.solved[self.solved.index(self._ends[0]) :]:
            if (seconds := self._time(rung.call)) is None:
                return False
            rung.times.append(seconds)
        return True

    def _climb_further(self) -> bool:
        top = self.solved[-1]
        if not self._reserve or top.per_step * self._reserve[0].size > _LONGEST_RESERVE_SECONDS:
            return False
        for call in self._calls_for((self._reserve.pop(0),))[:1]:
            if (seconds := self._time(call)) is not None:
                self.solved.append(_Rung(call, [seconds]))
                return True
        return False

    def _time(self, call: Call) -> float | None:
        """None unless the answer is right."""
        (attempt,) = self._examiner.once([call], self._verify).attempts
        return attempt.outcome.seconds if attempt.passed else None
