"""A full disk, a `ulimit`, a busy machine or a closed pipe moves no mark."""

import errno
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import pytest
from support import RIGHT, SUBMISSIONS, labels, lost, with_body

from grader.api.program import Limits
from grader.core.errors import GraderError
from grader.core.model import Verdict
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.grading.retries import Retries
from grader.sandbox import scratch
from grader.sandbox.faults import LastingError
from grader.sandbox.policy import Policy
from grader.sandbox.pool import Sandbox
from grader.sandbox.spawned import SpawnedProcess
from grader.settings.assignment import Assignment

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


class Outage:
    """A machine that fails until a given time, by a clock that only pauses move."""

    def __init__(self, seconds, error=GraderError):
        self.ends, self.error, self.now, self.tries = seconds, error, 0, 0
        self.retries = Retries(self.pause, lambda: self.now)

    def pause(self, seconds):
        self.now += seconds

    def attempt(self):
        self.tries += 1
        if self.now < self.ends:
            raise self.error("out of order")
        return "marked"

    def grade(self):
        with suppress(GraderError, OSError):
            return self.retries.run(self.attempt, 60)
        return "ungraded"


@pytest.mark.parametrize("error", [GraderError, OSError])
def test_a_few_seconds_of_trouble_are_waited_out_each_time(error):
    outage = Outage(0, error)
    for _ in range(5):
        outage.ends = outage.now + 5
        assert outage.grade() == "marked"


def test_a_lasting_fault_holds_a_class_up_once():
    outage = Outage(10**6)
    assert {outage.grade() for _ in range(300)} == {"ungraded"}
    assert outage.now < 10 and outage.tries < 3 * 300


def test_what_cannot_pass_is_not_tried_again():
    outage = Outage(1, LastingError)
    assert (outage.grade(), outage.tries) == ("ungraded", 1)


@pytest.fixture
def caching(grader, tmp_path, monkeypatch):
    """With a cache, and next to no patience."""
    monkeypatch.setattr("grader.grading.retries._PATIENCE_SECONDS", 0)
    monkeypatch.setattr(grader._judge, "_retries", Retries(grader.sandbox.pause))
    monkeypatch.setattr(grader, "cache", Cache(tmp_path))
    grader.suite(grader.plugins.labs["wall-follower"])
    return grader


def assert_ungraded(result, grader, cause):
    assert {check.verdict for check in result.checks} == {Verdict.GRADER_ERROR}
    assert cause in result.checks[0].findings[0].params["error"]
    assert not list(grader.cache.folder.glob("result-*"))


def test_on_a_full_disk_no_failure_is_believed(grade, caching, monkeypatch):
    """The student's code hides that its own write failed."""
    monkeypatch.setattr(scratch, "_LEAST_FREE_BYTES", 1 << 70)
    assert_ungraded(grade(with_body("load_maze", "return None")), caching, "is full")


def test_a_disk_that_was_full_for_a_moment_costs_nothing(grade, caching, monkeypatch):
    looks = iter([False, False, False, True, True])
    monkeypatch.setattr(scratch, "disk_is_full", lambda _: next(looks, False))
    assert not lost(grade(RIGHT))


def test_claiming_a_full_disk_earns_nothing(grade, caching):
    result = grade(with_body("turn_left", f"raise OSError({errno.ENOSPC}, 'No space')"))
    assert_ungraded(result, caching, "the process that ran the code reported")
    assert result.review


@on_linux
@pytest.mark.parametrize(
    ("option", "limit", "launches"),
    [
        ("f", "FSIZE", False),
        ("n", "NOFILE", False),
        ("v", "AS", False),
        ("d", "DATA", False),
        ("s", "STACK", True),
    ],
)
def test_no_child_starts_under_a_limit_below_ours(grader, monkeypatch, option, limit, launches):
    import resource

    real = resource.getrlimit
    low = getattr(resource, f"RLIMIT_{limit}")
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (100, 100) if kind == low else real(kind))
    with pytest.raises(LastingError, match=f"ulimit -{option}"):
        grader.sandbox.start(Policy("nothing", launches=launches), {})


