"""A rectangle of cells."""

from msgspec import Struct

WALL = "#"
OPEN = "."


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
