"""Has a built program run jobs, each as if in a new process and an empty folder, and gives what they left."""

import os
import re
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from grader.api.program import Files, Limits
from grader.core.errors import GraderError
from grader.core.model import Finding, Verdict
from grader.languages.cpp import protocol
from grader.languages.cpp.launcher import Launch
from grader.languages.cpp.protocol import ERRORS, OUTPUT, PROGRAM, Ending, Reply, Task
from grader.languages.cpp.toolchain import Workspace, environment
from grader.sandbox import scratch
from grader.sandbox.child import SIGNALS_FROM_OUTSIDE, Child, Exchange
from grader.sandbox.faults import MACHINE_FAULT_STATUS
from grader.sandbox.policy import MAX_FILE_BYTES

# Errors are reported and the run goes on, so that a right route is still seen. New memory is zeroed, as a
# student's own run mostly finds it, so that marks do not depend on what happens to lie there.
_SANITIZER_OPTIONS = (
    "halt_on_error=0:detect_leaks=0:handle_abort=1:handle_sigill=1:alloc_dealloc_mismatch=1:abort_on_error=0:"
    "detect_stack_use_after_return=0:detect_odr_violation=0:disable_coredump=0:print_legend=0:print_summary=0:"
    "malloc_fill_byte=0:max_malloc_fill_size=262144:malloc_context_size=2:quarantine_size_mb=16:"
    "max_allocation_size_mb=4096"
)
_LENIENT = ":alloc_dealloc_mismatch=0:new_delete_type_mismatch=0"
# Functions that change what lies outside a process's snapshot: a program that names one gets a process a job.
_LASTING_EFFECTS = re.compile(
    rb"(?:signal|sigaction|sigprocmask|alarm|setitimer|chdir|umask|mmap|mmap64|sbrk|syscall|dlopen|iconv_open"
    rb"|fesetround|feenableexcept|pthread_create|thrd_create|__tls_get_addr|__cxa_thread_atexit)\0"
    rb"|_M_start_thread"
)
_SANITIZER_STARVED = b"ERROR: AddressSanitizer failed to allocate"  # for itself, not for the program
_TOOL_LIMITS = Limits(cpu_seconds=10, wait_seconds=10)
_EXECUTABLE = f"{PROGRAM}.exe"
_MOST_JOBS_A_BATCH, _MOST_WRITTEN_FILES = 64, 20


class Remains(msgspec.Struct, frozen=True):
    """What a job left."""

    files: Files  # the driver's own, and those that the program wrote
    status: int = 0
    seconds: float = 0
    stopped: Finding | None = None  # the limit at which the sandbox ended it


