"""Runs a built program, and tells what came of each job in the student's own lines."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from grader.api.execution import Execution
from grader.core.model import Finding, Place, Verdict
from grader.core.text import as_text, clean
from grader.languages.cpp.processes import Processes, Remains
from grader.languages.cpp.protocol import ANSWERS, ERRORS, OUTPUT, read_answers
from grader.languages.cpp.protocol import Task as Task
from grader.languages.cpp.sanitizer import SanitizerReport, plain_name, read_reports, read_sites
from grader.languages.cpp.toolchain import Workspace

_THROWN = re.compile(r"terminate called after throwing an instance of '(.*)'(?:\n +what\(\): +(.*))?")
_BROKEN = re.compile(r"\ngrader: broken (-?\d{1,3})\n")
_UNDEFINED = re.compile(r"undefined symbol: (\w{1,300})")
_NOT_THE_STUDENTS = re.compile(r"\ngrader: |={10}|==\d+==")  # the driver's lines, and the sanitizer's
_PEAK = re.compile(r"\ngrader: peak (\d{1,15})\n")
_FILE_AND_LINE = re.compile(r"([\w.+-]+):(\d{1,7})\b")
_FILE_TOO_LARGE = -25  # SIGXFSZ
_REPORTS_BYTES = 1 << 17
_TIMES_FOR_A_HABIT = 2
_MOST_LEAKS, _ALL_SITES = 16, 1024


class Runner:
    """`place` gives the student's line for one of a compiled file; `broken`, what grader_broken means."""

    def __init__(
        self,
        workspace: Workspace,
        binary: bytes,
        place: Callable[[str, int], Place | None],
        broken: Sequence[Finding] = (),
    ) -> None:
        self._workspace, self._place, self._broken = workspace, place, broken
        self._processes = Processes(workspace, binary)
        self._places: dict[str, Place | None] = {}
        self._wrong_deletes: dict[frozenset[str], list[Finding | None]] = {}  # of each run of these steps
        self._without_line: set[str] = set()

    def run(self, tasks: Sequence[Task]) -> list[Execution]:
        """In order, stopping after a costly one."""
        executions: list[Execution] = []
        while len(executions) < len(tasks) and not (executions and executions[-1].is_costly):
            for execution, _ in self._run_some(tasks[len(executions) :]):
                executions.append(execution)
                if execution.is_costly:
                    break
        return executions

    def _run_some(self, tasks: Sequence[Task]) -> Iterator[tuple[Execution, str]]:
        """The first few, each with its log.

        Reporting a wrong delete takes longer than a whole job, and would count in its time. So one that the
        same steps have made every time is taken as read.
        """
        steps = _step_names(tasks[0])
        history = self._wrong_deletes.setdefault(steps, [])
        habitual = history[0] if len(history) >= _TIMES_FOR_A_HABIT and all(history) else None
        self._processes.overlook_wrong_deletes(bool(habitual))
        if any(history):
            tasks = list(takewhile(lambda task: _step_names(task) == steps, tasks))
        for task, remains in zip(tasks, self._processes.run(tasks), strict=False):
            log = remains.files.get(ERRORS, b"").decode(errors="replace")
            execution = self._execution(task, remains, log)
            if habitual:
                execution = replace(execution, misuses=[*execution.misuses, habitual])
            elif _step_names(task) == steps:
                history.append(
                    next((each for each in execution.misuses if each.label == "wrong-delete"), None)
                )
            yield execution, log

    def unset_read(self, tasks: Sequence[Task], meaning: Callable[[Execution], object]) -> Finding | None:
        """The first variable or block that changes how a task goes, if it starts as rubbish, not zeros."""
        for task in tasks if self._workspace.toolchain.sanitized else ():
            if finding := self._unset_read(task, meaning):
                return finding
        return None

    def _unset_read(self, task: Task, meaning: Callable[[Execution], object]) -> Finding | None:
        def attempt(rubbish_sites: int) -> tuple[object, list[SanitizerReport]]:
            ((execution, log),) = self._run_some([replace(task, rubbish_sites=rubbish_sites)])
            misuses = {misuse.label for misuse in execution.misuses}
            sites = read_sites(log, "unset-variable", "unset-memory")
            return (meaning(execution), execution.fault is None, misuses), sites

        usual, _ = attempt(0)
        spoiled, sites = attempt(_ALL_SITES)
        if spoiled == usual or attempt(0)[0] != usual:  # the second: it goes otherwise by itself
            return None
        first = bisect_left(range(len(sites)), True, key=lambda index: attempt(index + 1)[0] != usual)
        if first == len(sites):
            return None
        return Finding(sites[first].label, place=self._innermost(sites[first]))

    def close(self) -> None:
        self._processes.close()

    def _execution(self, task: Task, remains: Remains, log: str) -> Execution:
        printed = remains.files.get(OUTPUT, b"")
        most = self._workspace.limits.output_for(task.job.size)
        reports = read_reports(log)
        leaks = sorted(read_sites(log, "memory-not-freed")[:_MOST_LEAKS], key=lambda leak: -leak.bytes)
        self._find_lines([*reports, *leaks])
        if len(printed) > most or len(log) > most + _REPORTS_BYTES or remains.status == _FILE_TOO_LARGE:
            remains = replace(remains, stopped=Finding("endless-output", verdict=Verdict.OUT_OF_TIME))
        peak = _PEAK.search(log)
        return Execution(
            as_text(printed[:most]).replace("\r\n", "\n"),
            read_answers(remains.files.get(ANSWERS, b""))[: len(task.steps)],
            remains.seconds,
            self._fault(remains, log, reports),
            [self._finding(report) for report in reports if not report.is_fatal],
            [self._finding(leak) for leak in leaks if self._is_students_own(leak)],
            int(peak[1]) if peak else 0,
            {name: data for name, data in sorted(remains.files.items()) if not name.startswith("grader-")},
            "grader: no more keys" in log,
            _NOT_THE_STUDENTS.split(log, maxsplit=1)[0],
        )

    def _is_students_own(self, leak: SanitizerReport) -> bool:
        """Not what a container holds: exit() leaves that behind, and a leaked container is told by itself."""
        return bool(self._innermost(leak) or self._without_line.intersection(leak.frames))

    def _fault(self, remains: Remains, log: str, reports: list[SanitizerReport]) -> Finding | None:
        if not remains.stopped and remains.status == 0:
            return None
        if not remains.stopped and (unbuilt := self._unbuilt(log)):
            return unbuilt
        # A crash or a hang after an overflow is most likely its doing.
        if overflow := next((report for report in reports if report.label == "overflow"), None):
            return self._finding(overflow, remains.stopped.verdict if remains.stopped else Verdict.CRASHED)
        if remains.stopped:
            return replace(remains.stopped, place=self._innermost(reports[-1]) if reports else None)
        if not reports:
            return Finding("process-died", {"status": remains.status}, Verdict.CRASHED)
        return self._crash(reports[-1], log)

    def _crash(self, cause: SanitizerReport, log: str) -> Finding:
        if cause.label == "out-of-memory":
            return self._finding(cause, Verdict.OUT_OF_MEMORY)
        finding = self._finding(cause, Verdict.CRASHED)
        if cause.label == "aborts" and (thrown := _THROWN.search(log)):
            error = clean(": ".join(filter(None, thrown.groups())))
            return replace(finding, label="uncaught-exception", params={"error": error})
        return finding

    def _unbuilt(self, log: str) -> Finding | None:
        if found := _BROKEN.search(log):
            if 0 <= int(found[1]) < len(self._broken):
                return self._broken[int(found[1])]
            return Finding("needs-unwritten", verdict=Verdict.MISSING)
        if found := _UNDEFINED.search(log):
            return Finding("undefined-name", {"name": plain_name(found[1])}, Verdict.CRASHED)
        return None

    def _finding(self, report: SanitizerReport, verdict: Verdict = Verdict.WRONG) -> Finding:
        facts = {"bytes": report.bytes, "writes": int(report.writes)}
        params: dict[str, str | int] = {name: value for name, value in facts.items() if value}
        return Finding(report.label, params, verdict, place=self._innermost(report))

    def _innermost(self, report: SanitizerReport) -> Place | None:
        """The first line that the student wrote: library templates are built into the program too."""
        self._find_lines([report])
        return next(filter(None, map(self._places.get, report.frames)), None)

    def _find_lines(self, reports: Iterable[SanitizerReport]) -> None:
        frames = sorted({frame for report in reports for frame in report.frames} - self._places.keys())
        offsets = [frame for frame in frames if ":" not in frame]
        lines = dict(zip(offsets, self._processes.lines_at(offsets), strict=False))
        for frame in frames:
            found = _FILE_AND_LINE.search(lines.get(frame, frame))
            self._places[frame] = self._place(found[1], int(found[2])) if found else None
            if not found:
                self._without_line.add(frame)


def _step_names(task: Task) -> frozenset[str]:
    return frozenset(name for name, _ in task.steps)
