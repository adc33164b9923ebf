"""Mazes of growing size, on which run time is measured. They are built for the right hand."""

from collections.abc import Iterator

from grader.labs.wall_follower import shapes
from grader.maze.dice import Dice
from grader.maze.grid import Grid

# Each walk is about four times the last. The third has too many cells for the starter but under 400 steps.
_RUNG_SIZES = ((6, 4), (9, 8), (18, 17), (36, 35), (72, 71), (144, 143))
_RESERVE_SIZE = (288, 287)


def rungs(dice: Dice) -> Iterator[tuple[str, str, Grid]]:
    """Each with its name and group."""
    for number, size in enumerate(_RUNG_SIZES, 1):
        yield f"ladder-{number}", "ladder", shapes.rung(*size)
    yield "reserve", "reserve", shapes.rung(*_RESERVE_SIZE)