class Processes:
    def __init__(self, workspace: Workspace, binary: bytes) -> None:
        self._workspace, self._binary = workspace, binary
        self._served = workspace.toolchain.served
        self._child: Child | None = None
        self._batch_size = _MOST_JOBS_A_BATCH
        self._seen: set[int] = set()
        self._overlooks_wrong_deletes = False

    def overlook_wrong_deletes(self, overlook: bool) -> None:
        if overlook != self._overlooks_wrong_deletes:
            self._overlooks_wrong_deletes = overlook
            self.close()

    @property
    def _environment(self) -> dict[str, str]:
        options = f"{_SANITIZER_OPTIONS}:symbolize={0 if self._served else 1}"
        return environment() | {"ASAN_OPTIONS": options + (_LENIENT if self._overlooks_wrong_deletes else "")}

    def run(self, tasks: Sequence[Task]) -> list[Remains]:
        """Of the first few tasks, and at least of one. Only the last can have crashed or been stopped."""
        done: list[Remains] = []
        while not done:  # the second time is in a new process
            done = self._run_batch(tasks[: self._batch_size if self._served else 1])
        # The rest of a batch that is cut short is sent in vain.
        self._batch_size = min(4 * self._batch_size, _MOST_JOBS_A_BATCH)
        if done[-1].status:
            self._batch_size = 1
        return done

    def _run_batch(self, tasks: Sequence[Task]) -> list[Remains]:
        limits = self._workspace.limits
        if all(task.job.hurried for task in tasks):
            limits = replace(limits, cpu_seconds=limits.cpu_seconds / 10)
        given = [protocol.files_for(task, limits) for task in tasks]
        child = self._started()
        left: dict[str, bytes] = {}
        child.before_emptying = lambda: left.update(_read_folder(child))
        exchange = child.ask(self._request(child, given), [task.job.size for task in tasks], limits)
        child.before_emptying = None

        replies = [protocol.read_reply(reply) for reply in exchange.replies if reply]
        done = [
            Remains(reply.files, 0, reply.seconds) for reply in replies if reply.ending is Ending.GATHERED
        ]
        if len(done) == len(tasks):
            return done
        inputs = given[len(done)]
        if exchange.fault:
            return [*done, _stopped(exchange, _without(left, inputs))]
        last = self._from_folder(child, replies[-1], inputs)
        return done if replies[-1].ending is Ending.RUN_AGAIN else [*done, last]

    def lines_at(self, offsets: Sequence[str]) -> list[str]:
        """A file and line for each offset in the program. Without a server, the sanitizer has found them."""
        symbolizer = self._workspace.toolchain.symbolizer
        if not (offsets and symbolizer and self._served):
            return []
        order = protocol.tool_order([symbolizer, "--basenames", "-e", PROGRAM, *offsets])
        exchange = self._started().ask(order, [0], _TOOL_LIMITS)
        reply = None if exchange.fault else protocol.read_reply(exchange.replies[0])
        if not reply or reply.status:  # a leak without its line would be taken for a container's
            raise GraderError(f"{symbolizer} could not find the lines of a C++ program")
        lines = reply.files[OUTPUT].decode(errors="replace").splitlines()
        return [line for line in lines if not line.startswith(symbolizer)]  # its warnings

    def _request(self, child: Child, given: list[dict[str, bytes]]) -> bytes:
        if self._served:
            return b"".join(protocol.order(files, self._is_repeated(files)) for files in given)
        scratch.fill(str(child.home), given[0], self._workspace.sandbox.user)
        return msgspec.msgpack.encode(Launch([str(child.home / _EXECUTABLE)], self._environment))

    def _is_repeated(self, files: Files) -> bool:
        """A job that is timed again gets a new process, where no answer can have been hidden away."""
        job = hash(tuple(files.values()))
        repeated = job in self._seen
        if repeated:
            self._seen.clear()
        self._seen.add(job)
        return repeated

    def _from_folder(self, child: Child, reply: Reply, inputs: Files) -> Remains:
        if reply.status in SIGNALS_FROM_OUTSIDE:
            raise GraderError("a C++ program was killed from outside")
        if scratch.is_overfull(str(child.home), {**inputs, PROGRAM: self._binary}):
            child.close()
            return Remains({}, stopped=Finding("too-many-files", verdict=Verdict.CRASHED))
        files = _without(_read_folder(child), inputs)
        scratch.empty(str(child.home), keep=_EXECUTABLE)
        if reply.status == MACHINE_FAULT_STATUS or _SANITIZER_STARVED in files.get(ERRORS, b""):
            cause = files.get(ERRORS, b"")[-200:].decode(errors="replace").strip()
            raise GraderError(f"the C++ driver could not run a program: {cause}")
        return Remains(files, reply.status, reply.seconds)

    def _started(self) -> Child:
        if self._child and self._child.alive:
            return self._child
        workspace = self._workspace
        self._child = child = workspace.start({PROGRAM if self._served else _EXECUTABLE: self._binary})
        if not self._served:
            (child.home / _EXECUTABLE).chmod(0o755)
            return child
        command = [
            workspace.toolchain.path("server.exe"),
            "confined" if workspace.sandbox.confined else "trusted",
            "once" if _LASTING_EFFECTS.search(self._binary) else "reusable",
        ]
        launch = Launch(command, self._environment, becomes=True)
        if (ready := child.ask(msgspec.msgpack.encode(launch), [0], _TOOL_LIMITS)).fault:
            raise GraderError(f"the C++ driver did not start: {ready.noise[-200:]}")
        return child

    def close(self) -> None:
        if self._child:
            self._child.close()


def _stopped(exchange: Exchange, files: Files) -> Remains:
    if exchange.fault and exchange.fault.label == "process-died":  # the server or launcher, not the program
        raise GraderError(f"the C++ driver stopped: {exchange.noise[-200:]}")
    return Remains(files, stopped=exchange.fault)


def _without(files: Files, inputs: Files) -> Files:
    return {name: content for name, content in files.items() if name not in inputs}


def _read_folder(child: Child) -> dict[str, bytes]:
    entries = [entry for entry in os.scandir(child.home) if entry.is_file(follow_symlinks=False)]
    entries.sort(key=lambda entry: (not entry.name.startswith("grader-"), entry.name))
    files = {}
    for entry in entries[: 2 * _MOST_WRITTEN_FILES]:
        if not entry.name.startswith(PROGRAM) and os.access(entry.path, os.R_OK):
            with open(entry.path, "rb", buffering=0) as file:
                files[entry.name] = file.read(min(entry.stat().st_size, MAX_FILE_BYTES))
    return files
