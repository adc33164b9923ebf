"""Running a built program, in a fresh process and an emptied folder for each job."""

import os
import re
from collections.abc import Sequence
from contextlib import closing

from msgspec import Struct
from msgspec.structs import replace

from grader.api.program import Files, Limits
from grader.core.errors import GraderError
from grader.core.model import Finding, Place, Verdict
from grader.core.text import as_text, clean
from grader.languages.cpp.building import PROGRAM, Built
from grader.languages.cpp.launcher import LOG, Launch
from grader.languages.cpp.sanitizer import Report, read_leaks, read_reports
from grader.languages.cpp.source import Source
from grader.languages.cpp.toolchain import Bench, ask, environment
from grader.sandbox import scratch
from grader.sandbox.child import Child, Exchange

# Errors are reported and the run goes on, so that a right route is still seen. New memory is zeroed, as a
# student's own run mostly finds it, so that marks do not depend on what happens to lie there.
_SANITIZER_OPTIONS = (
    "halt_on_error=0:detect_leaks=0:handle_abort=1:handle_sigill=1:alloc_dealloc_mismatch=1:abort_on_error=0:"
    "detect_stack_use_after_return=0:detect_odr_violation=0:disable_coredump=0:print_legend=0:print_summary=0:"
    "malloc_fill_byte=0:max_malloc_fill_size=1048576:malloc_context_size=2:quarantine_size_mb=16:"
    "max_allocation_size_mb=4096"
)
_LENIENT = ":alloc_dealloc_mismatch=0:new_delete_type_mismatch=0"
_TOOL_LIMITS = Limits(cpu_seconds=10, wait_seconds=10)
_SLOW_CRASH_SECONDS = 0.05
_DRIVERS_FILES = ("grader-output", "grader-errors", "grader-answers")
_ENTER_KEYS = "\n" * 20  # for each "press Enter to go on"
_THROWN = re.compile(r"terminate called after throwing an instance of '(.*)'(?:\n +what\(\): +(.*))?")
_VERDICTS = {"out-of-memory": Verdict.OUT_OF_MEMORY}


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
    def __init__(self, bench: Bench, built: Built, sources: Sequence[Source]) -> None:
        self._bench, self.built = bench, built
        self._sources = {source.index: source for source in sources}
        self._child: Child | None = None
        self._places: dict[tuple[str, ...], Place | None] = {}
        self.finds_lines = bool(bench.tools.symbolizer) or not bench.tools.served
        symbolize = f":symbolize={int(not bench.tools.served)}"
        self._environment = environment() | {"ASAN_OPTIONS": _SANITIZER_OPTIONS + symbolize}

    def run(self, job: Job) -> Run:
        script = [f"{int(job.halt_on_overflow)} {job.width} {job.seed}"]
        script += [" ".join(map(str, (*step, 0, 0, 0, 0)[:5])) for step in job.steps]
        files = {
            "grader-job": "\n".join(script).encode(),
            "grader-keys": (job.keys + _ENTER_KEYS).encode(),
            **job.files,
        }
        exchange, left = self._execute(files, job.size)
        log = as_text(left.get("grader-errors", b""))
        printed = left.get("grader-output", b"")
        most = self._bench.limits.output_for(job.size)
        status, micros = map(int, exchange.replies[0].split()) if exchange.replies else (0, 0)
        reports = read_reports(log)
        fault = exchange.fault
        if (
            len(printed) > most or len(log) > most + (1 << 17) or status == -25
        ):  # past the limit on a file's size
            fault = Finding("endless-output", verdict=Verdict.OUT_OF_TIME)
        elif fault:
            fault = replace(fault, place=self.place(reports[-1]) if reports else None)
        elif not log.endswith("grader: finished\n") and not (status == 0 and not reports):
            fault = self._crash(log, reports, status)
        lines = left.get("grader-answers", b"")[: 1 << 20].split(b"\n")[:-1]
        return Run(
            as_text(printed[:most]).replace("\r\n", "\n"),
            [[int(number) for number in re.findall(rb"-?\d{1,19}", line)] for line in lines],
            micros / 1e6,
            fault,
            [report for report in reports if not report.is_fatal],
            read_leaks(log),
            {name: data for name, data in left.items() if not name.startswith("grader-")},
            "grader: no more keys" in log,
        )

    def overlook_wrong_deletes(self) -> None:
        """Once one has been seen: each report costs more than the rest of its run."""
        if _LENIENT not in self._environment["ASAN_OPTIONS"]:
            self._environment["ASAN_OPTIONS"] += _LENIENT
            self.close()

    def _execute(self, files: dict[str, bytes], size: int) -> tuple[Exchange, dict[str, bytes]]:
        """The exchange, and the files that the run made or changed."""
        bench, child = self._bench, self._started()
        home = str(child.home)
        if bench.tools.served:
            # Written anew each time, so that a run cannot leave anything for the next even in this file.
            files[PROGRAM] = self.built.binary
        scratch.fill(home, files, bench.sandbox.user)
        request = (
            None if bench.tools.served else Launch([os.path.join(home, f"{PROGRAM}.exe")], self._environment)
        )
        left: dict[str, bytes] = {}

        def collect() -> None:
            for entry in os.scandir(home):
                if (
                    entry.name not in files
                    and not entry.name.startswith(PROGRAM)
                    and entry.is_file(follow_symlinks=False)
                    and len(left) < 20
                ):
                    with open(entry.path, "rb", buffering=0) as file:
                        left[entry.name] = file.read(min(entry.stat().st_size, 1 << 24))

        child.before_emptying = collect
        exchange = ask(child, request, size, bench.limits)
        child.before_emptying = None
        if child.alive:
            if set(os.listdir(home)).difference(files, _DRIVERS_FILES) and scratch.is_overfull(home, files):
                child.close()
                return Exchange([], 0, Finding("too-many-files", verdict=Verdict.CRASHED)), {}
            collect()
            scratch.empty(home, keep=f"{PROGRAM}.exe" * (not bench.tools.served))
        return exchange, left

    def _started(self) -> Child:
        if self._child and self._child.alive:
            return self._child
        bench = self._bench
        self._child = child = bench.start({})
        if bench.tools.served:
            command = [bench.tools.path("server"), "confined" if bench.sandbox.confined else "trusted"]
            ready = ask(child, Launch(command, self._environment, becomes=True), 0, _TOOL_LIMITS)
            if ready.fault or not ready.replies[0].startswith(b"0 "):
                child.close()
                raise GraderError("the C++ driver cannot confine a program here")
        else:
            program = child.home / f"{PROGRAM}.exe"
            program.write_bytes(self.built.binary)
            program.chmod(0o755)
        return child

    def _crash(self, log: str, reports: list[Report], status: int) -> Finding:
        errors = list(self.built.broken.values())
        if found := re.search(r"\ngrader: broken (-?\d{1,3})\n", log):
            index = int(found[1])
            return (
                errors[index]
                if 0 <= index < len(errors)
                else Finding("needs-unwritten", verdict=Verdict.MISSING)
            )
        if found := re.search(r"undefined symbol: (?:_Z[A-Z]*(\d{1,3}))?(\w+)", log):
            name = found[2][: int(found[1] or 100)]
            undefined = Finding("undefined-name", {"name": name}, Verdict.CRASHED)
            return next(iter(self.built.errors), undefined)  # a missing brace hides what comes after it
        if not reports:
            return Finding("process-died", {"status": status}, Verdict.CRASHED)
        # A crash after an overflow is most likely its doing.
        cause = next((report for report in reports if report.label == "overflow"), reports[-1])
        finding = self.finding(cause, _VERDICTS.get(cause.label, Verdict.CRASHED))
        if cause.label == "aborts" and (thrown := _THROWN.search(log)):
            error = clean(": ".join(filter(None, thrown.groups())))
            return replace(finding, label="uncaught-exception", params={"error": error})
        return finding

    def finding(self, report: Report, verdict: Verdict = Verdict.WRONG) -> Finding:
        params: dict[str, str | int] = {"bytes": report.bytes} if report.bytes else {}
        return Finding(report.label, params, verdict, place=self.place(report))

    def place(self, report: Report) -> Place | None:
        """The innermost line that the student wrote: library templates are built into the program too."""
        if report.frames not in self._places:
            offsets = [frame for frame in report.frames if frame.startswith("0x")]
            lines = self._symbolized(offsets) if offsets else "\n".join(report.frames)
            own = re.findall(r"\bstudent(\d{1,6})\.(?:cpp|h):(\d{1,7})", lines)
            places = (
                self._sources[int(file)].place(int(line)) for file, line in own if int(file) in self._sources
            )
            self._places[report.frames] = next(places, None)
        return self._places[report.frames]

    def _symbolized(self, offsets: list[str]) -> str:
        if not self._bench.tools.symbolizer:
            return ""
        command = [self._bench.tools.symbolizer, "-e", PROGRAM, *offsets]
        with closing(self._bench.start({PROGRAM: self.built.binary})) as child:
            exchange = ask(child, Launch(command, environment()), 0, _TOOL_LIMITS)
            return "" if exchange.fault else (child.home / LOG).read_text("utf-8", "replace")

    def close(self) -> None:
        if self._child:
            self._child.close()
