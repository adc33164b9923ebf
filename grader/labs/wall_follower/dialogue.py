"""How a walk and a route are had from a program that prints them."""

from functools import cache
from itertools import accumulate

from grader.api.dialogue import FileScript, MazeText
from grader.api.program import Case
from grader.maze.grid import OPEN, Grid

# The rows, then the moves of the right-hand walk and of its route; a dot is a turn on the spot.
# One is 17 wide and one is square, so that a program with either assumption can still be read. Each has
# dead ends, a part that the walk never reaches, and steps in all four directions.
_SAMPLES = {
    "sample-wide": (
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
    "sample-square": (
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
}


def _sample(name: str, hand: str) -> Case:
    """The left hand walks the maze's mirror image as the right hand walks the maze."""
    rows, walk, route = _SAMPLES[name]
    rightwards = -1 if hand == "left" else 1
    grid = Grid.from_rows([row[::rightwards] for row in rows.split()])
    steps = {".": 0, "L": -rightwards, "R": rightwards, "U": -grid.width, "D": grid.width}
    key = {
        path: list(accumulate((steps[move] for move in moves), initial=grid.cells.index(OPEN)))
        for path, moves in (("walk", walk), ("route", route))
    }
    return Case(name, "sample", grid, len(key["walk"]), key)


@cache
def script(hand: str = "right") -> FileScript:
    return FileScript(
        load="load_maze",
        solve="solve_maze",
        set_size="set_size",
        file="maze.txt",
        text=MazeText("{cols} {rows}"),
        samples=tuple(_sample(name, hand) for name in _SAMPLES),
        ordinary_cells=17 * 17,
    )