@on_linux
@pytest.mark.parametrize(
    ("ulimit", "folder"),
    [("-n 12", "right-plain"), ("-f 20", "cpp-right-plain")],
)
def test_a_ulimit_gives_a_message_and_no_mark(ulimit, folder):
    command = [sys.executable, "-m", "grader", SUBMISSIONS / folder, "--json", "-", "--no-cache"]
    done = subprocess.run(
        ["bash", "-c", f'ulimit {ulimit}; exec "$@"', "bash", *command],
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (3, "")
    assert json.loads(done.stdout)["submissions"][0]["score"] is None
    assert f"ulimit {ulimit[:2]}" in done.stdout


@pytest.fixture
def with_limits(grader):
    def with_limits(sandbox=grader.sandbox, **limits):
        limited = Grader(grader.plugins, Assignment(limits=Limits(**limits)), sandbox, Cache(None))
        limited.suite = grader.suite
        return limited

    return with_limits


@pytest.mark.parametrize("forks", [True, False] if sys.platform == "linux" else [False])
def test_the_memory_limit_does_not_depend_on_when_we_look(grade, with_limits, monkeypatch, forks):
    monkeypatch.setattr("grader.sandbox.child.TICK", 0.2)
    briefly = "if heading == 3: b'x' * 30_000_000\nreturn (heading + 3) % 4"
    with Sandbox(confined=False, forks=forks) as sandbox:
        result = grade(with_body("turn_left", briefly), with_limits(sandbox, memory_mb=16))
    assert lost(result) == {"turn_left"}
    assert labels(result, "turn_left") == ["out-of-memory"]


def test_pauses_cost_no_time_and_no_mark(grade, with_limits):
    pause = "import time; time.sleep(1.5)"
    source = with_body("walk_maze", pause, with_body("remove_backtracking", pause))
    assert not lost(grade(source, with_limits(total_seconds=10)))


@pytest.mark.parametrize("dawdle", ["import threading; threading.Event().wait(0.5)", "sum(range(5_000_000))"])
def test_past_the_limit_on_a_whole_submission_there_is_no_mark(grade, with_limits, dawdle):
    result = grade(with_body("remove_backtracking", dawdle), with_limits(total_seconds=0.4))
    assert {(check.verdict, check.findings[0].label) for check in result.checks} == {
        (Verdict.NOT_CHECKED, "over-total-time")
    }
    assert result.review


@on_linux
@pytest.mark.parametrize(
    ("body", "label"), [("while True: pass", "out-of-time"), ("import time; time.sleep(99)", "waits")]
)
def test_a_starved_loop_is_told_from_sleep_where_the_system_does_not_say(
    grade, with_limits, monkeypatch, body, label
):
    """As on Windows and macOS. The child is held up for four fifths of the time."""

    def starve(process):
        while process._popen.returncode is None:
            for order, seconds in ((signal.SIGSTOP, 0.08), (signal.SIGCONT, 0.02)):
                process._popen.send_signal(order)
                time.sleep(seconds)

    def send(process, data):
        send_plainly(process, data)
        if b"turn_left" in data and b"maze.py" not in data:
            threading.Thread(target=starve, args=[process]).start()

    send_plainly = SpawnedProcess.send
    monkeypatch.setattr(SpawnedProcess, "send", send)
    monkeypatch.setattr(SpawnedProcess, "is_runnable", lambda _: None)
    with Sandbox(confined=False, forks=False) as sandbox:
        source = f"def turn_left(heading):\n    {body}\n"
        result = grade(source, with_limits(sandbox, cpu_seconds=0.2, wait_seconds=0.2))
    assert labels(result, "turn_left") == [label]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ([SUBMISSIONS / "left-hand-rule"], 1),
        (["generate", "--help"], 0),
        (["absent"], 2),
    ],
)
def test_a_closed_pipe_changes_no_status(arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as closed:
        command = [sys.executable, "-m", "grader", *arguments, "--trust"]
        assert subprocess.run(command, stdout=closed, stderr=closed, check=False).returncode == status
