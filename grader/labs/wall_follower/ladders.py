"""Mazes of growing size, on which run time is measured.

Each ladder grows one way only. Work at each step that follows the height or the width is then plainly
quadratic on one of them; on squares it would lie halfway to that.
"""

from collections.abc import Iterator

from grader.maze.dice import Dice
from grader.maze.grid import OPEN, WALL, Grid

# Widths and heights. The third tall one has too many cells for the starter, but a walk of under 400 steps.
_SIZES: dict[str, dict[str, tuple[tuple[int, int], ...]]] = {
    "tall": {
        "ladder": ((6, 4), (9, 8), (18, 17), (36, 71), (36, 557)),
        "reserve": ((36, 1415), (36, 3893)),
    },
    "wide": {"ladder": ((120, 5), (1000, 5)), "reserve": ((4000, 5), (12000, 5))},
}


def rungs(dice: Dice) -> Iterator[tuple[str, str, Grid]]:
    """The id, group and maze of each."""
    for shape, groups in _SIZES.items():
        in_order = ((group, size) for group, sizes in groups.items() for size in sizes)
        for number, (group, size) in enumerate(in_order, 1):
            yield f"ladder-{shape}-{number}", group, _rung(*size, dice)


def _rung(width: int, height: int, dice: Dice) -> Grid:
    """The route, the deepest dead end and the number of dead ends all grow in step with the cells."""
    rows = [[WALL] * width for _ in range(height)]
    middle = max(2, width // 4)
    _carve_snake(rows, middle - 1, 1, dice)
    way_out = _carve_snake(rows, middle + 1, width - 2, dice)
    # The dead end is met last, so that the route is at its longest while the walker backs out of it.
    rows[0][middle + 1] = rows[range(1, height - 1, 3)[-1]][middle] = rows[-1][way_out] = OPEN
    return Grid.from_rows(list(map("".join, rows)))


def _carve_snake(rows: list[list[str]], start: int, turn: int, dice: Dice) -> int:
    """A corridor that winds down between two columns, with stubs along it. Gives the column where it ends."""
    left, right = sorted((start, turn))
    last_row = len(rows) - 2
    stubs = range(left + 2, right - 2, 3)
    for row in range(1, last_row + 1, 3):
        rows[row][left : right + 1] = OPEN * (right + 1 - left)
        for below in range(row + 1, min(row + 2, last_row) + 1):
            rows[below][turn] = OPEN
        if row < last_row:
            for column, shift in zip(stubs, dice.rolls(len(stubs), 2).tolist(), strict=True):
                rows[row + 1][column + shift] = OPEN
        start, turn = turn, start
    return start
