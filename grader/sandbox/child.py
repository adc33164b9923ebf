"""A conversation with one child, held to limits that are all measured from outside it."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from grader.api.program import Files, Limits
from grader.core.errors import GraderError
from grader.core.model import Finding, Verdict
from grader.sandbox import scratch
from grader.sandbox.faults import MACHINE_FAULT_STATUS
from grader.sandbox.frames import BELL, HEADER, frame
from grader.sandbox.process import Process

_TICK = 0.02
_ANY_REPLY_BYTES = 1 << 20
_STALLED_SECONDS = 120  # without CPU, yet not asleep: the machine's fault
# A loop that has piled up this much when its time runs out is better told as a memory fault.
_PILED_UP_BYTES = 100 << 20
_SIGNALS_FROM_OUTSIDE = (-1, -2, -9, -15)  # hang-up, interrupt, kill, terminate


class Cancelled(BaseException):
    """The sandbox was closed while a child was at work."""


class Exchange(Struct, frozen=True):
    replies: list[bytes]
    seconds: float
    fault: Finding | None = None  # why the next reply did not come; the child is then gone
    noise: str = ""


def reply_limit(size: int) -> int:
    return _ANY_REPLY_BYTES + 64 * size


class Child:
    def __init__(
        self, process: Process, home: str, files: Files, release: Callable[[], None], cancel: threading.Event
    ) -> None:
        self.home = Path(home)
        self.alive = True
        self.before_emptying: Callable[[], None] | None = None  # to read what a stopped child had written
        self._process, self._files, self._release, self._cancel = process, files, release, cancel
        self._next_disk_check = time.monotonic() + 2 * _TICK
        deadline = time.monotonic() + _STALLED_SECONDS
        while len(process.replies) < HEADER and not process.ended and time.monotonic() < deadline:
            process.wait(_TICK)
        if process.replies[:HEADER] != frame(b""):
            self.close()
            raise GraderError(f"the sandbox did not start: {process.noise.decode(errors='replace')[-300:]}")
        del process.replies[:HEADER]

    def ask(self, request: bytes, sizes: Sequence[int], limits: Limits) -> Exchange:
        """Send one request, and wait for a reply for each size, each within the limits for that size."""
        process = self._process
        replies: list[bytes] = []
        process.noise = b""
        meter = first_meter = _Meter(process, limits)
        process.send(frame(request))
        while True:
            process.wait(_TICK)
            if self._cancel.is_set():
                raise Cancelled
            answered = len(replies)
            fault = self._take_replies(replies, sizes)
            if len(replies) == len(sizes):
                return Exchange(replies, first_meter.seconds())
            if len(replies) > answered:
                meter = _Meter(process, limits)
            if not fault and not process.ended:
                fault = meter.overrun(sizes[len(replies)]) or self._disk_fault()
            if fault or process.ended:
                return self._end(replies, first_meter.seconds(), fault)

    def _take_replies(self, replies: list[bytes], sizes: Sequence[int]) -> Finding | None:
        waiting, start = bytes(self._process.replies), 0
        for size in sizes[len(replies) :]:
            length = int.from_bytes(waiting[start : start + HEADER], "little")
            if length > _ANY_REPLY_BYTES and length > reply_limit(size):
                return Finding("answer-too-large")
            if start + HEADER + length > len(waiting):
                break
            start += HEADER + length
            replies.append(waiting[start - length : start])
        del self._process.replies[:start]
        return None

    def _disk_fault(self) -> Finding | None:
        if time.monotonic() < self._next_disk_check:
            return None
        self._next_disk_check = time.monotonic() + 2 * _TICK
        full = scratch.is_overfull(str(self.home), self._files)
        return Finding("too-many-files", verdict=Verdict.CRASHED) if full else None

    def _end(self, replies: list[bytes], seconds: float, fault: Finding | None) -> Exchange:
        if fault:
            self._process.show_stack()
        status = self.close()
        if not fault and status in _SIGNALS_FROM_OUTSIDE:
            raise GraderError("a worker was killed from outside")
        if not fault and status == MACHINE_FAULT_STATUS:
            raise GraderError(self._process.noise[-300:].decode(errors="replace"))
        fault = fault or Finding("process-died", {"status": status}, Verdict.CRASHED)
        noise = self._process.noise.replace(BELL, b"").decode(errors="replace")
        return Exchange(replies, seconds, fault, noise)

    def close(self) -> int:
        if not self.alive:
            return 0
        self.alive = False
        status = self._process.stop()
        if self.before_emptying:
            self.before_emptying()
        self._release()
        return status


class _Meter:
    """What one call has used. Waiting counts only while the child sleeps, so a busy machine is harmless."""

    def __init__(self, process: Process, limits: Limits) -> None:
        self._process, self._limits = process, limits
        self._cpu_began = self._cpu = process.cpu_seconds()
        self._began = self._looked = time.perf_counter()
        self._noise_began = process.noise_bytes
        self._waited = self._stalled = 0.0

    def seconds(self) -> float:
        """CPU time so far. Where that clock is coarse, elapsed time is the tighter bound on it."""
        elapsed = time.perf_counter() - self._began  # first, since reading the other clock may be slow
        return min(elapsed, self._process.cpu_seconds() - self._cpu_began + self._process.clock_step)

    def overrun(self, size: int) -> Finding | None:
        process, limits = self._process, self._limits
        cpu, now = process.cpu_seconds(), time.perf_counter()
        gap = min(now - self._looked, 2 * _TICK)  # a longer one means that the judge was held up
        if cpu - self._cpu < gap / 20 and not process.wants_cpu():
            self._waited += gap
        self._stalled = self._stalled + gap if cpu == self._cpu else 0
        self._cpu, self._looked = cpu, now
        resident = process.resident_bytes()
        late = cpu - self._cpu_began > limits.cpu_for(size)
        if resident > limits.memory_mb << 20 or (late and resident > _PILED_UP_BYTES + 256 * size):
            return Finding("out-of-memory", verdict=Verdict.OUT_OF_MEMORY)
        if process.noise_bytes - self._noise_began > limits.output_for(size):
            return Finding("endless-output", verdict=Verdict.OUT_OF_TIME)
        if late:
            return Finding("out-of-time", {"seconds": f"{limits.cpu_for(size):.1f}"}, Verdict.OUT_OF_TIME)
        if self._waited > limits.wait_seconds:
            return Finding("waits", {"seconds": f"{limits.wait_seconds:g}"}, Verdict.OUT_OF_TIME)
        if self._stalled > _STALLED_SECONDS + limits.wait_seconds:
            raise GraderError("a worker was given no CPU time")
        return None
