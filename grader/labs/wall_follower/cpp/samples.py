"""Two mazes that are never marked. They show how a program is best started, and how it prints."""

from itertools import accumulate

from grader.api.program import Case
from grader.maze.grid import OPEN, Grid


def _sample(name: str, rows: str, walk: str, route: str) -> Case:
    grid = Grid.from_rows(rows.split())
    steps = {".": 0, "L": -1, "R": 1, "U": -grid.width, "D": grid.width}
    key = {
        path: list(accumulate((steps[move] for move in moves), initial=grid.cells.index(OPEN)))
        for path, moves in (("walk", walk), ("route", route))
    }
    return Case(name, "sample", grid, len(key["walk"]), key)


# One is 17 wide and one is square, so that a program with either assumption can still be read. Each has
# dead ends, a part that the walk never reaches, and steps in all four directions.
SAMPLES = (
    _sample(
        "sample-wide",
        """############.####
           #.#.....#.......#
           #.#####.#####.###
           #.........#.....#
           #####.#.#.#.###.#
           #.....#.#.....#.#
           #.###############""",
        "DLLL..RRRRDDLL.DDLLUU.LLUU.LLLL..RRRRDDLLLLLLUU..DD.RRRRDDLLLL.D",
        "DRDDLLDDLLUULLLLDDLLLLD",
    ),
    _sample(
        "sample-square",
        """#####.###
           #.#.....#
           #.#.###.#
           #.....#.#
           ###.#####
           #.#.#...#
           #.#.#.#.#
           #.....#.#
           #######.#""",
        "DLL.DDLLUU..DD.RRDDDDLLUU..DD.RRRR.UURRDDD",
        "DLLDDDDDDRRUURRDDD",
    ),
)
