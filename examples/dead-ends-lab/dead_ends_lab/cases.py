"""The mazes and their answers. A student's kit leaves this file out."""

from collections.abc import Iterator

from grader.api.program import Case
from grader.maze.dice import Dice
from grader.maze.generators import tree_maze
from grader.maze.grid import Grid


def make_case(name: str, group: str, grid: Grid) -> Case:
    def ways_out(row: int, column: int) -> int:
        return sum(grid.is_open(row + step, column) + grid.is_open(row, column + step) for step in (-1, 1))

    inner = [(row, column) for row in range(1, grid.height - 1) for column in range(1, grid.width - 1)]
    count = sum(grid.is_open(*cell) and ways_out(*cell) == 1 for cell in inner)
    return Case(name, group, grid, size=len(grid.cells), key={"count": count})


def fixed_cases() -> Iterator[Case]:
    yield make_case("tiny-1", "tiny", Grid.from_rows(["#.##", "#..#", "#.##"]))


def seeded_cases(seed: int) -> Iterator[Case]:
    dice = Dice(seed, "dead-ends")
    for side in range(5, 20, 2):
        yield make_case(f"random-{side}", "random", tree_maze("prim", side + 4, side, dice))
