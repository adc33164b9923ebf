"""What a child uses while it answers one request. Waiting for a busy machine's CPU counts against nothing."""

import time
from collections import deque

from grader.api.program import Limits
from grader.core.errors import GraderError
from grader.core.model import Finding, Verdict
from grader.sandbox import budget
from grader.sandbox.process import Process

TICK = 0.02
STALLED_SECONDS = 120  # without CPU, yet not asleep: the machine's fault
_OUT_OF_MEMORY = Finding("out-of-memory", verdict=Verdict.OUT_OF_MEMORY)
# A loop that has piled up this much when its time runs out is better told as a memory fault.
_PILED_UP_BYTES = 100 << 20
# Where the system does not say who sleeps: over this time, even a crowded machine gives a loop this share.
_LEAST_SHARE, _RECENT_SECONDS = 0.01, 0.5


class Meter:
    def __init__(self, process: Process, limits: Limits) -> None:
        self._process, self._limits = process, limits
        self._cpu_began = self._cpu = process.cpu_seconds()
        self._began = self._looked = time.perf_counter()
        self._recent = deque([(self._began, self._cpu)])
        self._stalled = 0.0
        self.next_call()

    def next_call(self) -> None:
        """Each call has limits of its own."""
        self._call_cpu_began, self._call_noise_began = self._cpu, self._process.noise_bytes
        self._call_slept = 0.0

    def look(self) -> None:
        """Read the child's clock, and charge the submission for the time since the last look."""
        now = time.perf_counter()  # first, since reading the other clock may be slow
        cpu = self._process.cpu_seconds()
        gap = min(now - self._looked, 2 * TICK)  # a longer one means that the judge was held up
        used = cpu - self._cpu
        self._cpu, self._looked = cpu, now
        self._stalled = 0 if used else self._stalled + gap
        slept = gap if self._is_asleep(used, gap) else 0
        self._call_slept += slept
        budget.charge(used + slept)

    def _is_asleep(self, used: float, gap: float) -> bool:
        self._recent.append((self._looked, self._cpu))
        while self._looked - self._recent[1][0] > _RECENT_SECONDS:
            self._recent.popleft()
        if used > gap / 20 or self._process.ended:
            return False
        runnable = self._process.is_runnable()
        if runnable is not None:
            return not runnable
        then, cpu_then = self._recent[0]
        span = self._looked - then
        return span > _RECENT_SECONDS and self._cpu - cpu_then < _LEAST_SHARE * span

    def seconds(self) -> float:
        """CPU time up to the last look. Where that clock is coarse, elapsed time is the tighter bound."""
        return min(self._looked - self._began, self._cpu - self._cpu_began + self._process.clock_step)

    def memory_fault(self) -> Finding | None:
        return _OUT_OF_MEMORY if self._process.has_exceeded(self._limits.memory_mb) else None

    def overrun(self, size: int) -> Finding | None:
        """The limit that the running call had passed at the last look."""
        process, limits = self._process, self._limits
        late = self._cpu - self._call_cpu_began > limits.cpu_for(size)
        if late and process.resident_bytes() > _PILED_UP_BYTES + 256 * size:
            return _OUT_OF_MEMORY
        if process.noise_bytes - self._call_noise_began > limits.output_for(size):
            return Finding("endless-output", verdict=Verdict.OUT_OF_TIME)
        if late:
            return Finding("out-of-time", {"seconds": f"{limits.cpu_for(size):.1f}"}, Verdict.OUT_OF_TIME)
        if self._call_slept > limits.wait_seconds:
            return Finding("waits", {"seconds": f"{limits.wait_seconds:g}"}, Verdict.OUT_OF_TIME)
        if self._stalled > STALLED_SECONDS + limits.wait_seconds:
            raise GraderError("a worker was given no CPU time")
        return None
