"""Reads and verifies an answer. A class gives few distinct ones to any call, so each is gone through once."""

from collections.abc import Hashable
from typing import Any

from msgspec.msgpack import encode

from grader.api.program import Call, Read, Verify

_MOST_BYTES = 1 << 20  # of encoded answers; what is read from them takes up to 30 times as much
_BYTES_OF_AN_ENTRY = 10


class Readings:
    def __init__(self) -> None:
        self._known: dict[Hashable, tuple[Any, bool]] = {}
        self._bytes = 0

    def of(self, call: Call, value: Any, read: Read, verify: Verify) -> tuple[Any, bool]:
        """What the answer claims, and whether that is right."""
        encoded = encode(value)  # unlike `==`, this tells True from 1 and 1.0
        key = call, encoded, read, verify
        if known := self._known.get(key):
            return known
        claim = read(call, value)
        reading = self._known[key] = claim, verify(call, claim)
        self._bytes += len(encoded) + _BYTES_OF_AN_ENTRY
        if self._bytes > _MOST_BYTES:
            self._known, self._bytes = {}, 0
        return reading


READINGS = Readings()  # for all students and threads
