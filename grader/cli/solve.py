"""`grade solve MAZE`: the reference on a maze file."""

import argparse
import sys
from pathlib import Path

from grader.core.catalogue import LANGUAGES, Catalogue, locale_language
from grader.core.errors import InputError
from grader.core.model import Picture
from grader.core.storage import write_whole
from grader.grading.plugins import Plugins
from grader.maze.errors import maze_errors_in
from grader.maze.grid import Grid
from grader.maze.layout import MazeFile
from grader.maze.svg import svg
from grader.maze.tools import Solution, Tools, choose, needing_reference, tools_by_lab
from grader.reports.drawing import draw_expected


def run(arguments: list[str], plugins: Plugins) -> int:
    offered = tools_by_lab(plugins.labs.values())
    options = _parser(offered).parse_args(arguments)
    named = [path.resolve() for path in (options.maze, options.route, options.svg) if path]
    if len(set(named)) < len(named):
        raise InputError(f"{options.maze}: the maze, --route and --svg must be different files")
    with maze_errors_in(options.lang):
        file = MazeFile.read(options.maze)
        lab = options.lab or _recognise(file, offered)
        tools = offered[lab]
        grid = tools.parse(file)
    if options.walk and not tools.has_walk:
        raise InputError(f"--walk: {options.maze} is a maze of the lab {lab}, which has no walk")
    with needing_reference():
        solution = tools.solve(grid, choose("--search", options.search, tools.searches, lab))
    size = (grid.height, grid.width)
    picture = Picture(tuple(grid.rows()), (0, 0), size, tuple(solution.walk), tuple(solution.route))
    if options.route:
        write_whole(options.route, tools.route_file(solution))
    if options.svg:
        write_whole(options.svg, svg(picture).encode())
    words = plugins.catalogue(options.lang).preferring(plugins.labs[lab].folder, Path(__file__).parent)
    if options.plain or options.walk:
        shown = Solution(walk=solution.walk) if options.walk else solution
        sys.stdout.writelines(f"{line}\n" for line in tools.console_lines(grid, shown, words))
    else:
        _draw(picture, words)
        print(_summary(lab, tools, grid, solution, words))
    return 0


def _recognise(file: MazeFile, offered: dict[str, Tools]) -> str:
    signs = {lab: tools.recognise(file) for lab, tools in offered.items()}
    if not any(signs.values()):
        raise file.error(0, "no-known-walls")
    return max(signs, key=signs.__getitem__)


def _draw(picture: Picture, words: Catalogue) -> None:
    from rich.text import Text

    from grader.reports.terminal import console

    screen, (rows, columns) = console(), picture.size
    if screen.is_terminal and len(str(rows)) + 1 + 2 * columns > screen.width:
        print(words.say("too-wide-to-draw"))
        return
    ruler, *lines = draw_expected(picture)
    drawing = "\n".join(
        f"{line} ".replace("# ", "##" if screen.options.ascii_only else "██") for line in lines
    )
    if not screen.is_terminal:  # styling a million cells would take most of the time
        print(ruler, drawing, sep="\n")
        return
    text = Text(f"{ruler}\n{drawing}")
    text.highlight_regex(r"\d+", "dim")
    text.highlight_regex(r"[<>^vo/\\]", "bold cyan")
    screen.print(text, soft_wrap=True)


def _summary(lab: str, tools: Tools, grid: Grid, solution: Solution, words: Catalogue) -> str:
    if solution.route:
        outcome = "route-and-walk-found" if solution.walk else "route-found"
    else:
        outcome = "walk-finds-no-exit" if tools.has_walk else "no-route-found"
    size = words.say("maze-size", lab=lab, rows=grid.height, columns=grid.width)
    return f"{size}\n{words.say(outcome, route=len(solution.route), walk=len(solution.walk))}"


def _parser(offered: dict[str, Tools]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="grade solve", description="Solve a maze file with the reference.")
    searches = "; ".join(f"{lab}: {', '.join(tools.searches)}" for lab, tools in offered.items())
    add = parser.add_argument
    add("maze", type=Path, metavar="MAZE", help="a maze file of any lab")
    add("--lab", choices=offered, help="default: recognised from the file")
    add("--search", metavar="NAME", help=f"default: the lab's first ({searches})")
    add("--plain", action="store_true", help="print the lab's console output instead of the drawing")
    add("--walk", action="store_true", help="print it for the whole walk, dead ends too")
    add("--route", type=Path, metavar="FILE", help="write the route to a text file")
    add("--svg", type=Path, metavar="FILE", help="save the drawing")
    add("--lang", choices=LANGUAGES, default=locale_language(), help="default: the locale's")
    return parser
