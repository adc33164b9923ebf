"""A conversation with one child, held to limits that are all measured from outside it."""

import signal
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
from grader.sandbox.meter import STALLED_SECONDS, TICK, Meter
from grader.sandbox.process import Process

_ANY_REPLY_BYTES = 1 << 20
_NEVER_OUR_OWN = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGKILL", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGXCPU")
# As exit statuses. Confined code can send none of these, and none comes of a limit of ours.
SIGNALS_FROM_OUTSIDE = frozenset(-each for each in signal.Signals if each.name in _NEVER_OUR_OWN)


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
    """`release` is called once, when it has gone, with whether it was stopped in good order."""

    def __init__(
        self,
        process: Process,
        home: str,
        files: Files,
        release: Callable[[bool], None],
        cancel: threading.Event,
    ) -> None:
        self.home = Path(home)
        self.alive = True
        self.before_emptying: Callable[[], None] | None = None  # to read what a stopped child had written
        self._process, self._files, self._release, self._cancel = process, files, release, cancel
        self._next_count_of_files = time.monotonic() + 2 * TICK
        try:
            self._await_greeting()
        except BaseException:
            self.close()
            raise

    def _await_greeting(self) -> None:
        process, deadline = self._process, time.monotonic() + STALLED_SECONDS
        while len(process.replies) < HEADER and not process.ended and time.monotonic() < deadline:
            process.wait(TICK)
        if process.replies[:HEADER] != frame(b""):
            raise GraderError(f"the sandbox did not start: {self._last_words()}")
        del process.replies[:HEADER]

    def ask(self, request: bytes, sizes: Sequence[int], limits: Limits) -> Exchange:
        """Send one request, and wait for a reply for each size, each within the limits for that size.

        A fault that is not the child's own doing is raised, and the child is then gone.
        """
        try:
            return self._exchange(request, sizes, limits)
        except BaseException:
            self.close()
            raise

    def _exchange(self, request: bytes, sizes: Sequence[int], limits: Limits) -> Exchange:
        process = self._process
        replies: list[bytes] = []
        process.noise = b""
        meter = Meter(process, limits)
        process.send(frame(request))
        overrun = None
        while True:
            process.wait(0 if overrun else TICK)
            if self._cancel.is_set():
                raise Cancelled
            meter.look()
            answered = len(replies)
            if fault := self._take_replies(replies, sizes) or self._disk_fault() or meter.memory_fault():
                return self._end(replies[: len(sizes) - 1], meter.seconds(), fault)
            if len(replies) == len(sizes):
                return Exchange(replies, meter.seconds())
            if len(replies) > answered:
                meter.next_call()
            elif overrun or process.ended:
                return self._end(replies, meter.seconds(), overrun)
            # It is believed one look later: had we been held up, later calls may have used that time.
            overrun = None if process.ended else meter.overrun(sizes[len(replies)])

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
        """On a full disk no answer is trusted, since a student's code may hide that its write failed."""
        home = str(self.home)
        disk_is_full = scratch.disk_is_full(home)
        if disk_is_full or time.monotonic() > self._next_count_of_files:
            self._next_count_of_files = time.monotonic() + 2 * TICK
            if scratch.is_overfull(home, self._files):
                return Finding("too-many-files", verdict=Verdict.CRASHED)
        if disk_is_full:
            raise GraderError(f"the disk that holds {self.home.parent} is full")
        return None

    def _end(self, replies: list[bytes], seconds: float, fault: Finding | None) -> Exchange:
        if fault:
            self._process.show_stack()
        status = self.close()
        if not fault and status in SIGNALS_FROM_OUTSIDE:
            raise GraderError(f"a worker was killed from outside, by {signal.Signals(-status).name}")
        if not fault and status == MACHINE_FAULT_STATUS:
            raise GraderError(f"the process that ran the code reported: {self._last_words()}")
        fault = fault or Finding("process-died", {"status": status}, Verdict.CRASHED)
        return Exchange(replies, seconds, fault, self._noise())

    def _noise(self) -> str:
        return self._process.noise.replace(BELL, b"").decode(errors="replace")

    def _last_words(self) -> str:
        return self._noise().strip().rpartition("\n")[2][-300:]

    def close(self) -> int:
        if not self.alive:
            return 0
        self.alive, stopped = False, False
        try:
            status = self._process.stop()
            stopped = True
            if self.before_emptying:
                self.before_emptying()
        finally:
            self._release(stopped)
        return status
