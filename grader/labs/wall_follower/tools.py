"""Solving and generating this lab's mazes from the command line."""

from collections.abc import Iterator

from grader.core.catalogue import Catalogue
from grader.core.errors import InputError
from grader.core.model import Cell
from grader.maze.dice import Dice
from grader.maze.files import parse_walled
from grader.maze.generators import ALGORITHMS, tree_maze
from grader.maze.grid import WALL, Grid
from grader.maze.layout import MazeFile
from grader.maze.tools import Solution, Tools


class WallFollowerTools(Tools):
    searches = ("right-hand",)
    algorithms = tuple(ALGORITHMS)
    has_walk = True
    default_side = 17
    smallest_side = 3

    def recognise(self, file: MazeFile) -> int:
        return 4 * file.count(WALL)  # outweighs digits that stand for open cells

    def parse(self, file: MazeFile) -> Grid:
        return parse_walled(file)

    def solve(self, grid: Grid, search: str) -> Solution:
        from grader.labs.wall_follower import cases
        from grader.reference.wall_follower.maze import remove_backtracking

        try:
            walk = cases.solve(grid)
        except InputError:
            return Solution()
        route = remove_backtracking(walk)
        return Solution(*([divmod(position, grid.width) for position in path] for path in (route, walk)))

    def console_lines(self, grid: Grid, solution: Solution, words: Catalogue) -> Iterator[str]:
        if not solution.walk:
            yield from map(" ".join, grid.rows())
            yield words.say("walk-finds-no-exit")
            return
        for cell in solution.route or solution.walk:
            yield f"Current position: {self.route_line(cell)}"
        yield f"total steps:{len(solution.walk)}"
        if solution.route:
            yield f"directory steps:{len(solution.route)}"
        yield "Maze solved"

    def route_line(self, cell: Cell) -> str:
        return f"({cell[0]},{cell[1]})"

    def generate(self, algorithm: str, width: int, height: int, dice: Dice, dead: bool) -> Grid:
        grid = tree_maze(algorithm, width, height, dice)
        if not dead:
            return grid
        # A tree has only the one route.
        route = self.solve(grid, self.searches[0]).route
        row, column = route[len(route) // 2]
        cut = row * width + column
        return Grid(width, height, grid.cells[:cut] + WALL + grid.cells[cut + 1 :])
