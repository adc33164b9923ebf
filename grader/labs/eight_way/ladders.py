"""Mazes of growing size, on which run time is measured. The lab promises none larger than 49 × 49."""

from collections.abc import Iterator
from itertools import product

from grader.maze.dice import Dice
from grader.maze.grid import OPEN, WALL, Grid

_CORRIDOR_SIDES = (5, 13, 25, 49)
_HALL_SIDES, _RESERVE_HALL_SIDE = (5, 13, 25), 49
_CELLS_PER_PILLAR = 25


def rungs(dice: Dice) -> Iterator[tuple[str, str, Grid]]:
    """The id, group and maze of each."""
    for number, side in enumerate(_CORRIDOR_SIDES, 1):
        yield f"ladder-corridor-{number}", "ladder", corridor(side, dice)
    for number, side in enumerate(_HALL_SIDES, 1):
        yield f"ladder-hall-{number}", "ladder", hall(side, dice)
    yield f"ladder-hall-{len(_HALL_SIDES) + 1}", "reserve", hall(_RESERVE_HALL_SIDE, dice)


def corridor(side: int, dice: Dice) -> Grid:
    """It runs down and up, so that the route grows as fast as the maze."""
    gaps = set()
    for column in range(1, side, 2):
        from_end = dice.roll(1 + side // 12)
        gaps.add((side - 1 - from_end if column % 4 == 1 else from_end, column))
    return _square(side, set(product(range(side), range(1, side, 2))) - gaps)


def hall(side: int, dice: Dice) -> Grid:
    """Nearly all is open, and the exit lies behind a screen, so that even a guided search sees it all."""
    gap = dice.roll(1 + side // 6)
    screen = {(row, side - 2) for row in range(side) if row != gap}
    # No two pillars touch, so they close no way, even to a search in four directions.
    places = list(product(range(1, side - 1, 2), range(1, side - 3, 2)))
    pillars = {places[index] for index in dice.order(len(places))[: side * side // _CELLS_PER_PILLAR]}
    return _square(side, screen | pillars)


def _square(side: int, walls: set[tuple[int, int]]) -> Grid:
    return Grid(
        side, side, "".join(WALL if cell in walls else OPEN for cell in product(range(side), repeat=2))
    )
