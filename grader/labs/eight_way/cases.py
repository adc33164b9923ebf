"""The lab's mazes: those of any search, and sizes to generate. One that is to be drawn also has a `route`."""

from collections.abc import Iterator

from grader.api.program import Case
from grader.core.errors import InputError
from grader.labs.search import cases, shapes, solver
from grader.labs.search.bounds import Bounds
from grader.labs.search.routes import Maze, maze_of
from grader.maze.dice import Dice
from grader.maze.grid import COMPASS, STEPS, Grid

_DRAWN_TINY = (".", ".#..", ".#....", ".##.")
_DRAWN_SEEDED = ("random-2", "random-3", "random-10", "dead-2", "medium-5")
# Rows, columns and how many times. Walls left to chance soon block a thin maze.
_GENERATED = (
    *((1, 1, 2), (2, 2, 3), (2, 3, 3), (3, 2, 3), (1, 7, 5), (7, 1, 5), (4, 4, 10), (2, 9, 5), (9, 2, 5)),
    *((5, 8, 4), (8, 8, 6), (17, 10, 2)),
)


def _drawn(case: Case) -> Case:
    order = [point for point, step in COMPASS.items() if step in STEPS[case.key["moves"]]]
    case.key["route"] = solver.depth_first(maze_of(case), order)[1]
    return case


def case_for(name: str, grid: Grid, bounds: Bounds) -> Case:
    """An instructor's maze. A dead one is a case for dead_maze."""
    if max(grid.width, grid.height) > bounds.largest[0]:
        size = f"{grid.height} rows of {grid.width}"
        raise InputError(f"has {size}, but the lab promises students at most {bounds.largest[0]} of either")
    return _drawn(cases.make_case(name, name, Maze.cornered(grid, bounds.moves), bounds))


def fixed_cases(bounds: Bounds) -> Iterator[Case]:
    for case in cases.fixed_cases(bounds):
        yield _drawn(case) if case.grid.cells in _DRAWN_TINY else case


def seeded_cases(seed: int, bounds: Bounds) -> Iterator[Case]:
    for case in cases.seeded_cases(seed, bounds):
        yield _drawn(case) if case.id in _DRAWN_SEEDED else case
    dice = Dice(seed, "generate")
    sizes = {bounds.fitted(size[:2]): size[2] for size in ((*bounds.largest, 1), *_GENERATED)}
    for (rows, columns), times in sorted(sizes.items(), key=lambda item: item[0][0] * item[0][1]):
        key = {"seeds": dice.rolls(times).tolist(), "moves": bounds.moves}
        yield Case(f"generate-{rows}x{columns}", "generate", shapes.hall(rows, columns), rows * columns, key)
