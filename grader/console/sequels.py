"""Two mazes in one run of a menu program: what does the first leave behind for the second?"""

from os.path import commonprefix
from typing import NamedTuple

from msgspec.structs import replace

from grader.api.dialogue import MenuScript
from grader.console import drawings
from grader.console.menu import Menu
from grader.core.model import Finding
from grader.maze.grid import Grid
from grader.maze.picture import crop

_WAYS_TO_GO_ON = ("\n", "\n\n", "", "y\n", "1\n", "n\n\n")


class Leftovers(NamedTuple):
    in_search: Finding | None = None
    in_picture: Finding | None = None


class _Sequel:
    """The second maze of a run."""

    def __init__(self, menu: Menu, script: MenuScript, first: Grid, second: Grid, going_on: str) -> None:
        self._menu, self._script, self._first, self._second = menu, script, first, second
        self._before = menu.keyboard.keys_for(first) + going_on
        keys = self._before + menu.keyboard.keys_for(second) + menu.keyboard.quit
        self._run = menu.keyboard.run(keys, len(first.cells) + len(second.cells))
        whole = self._run.output
        self._text = whole[len(commonprefix([whole, menu.keyboard.solve(first).output])) :]  # noqa: RUF071
        self._alone = menu.keyboard.solve(second)
        self._routes = menu.routes(self._text, second)
        self._right = menu.routes(self._alone.output, second)[:1]

    def is_taken(self) -> bool:
        return (
            drawings.shows(self._text, self._second, self._script)
            or (bool(self._right) and self._is_solved_alike())
            or self._menu.keyboard.takes_every_digit(self._second, self._before)
        )

    def _is_solved_alike(self) -> bool:
        if not self._right:
            return not self._routes and not self._run.fault
        is_route = self._menu.puzzle(self._second).is_route
        return len(self._right[0]) in (len(route) for route in self._routes if is_route(route))

    def leftovers(self) -> Leftovers:
        if not self._is_solved_alike():
            return Leftovers(in_search=self._finding("second-maze-wrong"))
        symbols, second = self._script.symbols, self._second
        is_drawn_alone = self._right and drawings.draws(self._alone.output, second, self._right[0], symbols)
        if is_drawn_alone and not any(
            drawings.draws(self._text, second, each, symbols) for each in self._routes
        ):
            return Leftovers(in_picture=self._finding("second-picture-wrong"))
        return Leftovers()

    def _finding(self, label: str) -> Finding:
        params: dict[str, str | int] = {
            "first": self._brief(self._first),
            "second": self._brief(self._second),
        }
        given, expected = (routes[0] if routes else () for routes in (self._routes, self._right))
        return Finding(label, params, picture=crop(self._second, given, expected))

    def _brief(self, grid: Grid) -> str:
        """Its digits on one line, as in 01/11/00."""
        return "/".join(replace(self._script.text, header="", separator="").write(grid).split())


def find_leftovers(menu: Menu, script: MenuScript) -> Leftovers | None:
    """Only from mazes that are solved when they come alone. None if the program takes no second maze."""
    grids = list(dict.fromkeys(grid for pair in script.sequels for grid in pair))
    solved = set()
    for grid, run in zip(grids, menu.keyboard.solve_all(grids), strict=True):
        if run.hung:
            break
        if not run.fault and menu.is_solved(run, grid):
            solved.add(grid)
    pairs = [pair for pair in script.sequels if solved.issuperset(pair)]
    if not pairs:
        return Leftovers()
    ways = (way for way in _WAYS_TO_GO_ON if _Sequel(menu, script, *pairs[0], way).is_taken())
    if (going_on := next(ways, None)) is None:
        return None
    in_picture = None
    for pair in sorted(pairs, key=lambda pair: len(pair[0].cells)):  # the smallest makes the best example
        sequel = _Sequel(menu, script, *pair, going_on)
        found = sequel.leftovers()
        if any(found) and sequel.is_taken():
            if found.in_search:
                return found
            in_picture = in_picture or found.in_picture
    return Leftovers(in_picture=in_picture)
