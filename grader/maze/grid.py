"""A rectangle of cells, and the steps between them."""

from collections.abc import Sequence

from msgspec import Struct

from grader.core.model import Cell

WALL = "#"
OPEN = "."
COMPASS: dict[str, Cell] = {
    "N": (-1, 0),
    "NE": (-1, 1),
    "E": (0, 1),
    "SE": (1, 1),
    "S": (1, 0),
    "SW": (1, -1),
    "W": (0, -1),
    "NW": (-1, -1),
}
STEPS = {8: tuple(COMPASS.values()), 4: tuple(COMPASS.values())[::2]}


class Grid(Struct, frozen=True):
    """`cells` holds the rows one after another: '#' is a wall, any other character is open."""

    width: int
    height: int
    cells: str

    @classmethod
    def from_rows(cls, rows: list[str]) -> "Grid":
        return cls(len(rows[0]), len(rows), "".join(rows))

    def rows(self) -> list[str]:
        return [self.cells[start : start + self.width] for start in range(0, len(self.cells), self.width)]

    def is_open(self, row: int, column: int) -> bool:
        inside = 0 <= row < self.height and 0 <= column < self.width
        return inside and self.cells[row * self.width + column] != WALL


def cell_text(cell: Sequence[int]) -> str:
    return "({},{})".format(*cell)
