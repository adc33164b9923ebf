"""Puts back what a call changed in the student's globals, which is far cheaper than loading them anew."""

from collections import deque
from collections.abc import Collection, Iterable
from copy import copy
from types import ModuleType
from typing import Any

from grader.languages.python.weighing import kept_by

_CONTAINERS = (list, bytearray, deque, set, dict)


class Snapshot:
    def __init__(self, modules: Collection[ModuleType], instances: Iterable[object]) -> None:
        things = [*modules, *(thing for _, thing in kept_by(modules, instances))]
        self._caches = [thing for thing in things if hasattr(type(thing), "cache_clear")]
        self._arrays = [(thing, thing.copy()) for thing in things if _is_array(thing)]
        self._classes = [(thing, dict(vars(thing))) for thing in things if isinstance(thing, type)]
        plain = [thing for thing in things if not callable(thing)]
        parts: list[Any] = [*plain, *(vars(thing) for thing in plain if hasattr(thing, "__dict__"))]
        self._containers = [(part, copy(part)) for part in parts if _is_container(part)]

    def restore(self) -> None:
        for container, saved in self._containers:
            if _differs(container, saved):
                container.clear()
                (container.update if isinstance(saved, (dict, set)) else container.extend)(saved)
        for owner, members in self._classes:
            for name, value in members.items() if _differs(vars(owner), members) else ():
                if vars(owner).get(name) is not value:
                    setattr(owner, name, value)
        for array, saved in self._arrays:
            array[...] = saved
        for cache in self._caches:
            cache.cache_clear()


def _is_container(thing: object) -> bool:
    """A class's own dict may only be changed through the class."""
    return isinstance(thing, _CONTAINERS) and not (isinstance(thing, dict) and "__module__" in thing)


def _is_array(thing: Any) -> bool:
    return type(thing).__name__ == "ndarray" and thing.flags.writeable


def _differs(now: object, saved: object) -> bool:
    try:
        return now != saved
    except Exception:  # as when an array is compared
        return True
