"""The lab's calls, answered by a C++ menu program. One run on a typed maze answers all but generate_maze."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from os.path import commonprefix

from msgspec import Struct
from msgspec.structs import replace

from grader.api.program import Call, Outcome, Program, StandIn
from grader.api.trial import case_of
from grader.console.printed import plain
from grader.core.model import Cell, Finding, Verdict
from grader.core.text import as_text
from grader.labs.eight_way.cpp import reading
from grader.labs.eight_way.cpp.reading import first_flaw
from grader.labs.eight_way.grids import digit_lines, is_live
from grader.languages.cpp.building import Plan, main_step
from grader.languages.cpp.choosing import Choice, choose, main_of
from grader.languages.cpp.program import CppProgram, Unbuilt
from grader.languages.cpp.running import Job, Run
from grader.languages.cpp.sanitizer import Report
from grader.languages.cpp.source import Source
from grader.languages.cpp.toolchain import Bench
from grader.maze.grid import Grid

# Never marked: they show how the program reads and prints. The first suits even a program that knows only
# 8 × 8 mazes and four directions.
_LIVE = (
    Grid.from_rows(
        ["...#####", "##.#....", "##.#.##.", "##...##.", "#######.", "###.....", "###.####", "###....."]
    ),
    Grid.from_rows([".#...#", ".#.#.#", ".#.#.#", "...#.."]),
)
_DEAD = Grid.from_rows([*_LIVE[0].rows()[:4], "########", *_LIVE[0].rows()[5:]])
# With a short cut, so that whatever is left of the first route shows.
_SECOND = Grid.from_rows([*_LIVE[0].rows()[:4], "###.###.", *_LIVE[0].rows()[5:]])
SOLVERS = ("find_path", "shortest_path")
_UNSOLVED = Finding("needs-a-live-solver", verdict=Verdict.MISSING)
_QUIT = "\n\n\n3\n"
_AGREE_TO_SAVE = "y\nroute.txt\n" + _QUIT
_WAYS_TO_GO_ON = ("\n", "\n\n", "", "y\n", "1\n", "n\n\n")


class _Typing(Struct, frozen=True):
    between_sizes: str = "\n"
    between_digits: str = " "
    first: str = ""  # for a title page that waits for Enter

    def keys(self, choice: int, rows: int, columns: int, lines: Sequence[str] = ()) -> str:
        digits = "".join(line.replace(" ", self.between_digits) + "\n" for line in lines)
        return f"{self.first}{choice}\n{rows}{self.between_sizes}{columns}\n{digits}"


_TYPINGS = (_Typing(), _Typing(between_digits=""), _Typing(" "), _Typing(","), _Typing(first="\n"))


class _Habits(Struct, frozen=True):
    typing: _Typing
    style: reading.Style | None
    usual_words: set[str]  # the lines printed for a live maze
    dead_words: set[str]  # those printed only for a dead one
    usual_misuses: set[Report]
    unreadable: Finding | None


def open_program(sources: Sequence[Source], bench: Bench) -> Program:
    def progress(used: list[Source]) -> tuple[int, ...]:
        return (sum(any(sign in source.code for source in used) for sign in "■□☆▲"),)

    if not (choice := choose(sources, lambda source: bool(main_of(source)), progress, "maze")):
        return Unbuilt(Finding("missing-function", {"function": "main"}, Verdict.MISSING))
    return EightWayProgram(choice, bench)


def _words(text: str) -> set[str]:
    return {"".join(re.findall(r"[^\W\d]", line)) for line in text.split("\n")} - {""}


class EightWayProgram(CppProgram):
    def __init__(self, choice: Choice, bench: Bench) -> None:
        super().__init__(choice, bench)
        self.runner = self.runner_for(lambda: Plan(choice, main_step(choice)))
        self._timed: set[Grid] = set()
        self._runs: dict[tuple[Grid, _Typing, str], Run] = {}

    def lacks(self, function: str) -> Finding | None:
        return self.unbuilt or (self._habits.unreadable if function in SOLVERS else None)

    def restart(self, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        """Every run is a fresh process, so only the large ones, which are timed, are worth making again."""
        self._runs = {key: run for key, run in self._runs.items() if run.fault or key[0] not in self._timed}

    def carries_over(self, function: str) -> Finding | None:
        return Finding("state-carried-over") if function in self._spoiled_by_a_first_maze else None

    @cached_property
    def _spoiled_by_a_first_maze(self) -> tuple[str, ...]:
        """Only where the second maze is seen to be taken in, and is right when it comes alone."""
        typing, style, first = self._habits.typing, self._habits.style, _LIVE[0]
        if not style or not self._is_solved(first) or not self._is_solved(_SECOND):
            return ()
        if not reading.draws(_text(self._typed(_SECOND)), _SECOND, None):
            return ()
        again = replace(typing, first="").keys(1, _SECOND.height, _SECOND.width, digit_lines(_SECOND))
        for going_on in _WAYS_TO_GO_ON:
            whole = _text(self._typed(first, then=going_on + again + _QUIT))
            text = whole[len(commonprefix([whole, _text(self._typed(first))])) :]  # noqa: RUF071
            if not reading.draws(text.replace("☆", "□"), _SECOND, None):
                continue
            routes = [route for route in style.routes(text, _SECOND) if not first_flaw(_SECOND, route)]
            alone = self._routes(_SECOND)[0]
            if len(alone) not in map(len, routes):
                self.review = True
                return SOLVERS
            drawn_alone = reading.draws(_text(self._typed(_SECOND)), _SECOND, alone)
            return ("render",) * (
                drawn_alone and not any(reading.draws(text, _SECOND, each) for each in routes)
            )
        self.review = True
        self.note(Finding("one-maze-only"))
        return ()

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> None:
        """The lab has no check on memory."""

    def run(self, calls: Sequence[Call], apart: bool = False) -> list[Outcome]:
        answer = {"generate_maze": self._generate, "render": self._render, "save_path": self._save}
        outcomes = []
        for call in calls:
            outcomes.append(answer.get(call.function, self._solve)(call))
            if outcomes[-1].fatal:
                break
        return outcomes

    def _typed(self, grid: Grid, typing: _Typing | None = None, then: str = _QUIT) -> Run:
        key = grid, typing or self._habits.typing, then
        if key not in self._runs:
            keys = key[1].keys(1, grid.height, grid.width, digit_lines(grid)) + then
            self._runs[key] = self.runner.run(Job([("main", "maze")], keys=keys, size=len(grid.cells)))
        return self._runs[key]

    @cached_property
    def _habits(self) -> _Habits:
        def is_read(typing: _Typing, grid: Grid) -> bool:
            text = _text(self._typed(grid, typing))
            style = reading.learn([(text, grid)], "")
            routes = style.routes(text, grid) if style else []
            return reading.draws(text, grid, None) or any(not first_flaw(grid, route) for route in routes)

        typing = next((typing for typing in _TYPINGS if is_read(typing, _LIVE[0])), None)
        understood, typing = typing is not None, typing or _TYPINGS[0]
        runs = [self._typed(grid, typing) for grid in _LIVE]
        texts, dead = list(map(_text, runs)), _text(self._typed(_DEAD, typing))
        style = reading.learn(list(zip(texts, _LIVE, strict=True)), dead)
        unreadable = None
        if not style and not any(run.fault for run in runs):
            self.review = True
            if reading.drawn_route(texts[0], _LIVE[0]):
                self.note(Finding("route-read-from-picture"))
            elif texts[0] == texts[1]:
                unreadable = Finding("prints-no-path", verdict=Verdict.MISSING)
            elif not understood or _words(texts[0]) - _words(dead) or texts[0].count("☆") > dead.count("☆"):
                unreadable = Finding("output-not-understood", verdict=Verdict.NOT_CHECKED)
        misuses = {report for run in runs for report in run.misuses}
        return _Habits(
            typing, style, _words(texts[0]), _words(dead) - _words("\n".join(texts)), misuses, unreadable
        )

    def _routes(self, grid: Grid) -> list[list[Cell]]:
        """The legal ones first, and of those the shortest."""
        text, style = _text(self._typed(grid)), self._habits.style
        if not is_live(grid) and set() < self._habits.dead_words <= _words(text):
            return []  # it says so; any cells are prompts, or a log of the search
        routes = style.routes(text, grid) if style else list(filter(None, [reading.drawn_route(text, grid)]))
        return sorted(
            routes, key=lambda route: (1, -len(route)) if first_flaw(grid, route) else (0, len(route))
        )

    def _is_solved(self, grid: Grid) -> bool:
        routes = self._routes(grid)
        return (
            bool(routes) and not first_flaw(grid, routes[0])
            if is_live(grid)
            else not routes and not self._typed(grid).fault
        )

    def _solve(self, call: Call) -> Outcome:
        case = case_of(call)
        grid = case.grid
        if case.group == "ladder":
            self._timed.add(grid)
        run, routes = self._typed(grid), self._routes(grid)
        says_more = bool(_words(_text(run)) - self._habits.usual_words)
        # A crash after the answer is the doing of whatever came next, such as the picture or the file.
        answered = self._is_solved(grid) and bool(routes)
        fault = None if answered and not run.hung else run.fault
        for report in run.misuses:
            finding = self.runner.finding(report, Verdict.CRASHED)
            if report.writes and report not in self._habits.usual_misuses:
                fault = fault or finding  # such as a queue that only a large maze fills
            elif not fault and not any(note.label == finding.label for note in self.notes):
                self.note(finding)
        if not fault and not routes and not is_live(grid) and not says_more:
            fault = Finding("dead-not-said")
        return _outcome([list(cell) for cell in routes[0]] if routes else None, run, fault)

    def _render(self, call: Call) -> Outcome:
        grid, with_route = case_of(call).grid, bool(call.args[1])
        run, routes = self._typed(grid), self._routes(grid)
        text = _text(run)
        # The list of cells may be wrong, and the picture still right.
        shown = (
            [*routes, reading.drawn_route(text, grid) * (not self._is_solved(grid))] if with_route else [[]]
        )
        for route in shown:
            if (route or not with_route) and reading.draws(text, grid, route):
                return _outcome({"route": route, "answer": reading.picture(grid, route)}, run)
        unsolved = None if self._is_solved(grid) or not any(map(self._is_solved, _LIVE)) else _UNSOLVED
        answer = {"route": routes and routes[0], "answer": reading.nearest_picture(text, grid, with_route)}
        return _outcome(answer, run, self._habits.unreadable or unsolved)

    def _save(self, call: Call) -> Outcome:
        grid = case_of(call).grid
        run, routes = self._typed(grid), self._routes(grid)
        written = run.written or (self._typed(grid, then=_AGREE_TO_SAVE).written if routes else {})
        text = reading.in_usual_notation(plain(as_text(b"\n".join(written.values())[: 1 << 20])))
        answer = {"route": routes and routes[0], "answer": text.encode() if written else None}
        return _outcome(answer, run, self._habits.unreadable)

    def _generate(self, call: Call) -> Outcome:
        rows, columns = call.args
        keys = self._habits.typing.keys(2, rows, columns) + _QUIT
        run = self.runner.run(
            Job([("main", "maze")], keys=keys, size=rows * columns, seed=(call.seed or 0) % (1 << 31))
        )
        # What goes wrong after the maze is printed is the search's doing.
        maze = reading.generated(plain(run.output), rows, columns)
        if maze and (not run.fault or (len(maze), len(maze[0])) == (rows, columns)):
            return _outcome(maze, run)
        return _outcome(None, run, run.fault or self._habits.unreadable or Finding("prints-no-maze"))


def _text(run: Run) -> str:
    return plain(run.output)


def _outcome(value: object, run: Run, fault: Finding | None = None) -> Outcome:
    return Outcome(
        None if fault else value, fault, run.output[-600:], "list", run.seconds, bool(fault) and run.is_costly
    )
