"""A child as a plain subprocess, for Windows and macOS. It is limited, not confined."""

import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

import msgspec
import psutil

from grader.core.errors import GraderError
from grader.sandbox.frames import frame
from grader.sandbox.policy import Policy
from grader.sandbox.process import Process, clean_environment, python_command

_KILLED_ON_WINDOWS = (1, 15, 0xC000013A)  # by taskkill or the Task Manager, by psutil, by closing the console


class SpawnedProcess(Process):
    clock_step = 1 / 64  # Windows' scheduler tick, and coarser than any other

    def __init__(self, policy: Policy, home: str) -> None:
        super().__init__()
        self._popen = subprocess.Popen(
            python_command("grader.sandbox.spawned_main"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=home,
            env=clean_environment(),
            # Away from the console, so that Ctrl-C is the judge's to handle.
            start_new_session=sys.platform != "win32",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.pid = self._popen.pid
        self._usage = psutil.Process(self.pid)
        self._cpu = 0.0
        self._bytes_at_first = 0
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # Windows cannot poll pipes, so threads feed one queue. Its bound holds back a flood.
        self._inbox: queue.Queue[tuple[Callable[[bytes], None], bytes]] = queue.Queue(64)
        self._open_streams = 2
        self._stopped = False
        jobs: list[tuple[Any, ...]] = [
            (self._write, self._popen.stdin),
            (self._read, self._popen.stdout, self.replies.extend),
            (self._read, self._popen.stderr, self.hear),
        ]
        try:
            for job, *arguments in jobs:
                threading.Thread(target=job, args=arguments, daemon=True).start()
        except RuntimeError as error:  # the machine has no thread to spare
            self.stop()
            raise GraderError(str(error)) from None
        self._outbox.put(frame(msgspec.msgpack.encode((policy, os.getpid()))))

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while data := memoryview(self._outbox.get()):
                while data:
                    data = data[stream.write(data) :]

    def _read(self, stream: IO[bytes], take: Callable[[bytes], None]) -> None:
        with stream:
            while not self._stopped:
                chunk = stream.read(1 << 16)
                self._inbox.put((take, chunk))
                if not chunk:
                    break

    def send(self, data: bytes) -> None:
        self._bytes_at_first = self._bytes_at_first or self._peak_bytes()  # the interpreter's own
        self._outbox.put(data)

    def wait(self, seconds: float) -> None:
        with suppress(queue.Empty):
            for _ in range(self._inbox.maxsize):
                take, chunk = self._inbox.get(timeout=seconds)
                take(chunk)
                if not chunk:
                    self._open_streams -= 1
                seconds = 0
        self.ended = not self._open_streams

    def cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            self._cpu = sum(self._usage.cpu_times()[:2])
        return self._cpu

    def resident_bytes(self) -> int:
        with suppress(psutil.Error):
            return self._usage.memory_info().rss
        return 0

    def has_exceeded(self, memory_mb: int) -> bool:
        return self._peak_bytes() - self._bytes_at_first > memory_mb << 20

    def _peak_bytes(self) -> int:
        """Unlike the present size, it does not depend on when we look. macOS does not keep it."""
        with suppress(psutil.Error, FileNotFoundError, ProcessLookupError):
            if sys.platform == "win32":
                return int(self._usage.memory_info().peak_wset)
            if sys.platform == "linux":
                with open(f"/proc/{self.pid}/status", "rb") as status:
                    return sum(int(line.split()[1]) << 10 for line in status if line.startswith(b"VmHWM"))
        return self.resident_bytes()

    def show_stack(self) -> None:
        """Nothing to ask: a thread in the child keeps writing the stack."""

    def stop(self) -> int:
        if self.ended:
            with suppress(subprocess.TimeoutExpired):
                self._popen.wait(1)
        status = self._popen.poll() or 0
        if sys.platform == "win32" and status in _KILLED_ON_WINDOWS:
            status = -signal.SIGTERM
        with suppress(psutil.Error):
            for descendant in self._usage.children(recursive=True):
                descendant.kill()
        self._popen.kill()
        self._popen.wait()
        self._stopped = True
        self._outbox.put(b"")
        with suppress(queue.Empty):
            while True:
                self._inbox.get_nowait()  # frees a reader that is held back
        return status
