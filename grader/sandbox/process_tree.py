"""A child together with the programs that it has started, measured as one."""

import signal
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from grader.sandbox.process import Process, has_runnable_thread

if TYPE_CHECKING:
    import psutil

# Finding descendants means reading the whole process table, and most requests are answered sooner.
_SEARCH_SECONDS = 0.15
# Samples come too late for short runs, so they are only a backstop, beyond what a sanitizer adds.
_SLACK_MB = 128


class ProcessTree(Process):
    """A descendant is counted from the search that finds it, and for the short while before that."""

    def __init__(self, root: Process) -> None:
        super().__init__()
        self._root = root
        self.pid, self.replies, self.clock_step = root.pid, root.replies, root.clock_step
        self._descendants_cpu = 0.0
        self._forget()

    def _forget(self) -> None:
        self._descendants: dict[psutil.Process, float] = {}  # with the CPU time last seen
        self._resident = 0
        self._searched = self._call_began = time.monotonic()
        self._all_known = False

    def send(self, data: bytes) -> None:
        self._forget()
        self._root.send(data)

    def wait(self, seconds: float) -> None:
        self._root.wait(seconds)
        self.hear(self._root.noise)
        self._root.noise, self.ended = b"", self._root.ended
        if self.replies:
            self._call_began = time.monotonic()
        if time.monotonic() > self._searched + _SEARCH_SECONDS:
            self._search()
        if self._descendants:
            self._measure()

    def _search(self) -> None:
        import psutil

        self._searched, self._all_known = time.monotonic(), True
        with suppress(psutil.NoSuchProcess):
            for found in psutil.Process(self.pid).children(recursive=True):
                if found not in self._descendants:
                    self._descendants[found] = cpu = sum(found.cpu_times()[:2])
                    self._descendants_cpu += min(cpu, self._searched - self._call_began, _SEARCH_SECONDS)

    def _measure(self) -> None:
        import psutil

        self._resident = 0
        for descendant, before in list(self._descendants.items()):
            try:
                self._descendants[descendant] = cpu = sum(descendant.cpu_times()[:2])
                self._descendants_cpu += cpu - before
                self._resident += descendant.memory_info().rss
            except psutil.Error:
                del self._descendants[descendant]
                self._all_known = False  # another may have taken its place

    def cpu_seconds(self) -> float:
        return self._root.cpu_seconds() + self._descendants_cpu

    def resident_bytes(self) -> int:
        return self._resident

    def has_exceeded(self, memory_mb: int) -> bool:
        return self._resident > (memory_mb + _SLACK_MB) << 20

    def is_runnable(self) -> bool | None:
        if not self._all_known or any(
            has_runnable_thread(descendant.pid) for descendant in self._descendants
        ):
            return True
        return self._root.is_runnable()

    def show_stack(self) -> None:
        import psutil

        if sys.platform == "win32" or not self._descendants:
            return
        for descendant in self._descendants:
            with suppress(psutil.Error):
                descendant.send_signal(signal.SIGABRT)
        for _ in range(50):
            if self.replies or self.ended:
                break
            self.wait(0.01)

    def stop(self) -> int:
        return self._root.stop()
