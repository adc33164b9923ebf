"""Mazes without loops, walled all round but for an entrance at the top and an exit at the bottom."""

from collections.abc import Callable

import numpy as np

from grader.maze.dice import Dice
from grader.maze.grid import OPEN, WALL, Grid

# A carver returns the cells row by row, 1 where open. It leaves the border shut.
Carver = Callable[[int, int, Dice], bytearray]


def _rooms(width: int, height: int) -> list[int]:
    """The cells of the odd lattice."""
    rows, columns = np.arange(1, height - 1, 2), np.arange(1, width - 1, 2)
    return list((rows[:, None] * width + columns).ravel().tolist())


def _grow(width: int, height: int, dice: Dice, newest_first: bool) -> bytearray:
    rooms = _rooms(width, height)
    cells, unvisited = bytearray(width * height), set(rooms)
    rolls = iter(dice.rolls(3 * len(rooms)).tolist())
    active = [rooms[dice.roll(len(rooms))]]
    unvisited.remove(active[0])
    cells[active[0]] = 1
    while active:
        index = -1 if newest_first else next(rolls) % len(active)
        room = active[index]
        steps = [step for step in (1, -1, width, -width) if room + 2 * step in unvisited]
        if not steps:
            active[index] = active[-1]
            active.pop()
            continue
        step = steps[next(rolls) % len(steps)]
        cells[room + step] = cells[room + 2 * step] = 1
        unvisited.remove(room + 2 * step)
        active.append(room + 2 * step)
    return cells


def backtracker(width: int, height: int, dice: Dice) -> bytearray:
    """Long winding corridors."""
    return _grow(width, height, dice, newest_first=True)


def prim(width: int, height: int, dice: Dice) -> bytearray:
    """Many short dead ends round a centre."""
    return _grow(width, height, dice, newest_first=False)


def kruskal(width: int, height: int, dice: Dice) -> bytearray:
    """An even texture."""
    cells = bytearray(width * height)
    leader = {room: room for room in _rooms(width, height)}
    doors = [(room, step) for room in leader for step in (1, width) if room + 2 * step in leader]

    def find(room: int) -> int:
        while leader[room] != room:
            leader[room] = leader[leader[room]]
            room = leader[room]
        return room

    for room in leader:
        cells[room] = 1
    for index in dice.order(len(doors)).tolist():
        room, step = doors[index]
        here, there = find(room), find(room + 2 * step)
        if here != there:
            leader[here] = there
            cells[room + step] = 1
    return cells


def binary_tree(width: int, height: int, dice: Dice) -> bytearray:
    """Each room opens up or to the right."""
    cells = np.zeros((height, width), dtype=np.uint8)
    rooms = cells[1:-1:2, 1:-1:2]
    rooms[:] = 1
    up = dice.rolls(rooms.size, 2).reshape(rooms.shape)
    up[0], up[1:, -1] = 0, 1
    rows, columns = len(up), len(up[0])
    cells[0 : 2 * rows : 2, 1 : 2 * columns : 2] = up
    cells[1 : 2 * rows : 2, 2 : 2 * columns : 2] = 1 - up[:, :-1]
    return bytearray(cells.tobytes())


def free_form(width: int, height: int, dice: Dice) -> bytearray:
    """A tree off the lattice: junctions may touch, and dead ends may be one cell deep."""
    cells = bytearray(width * height)
    rolls = iter(dice.rolls(5 * width * height).tolist())
    # A random staircase first, so that the tree is sure to reach from top to bottom.
    row, column = 1, 1 + dice.roll(width - 2)
    frontier: list[int] = []
    while row < height - 1:
        here = row * width + column
        cells[here] = 1
        frontier += (here + 1, here - 1, here + width, here - width)
        side = dice.roll(3) - 1
        if 0 < column + side < width - 1 and not cells[here + side] and not cells[here + side - width]:
            column += side
        else:
            row += 1
    while frontier:
        index = next(rolls) % len(frontier)
        here, frontier[index] = frontier[index], frontier[-1]
        frontier.pop()
        if cells[here] or not (0 < here // width < height - 1 and 0 < here % width < width - 1):
            continue
        around = (here + 1, here - 1, here + width, here - width)
        if sum(cells[cell] for cell in around) == 1:
            cells[here] = 1
            frontier += around
    return cells


ALGORITHMS: dict[str, Carver] = {
    "backtracker": backtracker,
    "prim": prim,
    "kruskal": kruskal,
    "binary-tree": binary_tree,
    "free-form": free_form,
}
AS_TEXT = bytes.maketrans(b"\0\1", (WALL + OPEN).encode())


def tree_maze(algorithm: str, width: int, height: int, dice: Dice, doors_within: int | None = None) -> Grid:
    """A maze of at least 3 × 3. Both doors lie among the first `doors_within` places, from the left."""
    cells = ALGORITHMS[algorithm](width, height, dice)
    # An even height leaves two shut rows under the lattice, so the exit may have to be dug down.
    last_open_row = cells.rindex(1) // width
    for inner_row, door_rows in ((1, [0]), (last_open_row, range(last_open_row + 1, height))):
        columns = [column for column in range(width) if cells[inner_row * width + column]][:doors_within]
        column = columns[dice.roll(len(columns))]
        for row in door_rows:
            cells[row * width + column] = 1
    return Grid(width, height, cells.translate(AS_TEXT).decode())
