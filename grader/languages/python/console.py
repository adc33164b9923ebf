"""The student's standard streams: an Enter key, and output that is counted, with only its start kept."""

import io
import sys
from typing import Any

from grader.languages.python.troubles import EndlessOutput

KEPT_BYTES = 4000


class Keyboard(io.TextIOWrapper):
    presses = 0  # of Enter, before the input ends

    def readline(self, _: int = -1) -> str:  # type: ignore[override]
        self.presses -= 1
        return "\n" * (self.presses >= 0)


class Console(io.RawIOBase):
    def __init__(self) -> None:
        self.limit = 0
        self.keyboard = Keyboard(io.BytesIO(), "utf-8")
        self._count = 0
        self._kept = b""
        self._stream = io.TextIOWrapper(io.BufferedWriter(self), "utf-8", "replace", newline="\n")

    def install(self) -> None:
        sys.stdout = sys.stderr = self._stream
        sys.stdin = self.keyboard

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open, for students who wrap `sys.stdout.buffer` anew."""

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        self._count += len(data)
        self._kept += bytes(data[: KEPT_BYTES - len(self._kept)])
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
        kept, self._kept, self._count, self.limit = self._kept, b"", 0, limit
        return kept.decode(errors="replace")
