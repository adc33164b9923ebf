"""Seeded chance that is the same on every platform and numpy version."""

import zlib

import numpy as np
from numpy.typing import NDArray


class Dice:
    """numpy promises a stable stream only for a bit generator's raw output, so nothing else is used."""

    def __init__(self, seed: int, purpose: str = "") -> None:
        self._bits = np.random.PCG64([abs(seed), int(seed < 0), zlib.crc32(purpose.encode())])

    def rolls(self, count: int, sides: int = 1 << 31) -> NDArray[np.int64]:
        """`count` numbers from 0 to `sides` - 1."""
        return (self._bits.random_raw(count) % np.uint64(sides)).astype(np.int64)

    def roll(self, sides: int) -> int:
        return int(self.rolls(1, sides)[0])

    def order(self, count: int) -> NDArray[np.intp]:
        """The numbers below `count`, shuffled."""
        return np.argsort(self.rolls(count), kind="stable")
