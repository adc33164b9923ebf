"""The runner, as the labs' own C++ adapters use it."""

import struct
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.api import execution
from grader.api.program import Files
from grader.core.model import Finding, Place, Verdict
from grader.languages.cpp import runner
from grader.languages.cpp.building import Built
from grader.languages.cpp.mending import file_name
from grader.languages.cpp.sanitizer import Report
from grader.languages.cpp.source import Source
from grader.languages.cpp.toolchain import Bench

_SLOW_CRASH_SECONDS = 0.05


class Job(Struct, frozen=True):
    steps: Sequence[tuple[str | int, ...]]  # each a step's name, then a word, then up to three numbers
    files: Files = {}
    keys: str = ""  # what is typed
    size: int = 0
    width: int = 0
    seed: int = 1
    halt_on_overflow: bool = False


class Run(Struct, frozen=True):
    output: str
    answers: list[list[int]]  # of each step that came to its end
    seconds: float
    fault: Finding | None  # why the run did not finish
    misuses: list[Report]  # of memory; the run went on after them
    leaks: list[Report]
    written: dict[str, bytes]
    wanted_keys: bool  # it was ended while it waited for more to be typed

    @property
    def hung(self) -> bool:
        """It was stopped at a limit."""
        return bool(self.fault and self.fault.verdict is not Verdict.CRASHED)

    @property
    def is_costly(self) -> bool:
        """It failed, and too slowly to be worth seeing again on a hundred more mazes."""
        return self.hung or bool(self.fault and self.seconds > _SLOW_CRASH_SECONDS)


class Runner:
    finds_lines = False

    def __init__(self, bench: Bench, built: Built, sources: Sequence[Source]) -> None:
        self.built = built
        self._sources = {file_name(source): source for source in sources}
        self._runner = runner.Runner(bench, built.binary, self._place, list(built.broken.values()))
        self._findings: dict[Report, Finding] = {}

    def _place(self, file: str, line: int) -> Place | None:
        return self._sources[file].place(line) if file in self._sources else None

    def run(self, job: Job) -> Run:
        steps = []
        for step in job.steps:
            name, word, *numbers = (*step, 0, 0, 0, 0)[:5]
            steps.append((str(name), struct.pack("4q", *numbers, job.width) + str(word).encode()))
        plain = execution.Job((), (), job.files, job.keys, job.size, job.seed, job.halt_on_overflow)
        (done,) = self._runner.run([runner.Task(plain, steps)])
        answers = [list(memoryview(value).cast("q")) for value in done.values]
        misuses, leaks = list(map(self._report, done.misuses)), list(map(self._report, done.leaks))
        written = dict(done.written)
        return Run(done.output, answers, done.seconds, done.fault, misuses, leaks, written, done.wanted_keys)

    def _report(self, finding: Finding) -> Report:
        size = int(finding.params.get("bytes", 0))
        report = Report(finding.label, (str(finding.place),), size, "writes" in finding.params)
        self._findings[report] = finding
        return report

    def overlook_wrong_deletes(self) -> None:
        """The runner sees to that."""

    def finding(self, report: Report, verdict: Verdict = Verdict.WRONG) -> Finding:
        return replace(self._findings[report], verdict=verdict)

    def close(self) -> None:
        self._runner.close()
