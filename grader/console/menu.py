"""Typing mazes into a menu program, and learning how it reads them and how it answers."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from grader.api.dialogue import MazeText, MenuScript
from grader.api.execution import Executable, Execution, Job
from grader.api.program import Call
from grader.console import drawings
from grader.console.base import executions, unmarked
from grader.console.notation import plain
from grader.console.routes import Puzzle, Route, RouteStyle, learn_style
from grader.core.model import Finding, Verdict
from grader.maze.flood import is_live
from grader.maze.grid import Grid

_MOST_HANGS = 2
_TOKEN = re.compile(r"[^\s\d]+")
_NO_LETTERS = re.compile(r"(?:[^\w\n]|\d)+")


class Typing(Struct, frozen=True):
    """One way to type a maze."""

    text: MazeText
    first: str = ""  # for a title page that waits for Enter


def _typings(text: MazeText) -> Iterator[Typing]:
    yield Typing(text)
    yield Typing(replace(text, separator=""))
    for between in " ,":
        yield Typing(replace(text, header=text.header.replace("\n", between)))
    yield Typing(text, first="\n")


@lru_cache(maxsize=512)
def _written(text: MazeText, grid: Grid) -> str:
    return text.write(grid)


def sentences(text: str) -> set[str]:
    """The letters of each line."""
    return set(_NO_LETTERS.sub("", text).split("\n")) - {""}


class Keyboard:
    """Runs of the program under one way of typing. What was typed before is not run again."""

    def __init__(self, executable: Executable, script: MenuScript, typing: Typing) -> None:
        self._executable, self._script, self._typing = executable, script, typing
        self._runs: dict[str, Execution] = {}
        self.quit = f"\n\n\n{script.quit_key}\n"

    def keys_for(self, grid: Grid) -> str:
        return f"{self._script.type_key}\n{_written(self._typing.text, grid)}"

    def run_all(self, typed: Iterable[tuple[str, int]]) -> Iterator[Execution]:
        """For each: the keys, and the number of cells. The output is made plain."""
        asked = list(typed)
        fresh = {keys: size for keys, size in asked if keys not in self._runs}
        runs = self._execute(Job(keys=keys, size=size) for keys, size in fresh.items())
        for keys, _ in asked:
            if keys not in self._runs:
                self._runs[keys] = next(runs)
            yield self._runs[keys]

    def run(self, keys: str, size: int) -> Execution:
        return next(self.run_all([(keys, size)]))

    def solve_all(self, grids: Iterable[Grid]) -> Iterator[Execution]:
        return self.run_all((self.keys_for(grid) + self.quit, len(grid.cells)) for grid in grids)

    def solve(self, grid: Grid) -> Execution:
        return next(self.solve_all([grid]))

    def generate_all(self, calls: Iterable[Call], hurried: bool = False) -> Iterator[Execution]:
        def job(call: Call) -> Job:
            rows, columns = call.args
            keys = f"{self._script.generate_key}\n{self._typing.text.sizes(rows, columns)}{self.quit}"
            return Job(keys=keys, size=rows * columns, seed=(call.seed or 0) % (1 << 31), hurried=hurried)

        return self._execute(map(job, calls))

    def _execute(self, jobs: Iterable[Job]) -> Iterator[Execution]:
        whole = (replace(job, keys=self._typing.first + job.keys) for job in jobs)
        return (replace(run, output=plain(run.output)) for run in executions(self._executable, whole))

    def forget(self, grid: Grid) -> None:
        """Unless it failed: that would only cost the time again."""
        keys = self.keys_for(grid) + self.quit
        if keys in self._runs and not self._runs[keys].fault:
            del self._runs[keys]

    def takes_every_digit(self, grid: Grid, before: str = "") -> bool:
        """Whether it says something new on the maze's last digit, and not on the one before.

        So a program that prints nothing of the maze is still seen to have read it.
        """
        keys = before + self.keys_for(grid)
        one_short = keys.rstrip()[:-1]
        two_short = one_short.rstrip()[:-1] if len(grid.cells) > 1 else one_short
        said = []
        for run in self.run_all((each, len(grid.cells)) for each in (two_short, one_short, keys)):
            said.append({*_TOKEN.findall(run.output), run.fault and run.fault.label})
            if run.hung:
                break
        return len(said) == 3 and said[1] <= said[0] and bool(said[2] - said[1])


class Menu:
    """A program, and what the samples show of its habits."""

    def __init__(self, executable: Executable, script: MenuScript) -> None:
        self._script = script
        self._routes: dict[tuple[str, Grid], list[Route]] = {}
        keyboards = [Keyboard(executable, script, typing) for typing in _typings(script.text)]
        suited = self._suited(keyboards)
        self.keyboard = suited or keyboards[0]
        self._takes_mazes = suited is not None
        self.first_run = self.keyboard.solve(script.live[0])
        samples = [*script.live, script.dead]
        runs = [self.first_run] * len(samples) if self.first_run.hung else self.keyboard.solve_all(samples)
        *self._live_runs, dead = runs
        self._dead_run, texts = dead, [run.output for run in self._live_runs]
        self.style: RouteStyle | None = learn_style(
            list(zip(texts, map(self.puzzle, script.live), strict=True)), dead.output
        )
        self.usual_words = sentences(texts[0])
        self._dead_words = sentences(dead.output) - sentences("\n".join(texts))
        self.usual_misuses = {(each.label, each.place) for run in self._live_runs for each in run.misuses}
        self.only_draws = not self.style and bool(self.routes(texts[0], script.live[0]))

    def puzzle(self, grid: Grid) -> Puzzle:
        return Puzzle.across(grid, self._script.moves)

    def _suited(self, keyboards: list[Keyboard]) -> Keyboard | None:
        """The first under which the program shows the sample, solves it, or reads just its digits."""
        sample, hangs = self._script.live[0], 0
        for keyboard in keyboards:
            run = keyboard.solve(sample)
            if (
                drawings.shows(run.output, sample, self._script)
                or self._has_route(run.output, sample)
                or keyboard.takes_every_digit(sample)
            ):
                return keyboard
            if run.hung and (hangs := hangs + 1) == _MOST_HANGS:
                break
        return None

    def _has_route(self, text: str, grid: Grid) -> bool:
        puzzle = self.puzzle(grid)
        style = learn_style([(text, puzzle)])
        return bool(style and any(map(puzzle.is_route, style.routes(text, puzzle))))

    def undriven(self) -> Finding | None:
        """Why no check can be judged."""
        run = self.first_run
        if run.fault and (run.fault.label == "compile-error" or run.fault.verdict is Verdict.MISSING):
            return None
        # One that gives no route and does not quit when told wants more, such as the two ends.
        wants_more = run.wanted_keys and not self.style and not self.only_draws
        return unmarked("maze-not-taken") if wants_more or not self._takes_mazes else None

    def unreadable(self) -> Finding | None:
        """Why the searches cannot be judged."""
        if self.style or self.only_draws or any(run.fault for run in self._live_runs):
            return None
        live, dead, mark = self.first_run, self._dead_run, self._script.symbols.route
        if (
            live.written != dead.written
            or self.usual_words - sentences(dead.output)
            or live.output.count(mark) > dead.output.count(mark)
            or len(live.output) > len(dead.output) + len(self._script.dead.cells) // 4
        ):
            return unmarked("output-not-understood")  # it has more to say of a live maze than of a dead one
        if len({run.output for run in self._live_runs}) == 1:
            return Finding("prints-no-path", verdict=Verdict.MISSING)
        return None

    def routes(self, text: str, grid: Grid) -> list[Route]:
        """The best first."""
        if (text, grid) not in self._routes:
            self._routes[text, grid] = self._read_routes(text, grid)
        return self._routes[text, grid]

    def _read_routes(self, text: str, grid: Grid) -> list[Route]:
        puzzle = self.puzzle(grid)
        if not self.style:
            drawn = drawings.drawn_route(text, puzzle, self._script.symbols)
            return [drawn] if drawn else []
        routes = self.style.routes(text, puzzle)
        if routes and not puzzle.is_route(routes[0]) and self._says_dead(text) and self.is_dead(grid):
            return []  # its cells are prompts, or a log of the search
        return routes

    def is_dead(self, grid: Grid) -> bool:
        return not is_live(grid, self._script.moves)

    def _says_dead(self, text: str) -> bool:
        return bool(self._dead_words) and self._dead_words <= sentences(text)

    def is_solved(self, run: Execution, grid: Grid) -> bool:
        puzzle, routes = self.puzzle(grid), self.routes(run.output, grid)
        return puzzle.is_route(routes[0]) if routes else not run.fault and self.is_dead(grid)
