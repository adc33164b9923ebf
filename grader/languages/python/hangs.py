"""Once a quick function has hung on a small maze, further hangs of it are not waited for in full."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.api.program import Call, Limits, Outcome
from grader.core.model import Finding

_SMALL = 300  # the size of a call
_MARGIN = 20  # times as long as its slowest answer
_LEAST_SECONDS = 0.01


class Hangs:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._known: dict[str, tuple[Limits, Finding]] = {}  # by function

    def limits_for(self, calls: Sequence[Call]) -> Limits:
        known = self._known.get(calls[0].function)
        return known[0] if known and all(map(_is_small, calls)) else self._limits

    def told(self, fault: Finding, call: Call, earlier: Sequence[Outcome], loading_seconds: float) -> Finding:
        """Take note of a fault. A hang is told with the limit that the first one ran into."""
        if fault.label != "out-of-time" or not _is_small(call):
            return fault
        if call.function in self._known:
            return replace(fault, params=self._known[call.function][1].params)
        if earlier:
            enough = _LEAST_SECONDS + loading_seconds + _MARGIN * max(each.seconds for each in earlier)
            shorter = replace(self._limits, cpu_seconds=min(enough, self._limits.cpu_seconds))
            self._known[call.function] = shorter, fault
        return fault


def _is_small(call: Call) -> bool:
    return not call.case or call.case.size <= _SMALL
