"""The student's standard streams: an Enter key or typed text, and output that is counted."""

import io
import os
import sys
from typing import Any

from grader.languages.python.troubles import EndlessOutput
from grader.sandbox.faults import our_own_work

KEPT_BYTES = 4000


class EnterKey(io.TextIOWrapper):
    presses = 0  # of Enter, before the input ends

    def readline(self, _: int = -1) -> str:  # type: ignore[override]
        self.presses -= 1
        return "\n" if self.presses >= 0 else ""


class Streams(io.RawIOBase):
    def __init__(self) -> None:
        self.limit = 0
        self.keeps = KEPT_BYTES  # from the start of what is printed
        self.keyboard = EnterKey(io.BytesIO(), "utf-8")
        self._count = 0
        self._kept = bytearray()
        self._stream = self._new_stream()

    def _new_stream(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BufferedWriter(self), "utf-8", "replace", newline="\n")

    def install(self) -> None:
        try:
            self._stream.flush()
        except ValueError:  # the student has detached it
            self._stream = self._new_stream()
        sys.stdout = sys.stderr = self._stream
        sys.stdin = self.keyboard

    def type(self, keys: str, path: str) -> None:
        """Through a real file, since programs also read descriptor 0."""
        with our_own_work():
            with open(path, "wb") as file:
                file.write(keys.encode())
            if (descriptor := os.open(path, os.O_RDONLY)) != 0:
                os.dup2(descriptor, 0)
                os.close(descriptor)
            sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open, for students who wrap `sys.stdout.buffer` anew."""

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        self._count += len(data)
        self._kept += data[: max(self.keeps - len(self._kept), 0)]
        if self._count > self.limit:
            raise EndlessOutput
        return len(data)

    def take(self) -> str:
        """What was printed since the last time."""
        limit, self.limit = self.limit, sys.maxsize
        try:
            sys.stdout.flush()
        except Exception:
            self.install()
        self._count, self.limit = 0, limit
        if not self._kept:
            return ""
        kept, self._kept = self._kept, bytearray()
        return kept.decode(errors="replace")
