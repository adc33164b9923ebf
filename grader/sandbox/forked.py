"""The judge's side of a child that a fork server has forked (Linux)."""

import fcntl
import os
import select
import signal
import time
from contextlib import ExitStack, suppress

from grader.core.errors import GraderError
from grader.sandbox.fork_server import ForkServer
from grader.sandbox.process import Process, stat_fields

_SET_PIPE_SIZE = 1031  # F_SETPIPE_SZ, which a Python built for old systems lacks, as conda's does
_PIPE_BYTES = 1 << 20
_CHUNK = 1 << 16


class ForkedProcess(Process):
    def __init__(self, server: ForkServer) -> None:
        super().__init__()
        self._server = server
        self._unsent = memoryview(b"")
        with ExitStack() as ours, ExitStack() as theirs:
            their_in, self._requests = _pipe(theirs, ours)
            self._replies, their_out = _pipe(ours, theirs)
            self._noise, their_noise = _pipe(ours, theirs)
            for descriptor in (self._requests, self._replies):
                with suppress(OSError):  # a small pipe is only slower
                    fcntl.fcntl(descriptor, _SET_PIPE_SIZE, _PIPE_BYTES)
                os.set_blocking(descriptor, False)
            self.pid = server.ask(their_in, their_out, their_noise)
            self._pipes = ours.pop_all()
        self._poll = select.poll()
        self._poll.register(self._noise, select.POLLIN)

    def send(self, data: bytes) -> None:
        self._unsent = memoryview(bytes(self._unsent) + data)
        self._flush()

    def _flush(self) -> None:
        with suppress(BlockingIOError, BrokenPipeError):
            self._unsent = self._unsent[os.write(self._requests, self._unsent) :]

    def wait(self, seconds: float) -> None:
        if self._unsent:
            self._flush()
            seconds = 0.001
        if self._poll.poll(seconds * 1000):
            noise = os.read(self._noise, _CHUNK)
            self.hear(noise)
            self.ended = not noise
        with suppress(BlockingIOError):
            for _ in range(_PIPE_BYTES // _CHUNK):  # bounded, so that a flood cannot outrun the limits
                chunk = os.read(self._replies, _CHUNK)
                self.replies += chunk
                if len(chunk) < _CHUNK:
                    break

    def cpu_seconds(self) -> float:
        try:
            return time.clock_gettime((~self.pid << 3) | 2)  # as clock_getcpuclockid makes it
        except OSError:
            raise GraderError("the sandbox was killed") from None

    def resident_bytes(self) -> int:
        return int(stat_fields(str(self.pid))[21]) * os.sysconf("SC_PAGE_SIZE")

    def has_exceeded(self, memory_mb: int) -> bool:
        return False  # the kernel refuses it more, at the same allocation on every run

    def show_stack(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGABRT)
        started = self.cpu_seconds()
        for _ in range(200):
            if self.ended or self.cpu_seconds() - started > 0.05:
                break
            self.wait(0.01)

    def stop(self) -> int:
        with self._pipes:
            by_itself = self.ended and self._is_ending()
            status = self._server.ask()
        return status if by_itself else 0

    def _is_ending(self) -> bool:
        """False for a process that has only closed its pipes: our kill must not pass for another's."""
        exiting = 4  # PF_EXITING, which the kernel sets before it closes any file
        return bool(int(stat_fields(str(self.pid))[6]) & exiting)


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Each end is closed with its owner."""
    reading, writing = os.pipe()
    reader.callback(os.close, reading)
    writer.callback(os.close, writing)
    return reading, writing
