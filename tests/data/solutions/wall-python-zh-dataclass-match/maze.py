"""沿墙走迷宫（面向对象版）

注意：用了 match 语句，需要 Python 3.10 以上。
"""
import logging
import sys
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import takewhile

log = logging.getLogger("迷宫")


class Heading(IntEnum):
    DOWN = 0
    LEFT = 1
    UP = 2
    RIGHT = 3


DOWN, LEFT, UP, RIGHT = Heading


def turn_right(heading: int) -> Heading:
    """右转。"""
    return Heading((heading + 1) % len(Heading))


def turn_left(heading: int) -> Heading:
    """右转三次等于左转。"""
    return turn_right(turn_right(turn_right(heading)))


def wheres_ahead(pos: int, heading: int, width: int) -> int:
    """前方的位置，不管是不是墙。"""
    match heading:
        case Heading.DOWN:
            return pos + width
        case Heading.LEFT:
            return pos - 1
        case Heading.UP:
            return pos - width
        case Heading.RIGHT:
            return pos + 1
    raise ValueError(f"没有这个朝向：{heading}")


def move_forward(pos: int, heading: int, width: int) -> int:
    """前进一步。"""
    return wheres_ahead(pos, heading, width)


@dataclass(frozen=True)
class Maze:
    cells: str
    width: int
    height: int

    def can_go(self, pos: int, heading: int) -> bool:
        column = pos % self.width
        if (column, heading) in ((0, LEFT), (self.width - 1, RIGHT)):
            return False
        target = wheres_ahead(pos, heading, self.width)
        return 0 <= target < len(self.cells) and self.cells[target] != "#"


@dataclass(frozen=True)
class Walker:
    pos: int
    heading: int = DOWN

    def step(self, maze: Maze) -> "Walker":
        """返回下一时刻的行走者。"""
        right = turn_right(self.heading)
        match maze.can_go(self.pos, right), maze.can_go(self.pos, self.heading):
            case True, _:
                return Walker(move_forward(self.pos, right, maze.width), right)
            case _, True:
                return Walker(move_forward(self.pos, self.heading, maze.width), self.heading)
            case _:
                return replace(self, heading=turn_left(self.heading))


def load_maze(filename) -> tuple[str, int, int]:
    """读文件，返回 (格子, 宽, 高)。"""
    with open(filename, encoding="utf-8-sig", errors="replace") as file:
        first, rest = file.read().split(maxsplit=1)
    second = "".join(takewhile("0123456789".__contains__, rest))
    width, height = int(first), int(second)
    cells = rest[len(second):].translate(str.maketrans("", "", " \t\r\n"))
    log.info("已读入 %s（%d×%d）", filename, width, height)
    return cells[: width * height], width, height


def walk_maze(cells, width: int, height: int) -> list[int]:
    """右手扶墙一直走到最后一行。"""
    maze = Maze("".join(cells), width, height)
    walker = Walker(len(maze.cells) - len(maze.cells.lstrip("#")))
    walk = [walker.pos]
    while walker.pos // width != height - 1:
        walker = walker.step(maze)
        walk.append(walker.pos)
    log.info("到达出口 %d", walker.pos)
    return walk


def remove_backtracking(walk: list[int]) -> list[int]:
    """字典是有序的，popitem 删最后一个，正好当栈用。"""
    route: dict[int, None] = {}
    for pos in walk:
        while pos in route:
            route.popitem()
        route[pos] = None
    return list(route)


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="[%(name)s] %(message)s")
    try:
        cells, width, height = load_maze(sys.argv[1] if sys.argv[1:] else "maze1.txt")
    except OSError as error:
        print("打不开迷宫文件：", error)
        return
    walk = walk_maze(cells, width, height)
    route = remove_backtracking(walk)
    for pos in route:
        print("Current position: ({},{})".format(*divmod(pos, width)))
    print(f"total steps:{len(walk)}")
    print(f"directory steps:{len(route)}")
    print("Maze solved")


if __name__ == "__main__":
    main()
