"""The wall-follower lab: keep your right hand on the wall, then take out the backtracking."""

from collections.abc import Sequence

DOWN, LEFT, UP, RIGHT = range(4)
WALL = "#"


def turn_right(heading: int) -> int:
    return (heading + 1) % 4


def turn_left(heading: int) -> int:
    return (heading - 1) % 4


def wheres_ahead(pos: int, heading: int, width: int) -> int:
    if heading == DOWN:
        return pos + width
    if heading == LEFT:
        return pos - 1
    if heading == UP:
        return pos - width
    return pos + 1


def move_forward(pos: int, heading: int, width: int) -> int:
    return wheres_ahead(pos, heading, width)


def load_maze(filename: str) -> tuple[str, int, int]:
    with open(filename, encoding="utf-8") as file:
        width, height, *rest = file.read().split()
    return "".join(rest), int(width), int(height)


def walk_maze(cells: Sequence[str], width: int, height: int) -> list[int]:
    pos = next(column for column in range(width) if cells[column] != WALL)
    heading = DOWN
    last_row = (height - 1) * width
    walk = []
    while pos < last_row:
        walk.append(pos)
        if cells[wheres_ahead(pos, turn_right(heading), width)] != WALL:
            heading = turn_right(heading)
            pos = move_forward(pos, heading, width)
        elif cells[wheres_ahead(pos, heading, width)] != WALL:
            pos = move_forward(pos, heading, width)
        else:
            heading = turn_left(heading)
    walk.append(pos)
    return walk


def remove_backtracking(walk: Sequence[int]) -> list[int]:
    route: list[int] = []
    for pos in walk:
        if route and pos == route[-1]:
            continue
        if len(route) > 1 and pos == route[-2]:
            route.pop()
        else:
            route.append(pos)
    return route
