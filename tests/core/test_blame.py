"""Blame needs proof: when the machine fails, a result is the calm one, or ungraded and not cached.

With THOROUGH=1 in the environment, later occurrences of each operation fail too, and C++ is tried in full.
"""

import os
import shutil
import signal
import subprocess
from collections import Counter
from decimal import Decimal

import psutil
import pytest
from saboteur import Saboteur
from support import RIGHT, ROOT, lost, with_body

from grader.core.storage import Cache
from grader.grading import retries, suites
from grader.grading.grader import Grader
from grader.sandbox import fork_server, process
from grader.sandbox.child import Child
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings.assignment import Assignment

pytestmark = pytest.mark.skipif(not can_confine(), reason="needs Landlock and seccomp")
needs_compiler = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")

THOROUGH = bool(os.environ.get("THOROUGH"))
OCCURRENCES = (1, 2, 5, 13) if THOROUGH else (1,)
SETTINGS = Assignment() if THOROUGH else Assignment(near_miss=Decimal(0))  # the search for slips takes long
CPP = {"Maze.cpp": (ROOT / "tests/data/run-time/linear-cpp-stack/Maze.cpp").read_bytes()}


@pytest.fixture(autouse=True)
def one_try_on_few_cases(grader, monkeypatch):
    """A second try would hide what the first was taken for. Three cases of each group reach all our code."""
    seen, few = Counter(), []
    for case in grader.suite(grader.plugins.labs["wall-follower"]).cases:
        seen[case.group] += 1
        if case.size < 300 and (seen[case.group] <= 3 or "ahead" in case.key):
            few.append(case)
    monkeypatch.setattr(suites, "build_cases", lambda *_: few)
    monkeypatch.setattr(retries, "_FEWEST_TRIES", 1)
    monkeypatch.setattr(retries, "_PATIENCE_SECONDS", 0)


class Subject:
    """One submission, graded again and again in one sandbox."""

    def __init__(self, plugins, sandbox, folder, files, losses):
        self.files, self.cache = files, Cache(folder / "cache")
        self.grader = Grader(plugins, SETTINGS, sandbox, self.cache)
        self.calm = self.grade()
        assert lost(self.calm) == losses

    def grade(self, grader=None):
        for path in self.cache.folder.glob("result-*"):
            path.unlink()
        return (grader or self.grader).grade_files(self.files)

    def is_wronged(self, result):
        if marks(result) == marks(self.calm):
            return False
        return any(self.cache.folder.glob("result-*")) or any(check.verdict.graded for check in result.checks)


def marks(result):
    return [(check.verdict, check.near_miss) for check in result.checks]


@pytest.mark.parametrize(
    ("files", "losses", "within", "reached"),
    [
        pytest.param(
            {"maze.py": with_body("turn_left", "exit()").encode()},
            {"turn_left"},
            "",
            ["student", "languages/python/", "sandbox/fork_server_main", "sandbox/scratch", "core/storage"],
            id="python",
        ),
        pytest.param(
            CPP,
            set(),
            "" if THOROUGH else ("languages/cpp/launcher", "languages/cpp/processes"),
            ["languages/cpp/launcher"],
            id="cpp",
            marks=needs_compiler,
        ),
    ],
)
def test_each_operation_fails_in_turn(plugins, tmp_path, monkeypatch, files, losses, within, reached):
    saboteur = Saboteur(tmp_path / "saboteur")
    monkeypatch.setattr(
        fork_server, "python_command", lambda name: saboteur.command(process.python_command(name))
    )

    def in_new_sandbox():
        with Sandbox(confined=True) as sandbox, saboteur.watching():
            return subject.grade(Grader(plugins, SETTINGS, sandbox, subject.cache))

    struck, wronged = [], []
    with Sandbox(confined=True) as sandbox:
        subject = Subject(plugins, sandbox, tmp_path, files, losses)
        assert marks(in_new_sandbox()) == marks(subject.calm)
        for operation in [each for each in saboteur.operations() if each.startswith(within)]:
            for occurrence in OCCURRENCES:
                saboteur.aim(operation, occurrence)
                with saboteur.watching():
                    result = subject.grade()
                if not saboteur.has_struck:  # it is part of starting up
                    result = in_new_sandbox()
                if not saboteur.has_struck:
                    break
                struck.append(operation)
                if subject.is_wronged(result):
                    wronged.append((operation, occurrence))
    assert not wronged
    assert all(any(operation.startswith(place) for operation in struck) for place in reached)


# The C++ driver's own calls. In the worker, opening and reading would be the student's.
SERVER_CALLS = "write openat clone pread64 ftruncate read unlink pipe2 newfstatat getdents64 wait4".split()  # noqa: SIM905
WORKER_CALLS = "write dup2 lseek close_range mprotect".split()  # noqa: SIM905


@needs_compiler
@pytest.mark.skipif(
    not shutil.which("strace") or os.geteuid() != 0, reason="needs strace, and the right to use it"
)
@pytest.mark.parametrize(
    ("victim", "call"),
    [("server", call) for call in SERVER_CALLS[: None if THOROUGH else 2]]
    + [("worker", call) for call in WORKER_CALLS[: None if THOROUGH else 1]],
)
def test_each_call_of_the_cpp_driver_fails_in_turn(grader, tmp_path, monkeypatch, victim, call):
    subject = Subject(grader.plugins, grader.sandbox, tmp_path, CPP, set())
    ask, tracers = Child.ask, []

    def ask_traced(child, *arguments):
        server = psutil.Process(child._process.pid)
        victims = [server] if victim == "server" else server.children()
        if not tracers and server.name().startswith("server") and victims:
            fault = f"inject={call}:error=ENOSPC:when={occurrence}"
            command = ["strace", "-p", str(victims[0].pid), "-e", call, "-e", fault, "-o", tmp_path / "log"]
            tracers.append(subprocess.Popen(command, stderr=subprocess.PIPE))
            assert b"attached" in tracers[0].stderr.readline()
        return ask(child, *arguments)

    monkeypatch.setattr(Child, "ask", ask_traced)
    for occurrence in OCCURRENCES:
        result = subject.grade()
        tracers.pop().communicate(timeout=60)
        assert not subject.is_wronged(result), occurrence
        assert THOROUGH or "INJECTED" in (tmp_path / "log").read_text()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGXCPU"])
def test_a_signal_from_outside_is_nobodys_mistake(grader, tmp_path, monkeypatch, name):
    subject = Subject(grader.plugins, grader.sandbox, tmp_path, {"maze.py": RIGHT.encode()}, set())
    ask, asked = Child.ask, []

    def ask_and_signal(child, *arguments):
        asked.append(child)
        if len(asked) == 4:
            os.kill(child._process.pid, signal.Signals[name])
        return ask(child, *arguments)

    monkeypatch.setattr(Child, "ask", ask_and_signal)
    result = subject.grade()
    assert not subject.is_wronged(result)
    assert name in result.checks[0].findings[0].params["error"]
