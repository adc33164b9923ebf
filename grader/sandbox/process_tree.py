"""A child together with the programs that it has started, measured as one."""

import signal
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from grader.sandbox.process import Process

if TYPE_CHECKING:
    import psutil

# Finding descendants means reading the whole process table, and most requests are answered sooner.
_SEARCH_SECONDS = 0.15


class ProcessTree(Process):
    """Descendants count while they live, so a request should start one program and wait for it."""

    def __init__(self, head: Process) -> None:
        super().__init__()
        self._head = head
        self.pid, self.replies, self.clock_step = head.pid, head.replies, head.clock_step
        self._forget()

    def _forget(self) -> None:
        self._members: list[psutil.Process] = []
        self._cpu, self._resident, self._busy = 0.0, 0, True
        self._next_search = time.monotonic() + _SEARCH_SECONDS

    def send(self, data: bytes) -> None:
        self._forget()
        self._head.send(data)

    def wait(self, seconds: float) -> None:
        self._head.wait(seconds)
        self.hear(self._head.noise)
        self._head.noise, self.ended = b"", self._head.ended
        if not self.replies and (self._members or time.monotonic() > self._next_search):
            self._measure()

    def _measure(self) -> None:
        import psutil

        if time.monotonic() > self._next_search:
            self._next_search = time.monotonic() + _SEARCH_SECONDS
            with suppress(psutil.Error):
                self._members = psutil.Process(self.pid).children(recursive=True)
        self._cpu, self._resident, self._busy = 0.0, 0, False
        for member in self._members:
            with suppress(psutil.Error):
                self._cpu += sum(member.cpu_times()[:2])
                self._resident += member.memory_info().rss
                # Windows calls a sleeping process running too.
                self._busy |= sys.platform != "win32" and member.status() != psutil.STATUS_SLEEPING

    def cpu_seconds(self) -> float:
        return self._head.cpu_seconds() + self._cpu

    def resident_bytes(self) -> int:
        return self._resident

    def wants_cpu(self) -> bool:
        return self._busy or self._head.wants_cpu()

    def show_stack(self) -> None:
        import psutil

        if sys.platform == "win32" or not self._members:
            return
        for member in self._members:
            with suppress(psutil.Error):
                member.send_signal(signal.SIGABRT)
        for _ in range(50):
            if self.replies or self.ended:
                break
            self.wait(0.01)

    def stop(self) -> int:
        return self._head.stop()
