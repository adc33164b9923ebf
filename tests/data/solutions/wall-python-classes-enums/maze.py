"""An object model of the wall follower, with the lab's functions as a facade."""
import sys
from collections import OrderedDict
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Iterable, Iterator, NamedTuple, Sequence


class Heading(IntEnum):
    DOWN = 0
    LEFT = 1
    UP = 2
    RIGHT = 3

    def turned(self, quarters: int) -> "Heading":
        return Heading((self + quarters) % len(Heading))


DOWN, LEFT, UP, RIGHT = Heading


class MazeError(ValueError):
    """The maze does not follow the lab's format."""


class Point(NamedTuple):
    row: int
    column: int

    def towards(self, heading: Heading) -> "Point":
        match heading:
            case Heading.DOWN:
                return Point(self.row + 1, self.column)
            case Heading.LEFT:
                return Point(self.row, self.column - 1)
            case Heading.UP:
                return Point(self.row - 1, self.column)
            case Heading.RIGHT:
                return Point(self.row, self.column + 1)
        raise ValueError(f"not a heading: {heading!r}")

    def position(self, width: int) -> int:
        return self.row * width + self.column


@dataclass(frozen=True)
class Maze:
    cells: Sequence[str]
    width: int
    height: int

    def __post_init__(self) -> None:
        if len(self.cells) < self.width * self.height:
            raise MazeError("the maze has too few cells")

    @classmethod
    def parse(cls, text: str) -> "Maze":
        width, rest = text.split(maxsplit=1)
        body = rest.lstrip("0123456789")
        height = rest[: len(rest) - len(body)]
        return cls("".join(body.split()), int(width), int(height))

    def is_open(self, point: Point) -> bool:
        return (
            0 <= point.row < self.height
            and 0 <= point.column < self.width
            and self.cells[point.position(self.width)] != "#"
        )

    def door(self, row: int) -> Point:
        for column in range(self.width):
            if self.is_open(point := Point(row, column)):
                return point
        raise MazeError(f"row {row} has no opening")


class Walker:
    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self._point = maze.door(0)
        self._goal = maze.door(maze.height - 1)
        self._heading = Heading.DOWN

    @property
    def position(self) -> int:
        return self._point.position(self._maze.width)

    def _try_step(self, heading: Heading) -> bool:
        target = self._point.towards(heading)
        if not self._maze.is_open(target):
            return False
        self._point, self._heading = target, heading
        return True

    def run(self) -> list[int]:
        trail = [self.position]
        while self._point != self._goal:
            if not (self._try_step(self._heading.turned(+1)) or self._try_step(self._heading)):
                self._heading = self._heading.turned(-1)
            trail.append(self.position)
        return trail


class Route:
    """An ordered set of positions that rewinds whenever one is revisited."""

    def __init__(self, positions: Iterable[int] = ()) -> None:
        self._positions: OrderedDict[int, None] = OrderedDict()
        for position in positions:
            self.visit(position)

    def visit(self, position: int) -> None:
        while position in self._positions:
            self._positions.popitem()
        self._positions[position] = None

    def __iter__(self) -> Iterator[int]:
        return iter(self._positions)


def turn_right(heading: int) -> Heading:
    return Heading(heading).turned(+1)


def turn_left(heading: int) -> Heading:
    return Heading(heading).turned(-1)


def wheres_ahead(pos: int, heading: int, width: int) -> int:
    return Point(*divmod(pos, width)).towards(Heading(heading)).position(width)


def move_forward(pos: int, heading: int, width: int) -> int:
    return wheres_ahead(pos, heading, width)


def load_maze(filename: str) -> tuple[Sequence[str], int, int]:
    maze = Maze.parse(Path(filename).read_text(encoding="utf-8"))
    return maze.cells, maze.width, maze.height


def walk_maze(cells: Sequence[str], width: int, height: int) -> list[int]:
    return Walker(Maze(cells, width, height)).run()


def remove_backtracking(walk: Iterable[int]) -> list[int]:
    return list(Route(walk))


def main(filename: str = "maze1.txt") -> None:
    cells, width, height = load_maze(filename)
    walk = walk_maze(cells, width, height)
    route = remove_backtracking(walk)
    for position in route:
        print(f"Current position: ({position // width},{position % width})")
    print(f"total steps:{len(walk)}\ndirectory steps:{len(route)}\nMaze solved")


if __name__ == "__main__":
    main(*sys.argv[1:2])
