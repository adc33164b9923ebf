"""The processor's cores. A worker and its children take turns, so they are fastest on one and the same."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


def usable() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else list(range(os.cpu_count() or 1))


@contextmanager
def keeping_to(core: int | None) -> Iterator[None]:
    """For the calling thread, and the children that it asks for meanwhile."""
    before = usable()
    _allow(0, before if core is None else [core])
    try:
        yield
    finally:
        _allow(0, before)


def bring_along(pid: int) -> None:
    _allow(pid, usable())


def _allow(pid: int, cores: list[int]) -> None:
    if sys.platform == "linux":
        with suppress(OSError):  # it would only be slower
            os.sched_setaffinity(pid, cores)
