"""Mazes of growing size, on which run time is measured. Each leads from corner to corner."""

from collections.abc import Iterator

from grader.labs.search import shapes
from grader.maze.dice import Dice
from grader.maze.grid import Grid

_SHARES = (0.1, 0.26, 0.51, 1)  # of the longest side


def rungs(dice: Dice, largest: tuple[int, int], moves: int) -> Iterator[tuple[str, str, Grid]]:
    """Each with its name and group. None may have more rows or columns than `largest`."""
    for number, share in enumerate(_SHARES, 1):
        rows, columns = (max(2, round(side * share)) for side in largest)
        yield f"ladder-{number}", "ladder", shapes.serpentine(rows, columns)
