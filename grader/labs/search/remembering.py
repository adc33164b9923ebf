"""A class gives few distinct answers to any one maze, so each is read only once."""

from collections.abc import Callable
from typing import Any

from msgspec.msgpack import encode

from grader.api.program import Call

_MOST_BYTES = 1 << 20  # of answers as they are encoded; what is read from them takes up to 30 times as much
_BYTES_OF_AN_ENTRY = 10


class Remembered:
    """For a function of the call and the value alone. Students share its results, so none may be changed."""

    def __init__(self, function: Callable[[Call, Any], Any]) -> None:
        self._function = function
        self._results: dict[tuple[Call, bytes], Any] = {}
        self._bytes = 0

    def __call__(self, call: Call, value: Any) -> Any:
        key = call, encode(value)  # unlike `==`, this tells True from 1 and 1.0
        try:
            return self._results[key]
        except KeyError:
            result = self._function(call, value)
        self._bytes += len(key[1]) + _BYTES_OF_AN_ENTRY
        if self._bytes > _MOST_BYTES:
            self._results, self._bytes = {}, 0
        else:
            self._results[key] = result
        return result
