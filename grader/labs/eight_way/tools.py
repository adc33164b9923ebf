"""Solving and generating this lab's mazes from the command line."""

from collections.abc import Iterator

from grader.core.catalogue import Catalogue
from grader.core.model import Cell
from grader.labs.eight_way import generators
from grader.labs.eight_way.grids import as_lists, digit_lines
from grader.maze.dice import Dice
from grader.maze.files import parse_digits
from grader.maze.grid import Grid
from grader.maze.layout import MazeFile
from grader.maze.tools import Solution, Tools

_FRAME = "▲"


class EightWayTools(Tools):
    searches = ("shortest", "backtracking")
    algorithms = generators.ALGORITHMS
    rows_first = True
    default_side = 8

    def recognise(self, file: MazeFile) -> int:
        header = file.header()
        if header and header.body and not any("0" in text or "1" in text for _, text in header.body):
            return 0  # its only digits are its sizes
        return file.count("01")

    def parse(self, file: MazeFile) -> Grid:
        return parse_digits(file)

    def solve(self, grid: Grid, search: str) -> Solution:
        from grader.reference.eight_way.maze import find_path, shortest_path

        return Solution((shortest_path if search == "shortest" else find_path)(as_lists(grid)) or ())

    def console_lines(self, grid: Grid, solution: Solution, words: Catalogue) -> Iterator[str]:
        from grader.reference.eight_way.maze import render

        lists, border = as_lists(grid), _FRAME * (grid.width + 2)

        def framed(picture: str) -> list[str]:
            rows = [f"{_FRAME}{row}{_FRAME}" for row in picture.splitlines()]
            # The marks stand beside their rows: how wide the symbols are depends on the console.
            rows[0] += f" {words.say('mark-entrance')}"
            rows[-1] += f" {words.say('mark-exit')}"
            return [border, *rows, border]

        yield from digit_lines(grid)
        yield from framed(render(lists, None))
        if not solution.route:
            yield words.say("maze-is-dead")
            return
        yield words.say("route-exit-first")
        yield " ".join(map(self.route_line, reversed(solution.route)))
        yield from framed(render(lists, solution.route))

    def route_line(self, cell: Cell) -> str:
        return f"({cell[0] + 1},{cell[1] + 1})"

    def generate(self, algorithm: str, width: int, height: int, dice: Dice, dead: bool) -> Grid:
        grid = generators.live_maze(algorithm, height, width, dice)
        return generators.cut(grid, dice) if dead else grid
