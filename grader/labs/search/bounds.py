"""Which mazes a lab has."""

from typing import Literal

from msgspec import Struct


class Bounds(Struct, frozen=True):
    moves: int = 8
    smallest: tuple[int, int] = (1, 1)  # rows and columns, with any frame
    largest: tuple[int, int] = (49, 49)
    frame: bool = False
    start: Literal["corner", "anywhere"] = "corner"
    goal: Literal["corner", "anywhere", "anywhere-or-border", "border"] = "corner"
    ends_differ: bool = False  # a cell cannot hold two markers
    walls_on_ends: bool = False
    # Whether speed is marked. If not, no maze has more paths than a search that tries them all can bear.
    is_timed: bool = True
    orders: tuple[str, ...] = ()  # the demands for an exact order, such as "depth-first NWSE" or "left-hand"
    base: int = 0  # what reports call the first row and column

    @property
    def margin(self) -> int:
        """Rows or columns that the frame takes."""
        return 2 if self.frame else 0

    def capped(self, size: tuple[int, int]) -> tuple[int, int]:
        """No larger than the inside of a maze may be."""
        return min(size[0], self.largest[0] - self.margin), min(size[1], self.largest[1] - self.margin)

    def fitted(self, size: tuple[int, int]) -> tuple[int, int]:
        """The nearest size that the inside of a maze may have."""
        rows, columns = (
            max(1, least - self.margin, min(side, most - self.margin))
            for side, least, most in zip(size, self.smallest, self.largest, strict=True)
        )
        return rows, columns
