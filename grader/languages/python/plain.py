"""A student's value as plain data. Answers are compared by value, whatever holds them."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from numbers import Integral, Real
from typing import Any

import msgspec

from grader.languages.python.troubles import AnswerTooLarge, UnusableAnswer, innermost_line

_PLAIN_TYPES: dict[type, Callable[[Any], object]] = {Integral: int, Real: float, str: str, Mapping: dict}
_ROOM_FOR_OUTPUT = 16000
_DEEPEST_SET = 3


class PlainEncoder:
    def __init__(self, root: str) -> None:
        self._root, self._limit = root, 0
        self._encode = msgspec.msgpack.Encoder(enc_hook=self._as_plain).encode

    def encode(self, value: object, limit: int) -> msgspec.Raw:
        """This runs a generator, which may print or fail."""
        self._limit = limit
        if isinstance(value, (list, tuple, str)) and len(value) > limit:
            raise AnswerTooLarge
        try:
            encoded = self._encode(value)
        except (OverflowError, UnicodeError, RecursionError, TypeError, msgspec.EncodeError) as error:
            if innermost_line(error, self._root):
                raise  # from the student's own generator
            raise UnusableAnswer(type(value).__name__) from None
        if len(encoded) > limit - _ROOM_FOR_OUTPUT:
            raise AnswerTooLarge
        return msgspec.Raw(encoded)

    def encode_if_usable(self, value: object, limit: int) -> msgspec.Raw | None:
        try:
            return self.encode(value, limit)
        except UnusableAnswer:
            return None

    def _as_plain(self, value: Any) -> object:
        if hasattr(value, "tolist"):
            return value.tolist()
        for kind, plain in _PLAIN_TYPES.items():
            if isinstance(value, kind):
                return plain(value)
        if not isinstance(value, Iterable):
            raise UnusableAnswer(type(value).__name__)
        items = list(islice(value, self._limit // 4))
        if len(items) == self._limit // 4:
            raise AnswerTooLarge
        return items


def with_sets_sorted(value: object, depth: int = 0) -> object:
    if isinstance(value, (set, frozenset)):
        with suppress(TypeError):  # they have no order
            return sorted(value)
    elif isinstance(value, (list, tuple)) and depth < _DEEPEST_SET:
        return [with_sets_sorted(item, depth + 1) for item in value]
    elif isinstance(value, dict) and depth < _DEEPEST_SET:
        return {key: with_sets_sorted(item, depth + 1) for key, item in value.items()}
    return value
