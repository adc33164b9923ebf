"""The lab's calls, answered by a C++ program."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from grader.api.program import Call, Case, Outcome, Program, StandIn
from grader.api.trial import case_of
from grader.core.model import Finding, Verdict
from grader.labs.wall_follower.calls import ROUTE, WALK
from grader.labs.wall_follower.cpp.interface import (
    MOVEMENTS,
    NAMES,
    TURNS,
    Interface,
    allocates,
    choose_files,
)
from grader.labs.wall_follower.cpp.solving import Solver, size_steps
from grader.labs.wall_follower.loading import LAYOUTS, maze_text
from grader.labs.wall_follower.paths import is_ordinary
from grader.languages.cpp.program import CppProgram, Unbuilt
from grader.languages.cpp.running import Job, Run, Runner
from grader.languages.cpp.source import Source
from grader.languages.cpp.toolchain import Bench
from grader.maze.grid import OPEN, WALL

_LOADED = "loaded.txt"
_ENDS = Finding("ends-the-program", verdict=Verdict.CRASHED)


def open_program(sources: Sequence[Source], bench: Bench) -> Program:
    if not (choice := choose_files(sources)):
        return Unbuilt(Finding("no-lab-code", verdict=Verdict.MISSING))
    return WallFollowerProgram(Interface(choice), bench)


class WallFollowerProgram(CppProgram):
    spellings = NAMES | dict.fromkeys((WALK, ROUTE), NAMES["solve_maze"])

    def __init__(self, interface: Interface, bench: Bench) -> None:
        super().__init__(interface.choice, bench)
        self._interface = interface
        self._stand_ins: Mapping[str, StandIn] = {}
        self._made: Solver | None = None
        self._made_with: Mapping[str, StandIn] = {}
        self._loads = True  # until LoadMaze proves to crash
        self._missing_file: Run | None = None
        self.runner = self._runner_with({})
        self._steps = {step.name for step in interface.steps} - self.runner.built.unusable

    def lacks(self, function: str) -> Finding | None:
        if self.unbuilt:
            return self.unbuilt
        name = function if function in NAMES else "solve_maze"
        if name == "solve_maze" and ("main" in self._steps or {name, "load_maze"} <= self._steps):
            return None
        if name == "solve_maze" and name in self._steps:
            name = "load_maze"
        params: dict[str, str | int] = {"function": NAMES[name]}
        if name not in self._interface.found:
            # One missing brace hides every function after it.
            return next(iter(self.runner.built.errors), Finding("missing-function", params, Verdict.MISSING))
        source, own = self._interface.found[name]
        place = source.place(source.line_of(source.bare.rindex(own.name, 0, own.body[0])))
        if error := self.runner.built.broken.get((source.index, own.name)):
            return error
        if own.is_empty:
            return Finding("not-written", params, Verdict.MISSING, place=place)
        return None if name in self._steps else Finding("wrong-declaration", params, place=place)

    def restart(self, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        if stand_ins is not None:
            self._stand_ins = stand_ins
        elif self._made:
            self._made.forget_timings()

    def _runner_with(self, stand_ins: Mapping[str, StandIn]) -> Runner:
        return self.runner_for(lambda: self._interface.plan(stand_ins), tuple(sorted(stand_ins)))

    def _solver(self) -> Solver:
        if not self._made or self._made_with != self._stand_ins:
            solver = Solver(self._runner_with(self._stand_ins), self._steps)
            if self._stand_ins and not solver.legal_samples:
                # A function may do more than a stand-in does, such as record the walk.
                fewer = {name: each for name, each in self._stand_ins.items() if name != "move_forward"}
                for stand_ins in (fewer, {}) if fewer and fewer != self._stand_ins else ({},):
                    if (other := Solver(self._runner_with(stand_ins), self._steps)).legal_samples:
                        solver, self.review = other, True
                        break
            self._made, self._made_with = solver, self._stand_ins
            self.review |= not solver.understood or solver.style.backwards or solver.style.route_comes_first
            if solver.may_tell_route and solver.legal_samples:
                self.review = True
                self.note(Finding("route-may-be-elsewhere"))
            if solver.way.main and solver.legal_samples:
                self.note(Finding("run-through-main"))
            if solver.style.backwards:
                self.note(Finding("printed-backwards"))
        return self._made

    def run(self, calls: Sequence[Call], apart: bool = False) -> list[Outcome]:
        self.runner = self._runner_with(self._stand_ins)
        outcomes: list[Outcome] = []
        if calls and calls[0].function in MOVEMENTS:
            groups = (
                ([call] for call in calls)
                if apart
                else (list(g) for _, g in groupby(calls, lambda c: case_of(c).id))
            )
            for group in groups:
                outcomes += self._move(group)
                if outcomes[-1].fatal:
                    break
            return outcomes
        for call in calls:
            if call.function == "load_maze":
                outcomes.append(self._load(call))
            else:
                outcomes.append(self._solver().outcome(case_of(call), call.function == ROUTE))
            if outcomes[-1].fatal:
                break
        if calls and calls[0].function == WALK and (doubt := self._solver().doubt()):
            self.review = True
            self.note(doubt)
        return outcomes

    def _move(self, calls: list[Call]) -> list[Outcome]:
        """Calls to one function in one maze. It is loaded first, since MoveForward may look at it."""
        name, case, headings = calls[0].function, case_of(calls[0]), self._interface.headings
        if name in TURNS:
            setting, steps = [], [(name, "-", headings[call.args[0]]) for call in calls]
        else:
            setting = [*[("load_maze", _LOADED)] * self._loads, *size_steps(case)]
            steps = [(name, "-", call.args[0], headings[call.args[1]], -1) for call in calls]  # type: ignore[misc]
        files = {_LOADED: maze_text(case.grid).encode()}
        run = self.runner.run(Job([*setting, *steps], files, width=case.grid.width))
        if setting and self._loads and not run.answers:
            self._loads = False
            return self._move(calls)
        values = [answer[0] if answer else None for answer in run.answers[len(setting) :][: len(calls)]]
        if name in TURNS:
            values = [headings.index(value) if value in headings else value for value in values]
        elif name == "wheres_ahead":  # left unset, so no step was taken
            values = [
                call.args[0] if value == -1 else value for call, value in zip(calls, values, strict=False)
            ]
        outcomes = [Outcome(value, output=run.output[:600], type_name="int") for value in values]
        if len(outcomes) < len(calls):
            self.review |= name == "move_forward"  # it may need an array that only SolveMaze allocates
            outcomes.append(Outcome(fault=run.fault or _ENDS, output=run.output[:600], fatal=True))
        return outcomes

    def _load(self, call: Call) -> Outcome:
        case, name = case_of(call), call.args[0]
        grid = case.grid
        if not {"get_width", "get_height"} <= self._steps:
            return Outcome(fault=Finding("no-size-globals"), fatal=True)
        steps = [("load_maze", name), ("get_width",), ("get_height",), ("wall", "-", len(grid.cells))]
        files = {name: call.files[name].encode()}
        if not is_ordinary(case):
            steps.pop()
        halts = not is_ordinary(case) and self._solver().halts_on(case)
        run = self.runner.run(Job(steps, files, size=len(grid.cells), halt_on_overflow=halts))
        fault = None if is_ordinary(case) else self._solver().size_fault(run, case)
        if fault or len(run.answers) < 3 or not all(run.answers[1:3]):
            fault = fault or run.fault or _ENDS
            return Outcome(fault=fault, output=run.output[:600], fatal=fault.verdict is not Verdict.CRASHED)
        sizes = [run.answers[1][0], run.answers[2][0]]
        fault = (
            self._answer_fault(run) if sizes == [grid.width, grid.height] or run.answers[0] == [0] else None
        )
        return Outcome([self._cells(run, case, name), *sizes], fault, run.output[:600], "tuple", run.seconds)

    def _answer_fault(self, run: Run) -> Finding | None:
        if run.answers[0] == [0]:
            return Finding("load-says-false")
        self._missing_file = self._missing_file or self.runner.run(Job([("load_maze", "no-such-file.txt")]))
        return None if self._missing_file.answers == [[0]] else Finding("missing-file-not-refused")

    def _cells(self, run: Run, case: Case, name: str) -> str:
        """How the cells are kept is free. They count as wrong only if Wall and SolveMaze both say so."""
        if "wall" not in self._steps or not is_ordinary(case):
            return case.grid.cells
        walls = "".join(WALL if wall else OPEN for answer in run.answers[3:4] for wall in answer)
        if [cell == WALL for cell in walls] == [cell == WALL for cell in case.grid.cells]:
            return case.grid.cells
        layout = next(layout for layout in LAYOUTS if name.endswith(layout))
        solves = not self.lacks("solve_maze") and self._solver().solves_directly(case, layout)
        return case.grid.cells if solves else walls

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        if all(map(self.lacks, MOVEMENTS)) and not allocates(self._interface.choice.sources):
            return Finding("nothing-allocated", verdict=Verdict.MISSING)
        if not self.bench.tools.sanitized:
            return Finding("no-sanitizer", verdict=Verdict.NOT_CHECKED)
        return self._solver().memory_fault([case_of(calls[0]) for calls in rounds])
