"""Habits of a program that is run by hand, made harmless and the same on every run."""

import os
import random
import sys
import time
from itertools import count
from typing import Any

_CLOCK_STARTS = 1_700_000_000 * 10**9  # in nanoseconds
_CLOCK_STEP = 10**6  # at every look, so that a loop that watches the clock ends


class Chance:
    """Every source of random numbers follows one seed, even those that ask the system for theirs."""

    def __init__(self) -> None:
        self._seed_shared, self._seed_own = random.seed, random.Random.seed
        self._system = random.Random()
        self._seed: int | None = 0  # until it is first needed
        self._clock = count(_CLOCK_STARTS, _CLOCK_STEP)

    def install(self) -> None:
        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            self._seed_own(generator, self._bytes(16) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = lambda a=None, version=2: None if a is None else self._seed_shared(a, version)
        os.urandom = random._urandom = self._bytes  # type: ignore[attr-defined]
        time.time_ns = lambda: next(self._clock)
        time.time = lambda: next(self._clock) / 1e9

    def reseed(self, seed: int) -> None:
        self._seed = seed
        self._seed_shared(seed)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(seed % 2**32)

    def _bytes(self, size: int) -> bytes:
        if self._seed is not None:
            self._seed_own(self._system, ~self._seed % 2**64)
            self._seed = None
        return self._system.randbytes(size)


def tame(longest_pause: float) -> None:
    """A short sleep returns at once. A longer one is real, and is stopped as waiting."""
    sleep = time.sleep
    time.sleep = lambda seconds: sleep(seconds) if seconds > longest_pause else None  # type: ignore[operator]
    os._exit = sys.exit  # type: ignore[assignment]
