"""A menu program. One run on a typed maze answers for the route, the picture and the file."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from msgspec.structs import replace

from grader.api.check import LADDER_GROUPS
from grader.api.dialogue import Answer, MenuScript
from grader.api.execution import Executable, Execution
from grader.api.program import Call, Outcome
from grader.api.trial import case_of
from grader.console import drawings
from grader.console.base import Console, unmarked
from grader.console.menu import Menu, sentences
from grader.console.notation import plain, with_brackets
from grader.console.sequels import Leftovers, find_leftovers
from grader.core.model import Finding, Verdict
from grader.core.text import as_text
from grader.maze.grid import WALL, Grid

_UNSOLVED = Finding("needs-a-live-solver", verdict=Verdict.MISSING)
_AGREE_TO_SAVE = "y\nroute.txt\n"
_SHOWN_END = 600  # characters of the output
_MOST_SAVED = 1 << 20  # bytes that are read
_MOST_HANGS = 6
_MOST_ROUTES = 8  # that a picture is compared with


class MenuProgram(Console):
    def __init__(self, executable: Executable, script: MenuScript, answers: Mapping[str, Answer]) -> None:
        self._executable, self._script, self._answer_for = executable, script, answers
        self._timed: set[Grid] = set()
        self._refusals: dict[tuple[int, int], Finding | None] = {}

    @cached_property
    def _menu(self) -> Menu:
        menu = Menu(self._executable, self._script)
        if menu.only_draws:
            self._note(Finding("route-read-from-picture"))
            self._doubt("route-read-from-picture")
        return menu

    def lacks(self, role: str) -> Finding | None:
        reason = self._menu.undriven()
        if reason and (fault := self._menu.first_run.fault):
            self._note(replace(fault, params={"function": next(iter(self._answer_for))} | fault.params))
        if not reason and self._answer_for[role] is Answer.ROUTE:
            reason = self._menu.unreadable()
        return reason and self._told(reason)

    def restart(self) -> None:
        for grid in self._timed:
            self._menu.keyboard.forget(grid)

    def carries_over(self, role: str) -> Finding | None:
        match self._answer_for[role]:
            case Answer.ROUTE:
                return self._leftovers.in_search
            case Answer.PICTURE:
                return self._leftovers.in_picture
        return None

    @cached_property
    def _leftovers(self) -> Leftovers:
        found = find_leftovers(self._menu, self._script)
        if found is None:
            self._note(Finding("one-maze-only"))
            self._doubt("one-maze-only")
        return found or Leftovers()

    def _answers(self, calls: Sequence[Call]) -> Iterator[Outcome]:
        answer, keyboard = self._answer_for[calls[0].function], self._menu.keyboard
        if answer is Answer.NEW_MAZE:
            return self._new_mazes(calls)
        cases = [case_of(call) for call in calls]
        self._timed.update(case.grid for case in cases if case.group in LADDER_GROUPS)
        read = {Answer.ROUTE: self._route, Answer.PICTURE: self._picture, Answer.SAVED_FILE: self._saved_file}
        runs = keyboard.solve_all(case.grid for case in cases)
        return map(read[answer], calls, runs if answer is Answer.ROUTE else _until_too_many_hang(runs))

    def _route(self, call: Call, run: Execution) -> Outcome:
        grid, menu = case_of(call).grid, self._menu
        puzzle, routes = menu.puzzle(grid), menu.routes(run.output, grid)
        is_found = bool(routes) and puzzle.is_route(routes[0])
        # A crash after the answer is the doing of whatever came next, such as the picture or the file.
        fault = (None if is_found and not run.hung else run.fault) or self._misuse(run)
        if not fault and not is_found:
            if routes or not menu.is_dead(grid):
                fault = self._refusal(grid) or self._unordered_marks(grid, run)
            elif sentences(run.output) <= menu.usual_words:
                fault = self._refusal(grid) or Finding("dead-not-said")
        return _outcome([list(cell) for cell in routes[0]] if routes else None, run, fault)

    def _unordered_marks(self, grid: Grid, run: Execution) -> Finding | None:
        """A picture has no order, and a route that touches itself may be put in the wrong one."""
        puzzle, symbols = self._menu.puzzle(grid), self._script.symbols
        if self._menu.only_draws and drawings.marks_join_ends(run.output, puzzle, symbols):
            return self._told(unmarked("may-be-misread"))
        return None

    def _misuse(self, run: Execution) -> Finding | None:
        """A write that the samples do not show, as to a queue that a large maze fills. Others are noted."""
        for misuse in run.misuses:
            is_new = (misuse.label, misuse.place) not in self._menu.usual_misuses
            if is_new and misuse.params.get("writes"):
                return replace(misuse, verdict=Verdict.CRASHED)
            if all(note.label != misuse.label for note in self.notes):
                self._note(misuse)
        return None

    def _refusal(self, grid: Grid) -> Finding | None:
        """For a maze that got no right answer: whether the program reads one of this size at all."""
        size, takes = (grid.height, grid.width), self._menu.keyboard.takes_every_digit
        if size not in self._refusals:
            is_refused = takes(self._script.live[0]) and not takes(grid)
            params: dict[str, str | int] = {"rows": grid.height, "columns": grid.width}
            self._refusals[size] = Finding("size-refused", params) if is_refused else None
        return self._refusals[size]

    def _picture(self, call: Call, run: Execution) -> Outcome:
        grid, with_route, symbols = case_of(call).grid, bool(call.args[1]), self._script.symbols
        routes, is_solved = self._menu.routes(run.output, grid), self._menu.is_solved(run, grid)
        candidates = list(routes[:_MOST_ROUTES]) if with_route else [[]]
        if with_route and not is_solved:  # the list of cells may be wrong, and the picture still right
            candidates += filter(None, [drawings.drawn_route(run.output, self._menu.puzzle(grid), symbols)])
        for route in candidates:
            if drawings.draws(run.output, grid, route, symbols):
                return _outcome({"route": route, "answer": drawings.picture(grid, route, symbols)}, run)
        drawn = drawings.nearest_picture(run.output, grid, symbols, last=with_route)
        fault = self._unreadable or (_UNSOLVED if not is_solved and self._solves_a_sample() else None)
        return _outcome({"route": routes[0] if routes else [], "answer": drawn}, run, fault)

    def _solves_a_sample(self) -> bool:
        return any(self._menu.is_solved(self._menu.keyboard.solve(grid), grid) for grid in self._script.live)

    @property
    def _unreadable(self) -> Finding | None:
        reason = self._menu.unreadable()
        return reason and self._told(reason)

    def _saved_file(self, call: Call, run: Execution) -> Outcome:
        grid, keyboard = case_of(call).grid, self._menu.keyboard
        routes, written = self._menu.routes(run.output, grid), run.written
        if routes and not written:
            keys = keyboard.keys_for(grid) + _AGREE_TO_SAVE + keyboard.quit
            written = keyboard.run(keys, len(grid.cells)).written
        text = with_brackets(plain(as_text(b"\n".join(written.values())[:_MOST_SAVED])))
        answer = {"route": routes[0] if routes else [], "answer": text.encode() if written else None}
        return _outcome(answer, run, self._unreadable)

    def _new_mazes(self, calls: Sequence[Call]) -> Iterator[Outcome]:
        """A search that hangs after the maze is printed costs the generator nothing, and us little time."""
        keyboard = self._menu.keyboard
        for call, run in zip(calls, keyboard.generate_all(calls, hurried=True), strict=True):
            maze = self._generated(call, run) if run.hung else None
            needs_more_time = run.hung and (not maze or self._menu.is_dead(maze))
            yield self._new_maze(call, next(keyboard.generate_all([call])) if needs_more_time else run)

    def _generated(self, call: Call, run: Execution) -> Grid | None:
        return drawings.generated(run.output, call.args[0], call.args[1], self._script)

    def _new_maze(self, call: Call, run: Execution) -> Outcome:
        if not (maze := self._generated(call, run)):
            if fault := run.fault or self._refusal(case_of(call).grid):
                return _outcome(None, run, fault)
            maze = drawings.largest_maze(run.output, self._script)
        if not maze:
            return _outcome(None, run, self._unreadable or Finding("prints-no-maze"))
        return _outcome([[int(cell == WALL) for cell in row] for row in maze.rows()], run)


def _until_too_many_hang(runs: Iterator[Execution]) -> Iterator[Execution]:
    """A hang is the search's, and has cost its check. The other checks do without the mazes after a few."""
    hangs = 0
    for run in runs:
        yield run
        if run.hung and (hangs := hangs + 1) == _MOST_HANGS:
            return


def _outcome(value: object, run: Execution, fault: Finding | None = None) -> Outcome:
    is_fatal = bool(fault) and run.is_costly
    return Outcome(None if fault else value, fault, run.output[-_SHOWN_END:], "list", run.seconds, is_fatal)
