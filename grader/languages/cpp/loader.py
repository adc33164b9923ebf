"""The calls to a function that loads a file into globals, and returns whether it could."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.api.dialogue import FileScript
from grader.api.execution import Execution, Job
from grader.api.program import Call, Outcome
from grader.api.signature import Kind, Signature
from grader.api.trial import case_of
from grader.console.base import SHOWN_OUTPUT, executions
from grader.console.file_program import FileProgram
from grader.core.model import Finding
from grader.languages.cpp.calling import failure, job_for
from grader.languages.cpp.executable import CppExecutable, look_at
from grader.maze.grid import OPEN, WALL


class Loader:
    def __init__(
        self, executable: CppExecutable, signature: Signature, script: FileScript, solver: FileProgram
    ) -> None:
        self._executable, self._signature, self._solver = executable, signature, solver
        self._sizes = [each for each in signature.leaves if each.kind is Kind.INTEGER]
        self._script = script
        self._refuses_missing_file: bool | None = None

    def run(self, calls: Sequence[Call]) -> Iterator[Outcome]:
        if not all(look_at(each).function in self._executable.roles for each in self._sizes):
            names = ", ".join(each.kept_in for each in self._sizes)
            yield Outcome(fault=Finding("no-size-globals", {"names": names}), fatal=True)
            return
        jobs = list(map(self._job, calls))
        yield from map(self._outcome, calls, executions(self._executable, jobs))

    def _job(self, call: Call) -> Job:
        case = case_of(call)
        is_large = not self._script.is_ordinary(case)
        walls = [] if is_large else [each for each in self._signature.leaves if each.kind is Kind.WALLS]
        looks = [look_at(each, len(case.grid.cells)) for each in (*self._sizes, *walls)]
        job = job_for([call, *(look for look in looks if look.function in self._executable.roles)], case)
        return replace(job, size=len(case.grid.cells), halt_on_overflow=self._solver.halts_on(case))

    def _outcome(self, call: Call, run: Execution) -> Outcome:
        case, shown = case_of(call), run.output[:SHOWN_OUTPUT]
        if overflow := self._solver.size_fault(run, case):
            return Outcome(fault=overflow, output=shown)
        if len(run.values) <= len(self._sizes):
            return failure(run, run.hung)
        returned, *seen = run.values
        sizes = [next(iter(each), 0) for each in seen[: len(self._sizes)]]
        cells = self._cells(call, seen[-1] if len(seen) > len(self._sizes) else None)
        fault = Finding("load-says-false") if returned is False else None
        if not fault and sizes == [case.grid.width, case.grid.height] and not self._refuses(call):
            fault = Finding("missing-file-not-refused")
        return Outcome([cells, *sizes], fault, shown, "tuple", run.seconds)

    def _refuses(self, call: Call) -> bool:
        if self._refuses_missing_file is None:
            (run,) = self._executable.execute([Job([Call(call.function, ("no-such-file.txt",))])])
            self._refuses_missing_file = list(run.values) == [False]
        return self._refuses_missing_file

    def _cells(self, call: Call, walls: list[int] | None) -> str:
        """How the cells are kept is free. They count as wrong only if the solver bears that out."""
        case = case_of(call)
        if walls is None or walls == [cell == WALL for cell in case.grid.cells]:
            return case.grid.cells
        can_solve = self._script.solve in self._executable.roles
        if can_solve and self._solver.solves_directly(case, call.files[call.args[0]]):
            return case.grid.cells
        return "".join(WALL if wall else OPEN for wall in walls)
