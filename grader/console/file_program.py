"""A program that solves a maze file. One run for each maze answers for the walk, the route and memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from grader.api.check import LADDER_GROUPS
from grader.api.dialogue import Answer, FileScript
from grader.api.execution import Executable, Execution
from grader.api.program import Call, Case, Outcome
from grader.api.trial import case_of
from grader.console.base import SHOWN_OUTPUT, Console, executions, on_case, unmarked
from grader.console.notation import plain
from grader.console.paths import is_legal
from grader.console.starting import Rehearsal, Start, rehearse
from grader.console.walks import Printed
from grader.core.model import Finding, Place, Verdict

_OVERFLOW = "overflow"
_FAREWELLS = ("0\n" * 3, "n\n" * 3)  # to "type anything to end"


class _Solved(NamedTuple):
    case: Case
    run: Execution  # with only the start of its output
    printed: Printed

    @property
    def has_route(self) -> bool:
        return bool(self.printed.route == self.case.key["route"])


class FileProgram(Console):
    def __init__(self, executable: Executable, script: FileScript, answers: Mapping[str, Answer]) -> None:
        self._executable, self._script, self._answer_for = executable, script, answers
        self._solved: dict[str, _Solved] = {}
        # What ordinary mazes show too is no matter of size.
        self._usual_overflows: set[Place | None] = set()
        self._usual_crashes: set[str] = set()  # after the route is printed

    @cached_property
    def _rehearsed(self) -> tuple[Rehearsal, bool]:
        rehearsal, waits = rehearse(self._executable, self._script)
        if rehearsal.start.main and rehearsal.walks:
            self._note(Finding("run-through-main"))
        if rehearsal.style.backwards:
            self._note(Finding("printed-backwards"))
        if rehearsal.style.route_comes_first:
            self._note(Finding("route-printed-first"))
        return rehearsal, waits

    @property
    def _rehearsal(self) -> Rehearsal:
        return self._rehearsed[0]

    def solves_directly(self, case: Case, file_text: str) -> bool:
        """Whether the loader and the solver, given this file, print a legal path."""
        job = replace(Start().job(self._script, case), files={self._script.file: file_text.encode()})
        return is_legal(self._read(next(executions(self._executable, [job])), case).walk, case)

    def halts_on(self, case: Case) -> bool:
        """Beyond ordinary mazes an overflow fails the case, so there is no need to see what it leads to."""
        return not self._script.is_ordinary(case) and not self._usual_overflows

    def size_fault(self, run: Execution, case: Case) -> Finding | None:
        """The first overflow that ordinary mazes do not show."""
        for misuse in () if self._script.is_ordinary(case) else run.misuses:
            if misuse.label == _OVERFLOW and misuse.place not in self._usual_overflows:
                return replace(misuse, verdict=Verdict.CRASHED)
        return None

    def restart(self) -> None:
        self._solved = {
            name: solved
            for name, solved in self._solved.items()
            if solved.case.group not in LADDER_GROUPS or solved.run.fault
        }

    def _answers(self, calls: Sequence[Call]) -> Iterator[Outcome]:
        wants_route = self._answer_for[calls[0].function] is Answer.LAST_PATH
        rehearsal, waits = self._rehearsed
        fault = rehearsal.unreadable(waits)
        if not fault and wants_route and rehearsal.may_tell_route(waits):
            fault = unmarked("route-may-be-elsewhere")
        if fault:
            yield Outcome(None, self._told(fault), rehearsal.runs[0].output[:SHOWN_OUTPUT], fatal=True)
            return
        for solved in self._solve(map(case_of, calls)):
            yield self._outcome(solved, wants_route)

    def _solve(self, cases: Iterable[Case]) -> Iterator[_Solved]:
        # Ordinary mazes make a batch of their own, since they decide whether an overflow halts the others.
        for _, batch in groupby(cases, self._script.is_ordinary):
            asked = list(batch)
            fresh = {case.id: case for case in asked if case.id not in self._solved}
            runs = self._run(self._rehearsal.start, fresh.values())
            for case in asked:
                if case.id not in self._solved:
                    self._remember(next(runs))
                yield self._solved[case.id]

    def _run(self, start: Start, cases: Iterable[Case]) -> Iterator[_Solved]:
        asked = list(cases)
        jobs = [start.job(self._script, case, self.halts_on(case)) for case in asked]
        for case, run in zip(asked, executions(self._executable, jobs), strict=True):
            yield _Solved(case, replace(run, output=run.output[:SHOWN_OUTPUT]), self._read(run, case))

    def _read(self, run: Execution, case: Case) -> Printed:
        return Printed([], []) if run.hung else self._rehearsal.style.read(plain(run.output), case)

    def _remember(self, solved: _Solved) -> None:
        self._solved[solved.case.id] = solved
        if self._script.is_ordinary(solved.case):
            run = solved.run
            self._usual_overflows.update(each.place for each in run.misuses if each.label == _OVERFLOW)
            if run.fault and solved.has_route:
                self._usual_crashes.add(run.fault.label)

    def _outcome(self, solved: _Solved, wants_route: bool) -> Outcome:
        case, run, printed = solved
        if overflow := self.size_fault(run, case):
            # It ended the run at once, so it is no reason to leave other mazes out.
            return Outcome(None, overflow, run.output, "list", run.seconds, run.hung)
        # The route is a right path, whatever positions were logged before it.
        path = printed.route if wants_route or solved.has_route else printed.walk
        is_whole = solved.has_route or (not wants_route and path[-1:] == case.key["route"][-1:])
        fault = None if is_whole and self._is_harmless(run.fault, case) else run.fault
        if not fault and not path:
            fault = Finding("prints-no-path")
        return Outcome(
            None if fault else path, fault, run.output, "list", run.seconds, bool(fault) and run.is_costly
        )

    def _is_harmless(self, fault: Finding | None, case: Case) -> bool:
        """A crash after the answer was printed takes nothing from it, unless only large mazes set it off."""
        if not fault or fault.verdict is not Verdict.CRASHED:
            return False
        return self._script.is_ordinary(case) or fault.label in self._usual_crashes

    def memory_fault(self, rounds: Sequence[Sequence[Call]]) -> Finding | None:
        """From these mazes and all that were run before, the smallest first."""
        for solved in self._solve(case_of(calls[0]) for calls in rounds):
            if solved.run.hung:
                break
        by_size = sorted(
            self._solved.values(), key=lambda each: (each.case.private, len(each.case.grid.cells))
        )
        for solved in by_size:
            if finding := self._misuse(solved):
                return on_case(solved.case, finding)
        return self._leak([solved for solved in by_size if solved.run.leaks]) or self._unset_read()

    def _unset_read(self) -> Finding | None:
        for case in self._script.samples:
            job = self._rehearsal.start.job(self._script, case)
            if finding := self._executable.unset_read([job], partial(self._read, case=case)):
                return finding
        return None

    def _misuse(self, solved: _Solved) -> Finding | None:
        run, is_ordinary = solved.run, self._script.is_ordinary(solved.case)
        if not is_ordinary and any(each.label == _OVERFLOW for each in run.misuses):
            return None  # what follows an overflow on a large maze is that overflow's doing
        if run.misuses:
            return run.misuses[0]
        if is_ordinary and run.fault and solved.has_route and run.fault.label != "compile-error":
            return replace(run.fault, params={"function": next(iter(self._answer_for))} | run.fault.params)
        return None

    def _endings(self, waits: bool) -> Iterator[Start]:
        """The freeing may come after a last question, or be done by the student's main."""
        start = self._rehearsal.start
        if waits:
            yield from (replace(start, keys=start.keys + keys) for keys in _FAREWELLS)
        if self._executable.has_main:
            first = start.keys if start.main else f"{self._script.file}\n{start.keys}"
            yield from (replace(start, main=True, keys=first + keys) for keys in ("", *_FAREWELLS))

    def _leak(self, leaking: Sequence[_Solved]) -> Finding | None:
        if not leaking:
            return None
        first = leaking[0]
        ended = None if first.run.wanted_keys else first
        for start in self._endings(first.run.wanted_keys):
            again = next(self._run(start, [first.case]))
            if again.run.fault or again.printed.route != first.printed.route:
                continue
            if again.run.misuses or not again.run.leaks:
                return _first_trouble(self._run(start, (solved.case for solved in leaking)))
            if not again.run.wanted_keys:
                ended = again
        return _first_trouble([ended]) if ended else self._told(unmarked("never-ends-by-itself"))


def _first_trouble(all_solved: Iterable[_Solved]) -> Finding | None:
    for case, run, _ in all_solved:
        if run.hung:
            break
        if finding := run.memory_fault:
            return on_case(case, finding)
    return None
