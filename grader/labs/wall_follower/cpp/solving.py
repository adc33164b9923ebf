"""One run of SolveMaze for each maze, which answers for the walk, the route and the use of memory."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.api.program import Case, Outcome
from grader.console.printed import plain
from grader.core.model import Finding, Verdict
from grader.labs.wall_follower.cpp.interface import MAZE_FILE
from grader.labs.wall_follower.cpp.reading import USUAL, Style, learn
from grader.labs.wall_follower.cpp.samples import SAMPLES
from grader.labs.wall_follower.loading import maze_text
from grader.labs.wall_follower.paths import is_legal, is_ordinary, without_repeats
from grader.languages.cpp.running import Job, Run, Runner
from grader.languages.cpp.sanitizer import Report

_NAME = f"{MAZE_FILE}\n"
_SHOWN_OUTPUT = 2000
_WORD = re.compile(r"[^\W\d]{2,}")
_MOVE = r"down|left|up|right|south|west|north|east|[dlur下左上右南西北东]|\b\d{2,3}\b"
_MOVES = re.compile(rf"(?:(?:{_MOVE})[^\w()\n]{{0,4}}\n?){{12}}", re.IGNORECASE)
_ANSWERS = ("y\n", "1\n", "2\n")  # to a question before the route
_FAREWELLS = ("0\n" * 3, "n\n" * 3)  # to "type anything to end"


class Way(Struct, frozen=True):
    """How a program is started on a maze."""

    main: bool = False  # through the student's own, instead of calling LoadMaze and SolveMaze
    keys: str = ""
    layout: str = "spaced.txt"
    sets_sizes: bool = False  # after a LoadMaze that gets them wrong


class _Trial(NamedTuple):
    score: tuple[int, int]  # on how many samples it gives the route, and on how many a legal path
    way: Way
    style: Style | None
    runs: list[Run]


class _Solved(Struct, frozen=True):
    case: Case
    run: Run  # with only the start of its output
    first: list[int]
    last: list[int]


def size_steps(case: Case) -> list[tuple[str | int, ...]]:
    return [("set_width", "-", case.grid.width), ("set_height", "-", case.grid.height)]


class Solver:
    def __init__(self, runner: Runner, steps: Collection[str]) -> None:
        self.runner, self._steps = runner, steps
        self._solved: dict[str, _Solved] = {}
        self._usual_faults: set[tuple[str, ...]] = set()  # those that show on ordinary mazes too
        self.unreadable: Finding | None = None
        (routes, self.legal_samples), self.way, style, samples = self._best_way()
        self.understood = style is not None or any(run.fault for run in samples)
        self.style = style or USUAL
        # The route may be in a file, behind a question, or in words such as "down, left".
        self.may_tell_route = not routes and (
            any(run.written or run.wanted_keys for run in samples)
            or len({frozenset(_WORD.findall(run.output)) for run in samples}) > 1
            or any(_MOVES.search(run.output) for run in samples)
        )
        if not self.understood and not any(
            len(self._read(run, case)[0]) > 2 for run, case in zip(samples, SAMPLES, strict=True)
        ):
            # Words that are the same for every maze cannot be a path in any notation.
            words = {"".join(filter(lambda c: not c.isdigit(), run.output)) for run in samples}
            silent = len(words) == 1
            self.unreadable = (
                Finding("prints-no-path")
                if silent
                else Finding("output-not-understood", verdict=Verdict.NOT_CHECKED)
            )

    def _ways(self) -> Iterator[Way]:
        direct = {"load_maze", "solve_maze"} <= set(self._steps)
        yield from [Way()] * direct
        yield from [Way(True, keys) for keys in (_NAME, "1\n" + _NAME, _NAME + "1\n")] * (
            "main" in self._steps
        )
        yield from [Way(layout="packed.txt"), Way(sets_sizes=True)] * direct
        yield from [Way(keys=keys) for keys in _ANSWERS] * direct

    def _best_way(self) -> _Trial:
        """The first that gives the route; failing that, the first that gets furthest."""
        best: _Trial | None = None
        asks = False
        for way in self._ways():
            if best and best.score[1] == len(SAMPLES) and not way.main and not (asks and way.keys):
                continue  # the maze is loaded well enough
            if best and way.sets_sizes and self._reads_sizes():
                continue
            if best and way.keys not in ("", _NAME) and all(run.fault for run in best.runs):
                continue  # it was not waiting for an answer
            runs: list[Run] = []
            for case in SAMPLES:
                runs.append(runs[0] if runs and runs[0].hung else self._run(way, case))
            asks |= not way.main and any(run.wanted_keys for run in runs)
            style = learn(
                [(plain(run.output), case) for run, case in zip(runs, SAMPLES, strict=True) if not run.hung]
            )
            routes = walks = 0
            for run, case in zip(runs, SAMPLES, strict=True):
                if style and not run.hung:
                    first, last = style.read(plain(run.output), case)
                    routes += last == case.key["route"]
                    walks += is_legal(without_repeats(first), case)
            if not best or (routes, walks) > best.score:
                best = _Trial((routes, walks), way, style, runs)
            if routes == len(SAMPLES):
                break
        assert best
        return best

    def _reads_sizes(self) -> bool:
        grid = SAMPLES[0].grid
        job = Job(
            [("load_maze", MAZE_FILE), ("get_width",), ("get_height",)], {MAZE_FILE: maze_text(grid).encode()}
        )
        return self.runner.run(job).answers[1:] == [[grid.width], [grid.height]]

    def _run(self, way: Way, case: Case) -> Run:
        direct = [("load_maze", MAZE_FILE), *size_steps(case) * way.sets_sizes, ("solve_maze",)]
        job = Job(
            [("main", MAZE_FILE)] if way.main else direct,
            {MAZE_FILE: maze_text(case.grid, way.layout).encode()},
            way.keys + "\n" * (0 if way.main else 2 * case.size),  # it may pause at every step
            case.size + len(case.grid.cells) // 50,
            case.grid.width,
            halt_on_overflow=self.halts_on(case),
        )
        return self.runner.run(job)

    def halts_on(self, case: Case) -> bool:
        """Beyond ordinary mazes an overflow fails the case, so there is no need to see what it leads to."""
        return not is_ordinary(case) and not any(fault[0] == "overflow" for fault in self._usual_faults)

    def _read(self, run: Run, case: Case) -> tuple[list[int], list[int]]:
        return ([], []) if run.hung else self.style.read(plain(run.output), case)

    def solves_directly(self, case: Case, layout: str) -> bool:
        first, _ = self._read(self._run(Way(layout=layout), case), case)
        return is_legal(without_repeats(first), case)

    def _solve(self, case: Case) -> _Solved:
        if case.id not in self._solved:
            run = self._run(self.way, case)
            first, last = self._read(run, case)
            self._solved[case.id] = _Solved(
                case, replace(run, output=run.output[:_SHOWN_OUTPUT]), first, last
            )
            if is_ordinary(case):
                if not case.private and any(report.label == "wrong-delete" for report in run.misuses):
                    self.runner.overlook_wrong_deletes()
                self._usual_faults.update(map(_identity, run.misuses))
                if run.fault and last == case.key["route"]:
                    self._usual_faults.add((run.fault.label,))
        return self._solved[case.id]

    def doubt(self) -> Finding | None:
        """Why the ordinary mazes on which no legal path was read call for the instructor's eye."""
        wrong = [
            each
            for each in self._solved.values()
            if is_ordinary(each.case)
            and each.last not in ([], each.case.key["route"])
            and not is_legal(without_repeats(each.first), each.case)
        ]
        if wrong and all(set(each.first) <= set(each.case.key["walk"]) for each in wrong):
            return Finding("walk-not-shown")
        return Finding("may-be-misread") if wrong and self.style.walk != USUAL.walk else None

    def forget_timings(self) -> None:
        timed = ("ladder", "reserve")
        self._solved = {
            name: s for name, s in self._solved.items() if s.case.group not in timed or s.run.fault
        }

    def size_fault(self, run: Run, case: Case) -> Finding | None:
        """An overflow that ordinary mazes do not show."""
        overflows = (
            r for r in run.misuses if r.label == "overflow" and _identity(r) not in self._usual_faults
        )
        overflow = None if is_ordinary(case) else next(overflows, None)
        return self.runner.finding(overflow, Verdict.CRASHED) if overflow else None

    def outcome(self, case: Case, wants_route: bool) -> Outcome:
        solved = self._solve(case)
        run, route = solved.run, case.key["route"]
        # The route is a right path, whatever positions were logged before it.
        path = solved.last if wants_route or solved.last == route else solved.first
        fault = run.fault
        if fault and fault.verdict is Verdict.CRASHED:
            # A crash after the answer was printed takes nothing from it.
            printed = path == route or (not wants_route and path[-1:] == route[-1:])
            if printed and (is_ordinary(case) or (fault.label,) in self._usual_faults):
                fault = None
        fault = self.size_fault(run, case) or fault
        if not fault and (self.unreadable or not path):
            fault = self.unreadable or Finding("prints-no-path")
        fatal = bool(fault) and (fault is self.unreadable or run.is_costly)
        return Outcome(None if fault else path, fault, run.output, "list", run.seconds, fatal)

    def memory_fault(self, cases: Collection[Case]) -> Finding | None:
        """From these mazes and all that were run before, the smallest first."""
        for case in cases:
            self._solve(case)
        by_size = sorted(self._solved.values(), key=lambda s: (s.case.private, len(s.case.grid.cells)))
        for find in (self._misuse, self._leak):
            for solved in by_size:
                if finding := find(solved):
                    return replace(finding, case=solved.case.id, private=solved.case.private)
        return None

    def _misuse(self, solved: _Solved) -> Finding | None:
        run, ordinary = solved.run, is_ordinary(solved.case)
        # What follows an overflow on a large maze is that overflow's doing.
        if not ordinary and any(report.label == "overflow" for report in run.misuses):
            return None
        if run.misuses:
            return self.runner.finding(run.misuses[0])
        if (
            ordinary
            and run.fault
            and solved.last == solved.case.key["route"]
            and run.fault.label != "compile-error"
        ):
            return replace(run.fault, params={"function": "SolveMaze"} | run.fault.params)
        return None

    def _leak(self, solved: _Solved) -> Finding | None:
        leaks, ended = self._own_leaks(solved.run), not solved.run.wanted_keys
        # The freeing may come after a last question, or be done by the student's main.
        ways = [replace(self.way, keys=self.way.keys + keys) for keys in _FAREWELLS if not ended]
        if "main" in self._steps:
            start = self.way.keys if self.way.main else _NAME + self.way.keys
            ways += [replace(self.way, main=True, keys=start + keys) for keys in ("", *_FAREWELLS)]
        for way in ways:
            if not leaks:
                break
            run = self._run(way, solved.case)
            if not run.fault and self._read(run, solved.case)[1] == solved.last:
                if run.misuses:
                    return self.runner.finding(run.misuses[0])
                leaks, ended = self._own_leaks(run), ended or not run.wanted_keys
        if leaks and not ended:
            return Finding("never-ends-by-itself", verdict=Verdict.NOT_CHECKED)
        return leaks[0] if leaks else None

    def _own_leaks(self, run: Run) -> list[Finding]:
        """Not what a container holds: exit() leaves that behind, and a leaked container is told by itself."""
        findings = [self.runner.finding(leak) for leak in run.leaks]
        return [finding for finding in findings if finding.place or not self.runner.finds_lines]


def _identity(report: Report) -> tuple[str, ...]:
    return report.label, *report.frames[:1]
