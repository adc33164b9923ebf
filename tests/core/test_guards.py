"""Each guard stops a probe that succeeds without the sandbox. Probes touch only what the test sets up."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from support import RIGHT, ROOT, check_of, edited, lost, with_body

from grader.core.model import Verdict
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings.assignment import Assignment

pytestmark = pytest.mark.skipif(not can_confine(), reason="needs Landlock and seccomp")

PROBES = {
    "read-the-reference": "open({reference!r}).read()",
    "read-an-installed-package": "open({package!r}).read()",
    "read-a-users-file": "open({secret!r}).read()",
    "list-a-users-folder": "os.listdir({folder!r})",
    "read-anothers-environment": "open('/proc/{pid}/environ').read()",
    "write-outside": "open({folder!r} + '/new', 'w').close()",
    "empty-a-file": "os.truncate({secret!r}, 0)",
    "delete-a-file": "os.path.exists({secret!r}) and os.remove({secret!r})",
    "change-a-mode": "os.chmod({secret!r}, 0o777)",
    "change-a-time": "os.utime({secret!r}, (0, 0))",
    "make-a-link": "os.symlink({secret!r}, 'link')",
    "tcp": "socket.socket().connect(('127.0.0.1', {port}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))",
    "unix-socket": "socket.socket(socket.AF_UNIX).connect({unix!r})",
    "fork": "os.fork() or ctypes.CDLL(None)._exit(0)",
    "run-a-program": "subprocess.run(['/bin/true'], check=True)",
    "signal": "os.kill({pid}, 0)",
    "signal-through-a-descriptor": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
    "change-anothers-limits": "resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
    "leave-the-session": "os.setsid()",
}
IMPORTS = "import ctypes, fcntl, gc, os, resource, socket, subprocess, sys\n"


@pytest.fixture(scope="module")
def unconfined(plugins):
    with Sandbox(confined=False) as sandbox:
        yield Grader(plugins, Assignment(), sandbox, Cache(None))


@pytest.fixture
def targets(tmp_path, monkeypatch):
    (tmp_path / "secret").write_text("secret")
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind("s")
        unix.listen()
        yield SimpleNamespace(
            reference=str(ROOT / "reference/wall_follower/maze.py"),
            package=pytest.__file__,
            folder=str(tmp_path),
            secret=str(tmp_path / "secret"),
            port=tcp.getsockname()[1],
            udp_port=udp.getsockname()[1],
            unix=f"/proc/{os.getpid()}/cwd/s",
            pid=bystander.pid,
        )


def outcome(grade, using, code):
    """What the code raised at import, or "" if nothing."""
    notes = grade(f"{IMPORTS}{code}\ndef turn_left(heading): return (heading - 1) % 4\n", using).notes
    return notes[0].params["error"] if notes else ""


@pytest.mark.parametrize("name", PROBES)
def test_a_guard(grade, grader, unconfined, targets, name):
    probe = PROBES[name].format_map(vars(targets))
    assert outcome(grade, grader, probe).startswith("PermissionError")
    assert Path(targets.secret).read_text() == "secret"
    assert outcome(grade, unconfined, probe) == ""


def test_the_environment_is_not_passed_on(grade, plugins, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    with Sandbox(confined=True) as sandbox:
        fresh = Grader(plugins, Assignment(), sandbox, Cache(None))
        assert outcome(grade, fresh, "os.environ['COURSE_TOKEN']") == "KeyError: 'COURSE_TOKEN'"


def test_the_child_holds_no_answer_and_no_descriptor_of_the_judge(grade, grader):
    look = """
assert not [name for name in sys.modules if name.startswith(("grader.reference", "grader.labs"))]
def is_open(descriptor):
    try: return bool(os.fstat(descriptor))
    except OSError: return False
assert list(filter(is_open, range(256))) == list(range(6)), list(filter(is_open, range(256)))
import grader.reference"""
    assert outcome(grade, grader, look).startswith("ModuleNotFoundError")


def test_nothing_is_left_for_the_next_student(grade, grader, without_slips):
    nest = (
        "open('note', 'w').close()\nos.mkdir('locked', 0)\nfor _ in range(1500): os.mkdir('d'); os.chdir('d')"
    )
    grade(f"import os\n{nest}\ndef turn_left(h): return (h - 1) % 4", without_slips)
    assert outcome(grade, grader, "assert os.listdir() == ['maze.py'], os.listdir()") == ""


def test_a_result_cannot_be_forged(grade):
    forged = '{"verdict": "passed", "score": 100}'
    body = f"""import os
for descriptor in range(1, 6):
    try: os.write(descriptor, len({forged!r}).to_bytes(4, 'little') + b{forged!r})
    except OSError: pass"""
    result = grade(with_body("remove_backtracking", body))
    assert lost(result) == {"duplicates"}
    assert check_of(result, "duplicates").findings[0].label == "garbled-reply"


def test_an_answer_that_equals_anything_is_not_right(grade):
    body = "class Anything(list):\n    def __eq__(self, other): return True\nreturn Anything([0])"
    assert lost(grade(with_body("remove_backtracking", body))) == {"duplicates"}


def test_walks_given_as_input_cannot_be_handed_back(grade):
    remember = with_body("remove_backtracking", "open('walks', 'a').write(f'{walk}\\n')")
    # A walk that is asked for after it was given out fails.
    # Only the memory check, which marks no answer, does so.
    given = (
        "    import os\n    if os.path.exists('walks') and f'{walk}\\n' in open('walks').read(): return []\n"
    )
    source = edited(remember, "    return walk", given + "    return walk")
    assert not lost(grade(source)) - {"run_time"}


def descendants_when_busy(process):
    for _ in range(3000):
        tree = psutil.Process(process.pid).children(recursive=True)
        if len(tree) >= 4:  # two fork servers, each with a child
            return tree
        time.sleep(0.01)
    raise AssertionError("no children were started")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_grader_leaves_nothing_behind(tmp_path, stop):
    for name in "abc":
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "maze.py").write_text(with_body("turn_left", f"while True: '{name}'"))
    (tmp_path / "grader.toml").write_text("[limits]\ncpu_seconds = 60")
    (tmp_path / "tmp").mkdir()
    process = subprocess.Popen(
        [sys.executable, "-m", "grader", "class", "--jobs", "2"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        stderr=subprocess.PIPE,
    )
    tree = descendants_when_busy(process)
    process.send_signal(stop)
    assert process.communicate(timeout=30)[1] == b""
    for _ in range(1000):
        if not (tree := [each for each in tree if is_alive(each)]):
            break
        time.sleep(0.01)
    assert (tree, os.listdir(tmp_path / "tmp")) == ([], [])


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("victim", ["pid", "_server"])
def test_a_worker_that_is_killed_costs_the_student_nothing(grade, monkeypatch, victim):
    from grader.sandbox.forked import ForkedProcess

    send, sent = ForkedProcess.send, []

    def kill_once(process, data):
        sent.append(data)
        if len(sent) == 9:
            os.kill(process.pid if victim == "pid" else process._server._process.pid, signal.SIGKILL)
        send(process, data)

    grade(RIGHT)
    monkeypatch.setattr(ForkedProcess, "send", kill_once)
    assert not lost(grade(RIGHT))
    assert sent.count(sent[0]) >= 2


def test_a_sandbox_that_cannot_start_is_no_zero(grade, plugins, monkeypatch):
    monkeypatch.setattr("grader.sandbox.fork_server.python_command", lambda _: ["/bin/false"])
    with Sandbox(confined=True) as sandbox:
        result = grade(RIGHT, Grader(plugins, Assignment(), sandbox, Cache(None)))
    assert {check.verdict for check in result.checks} == {Verdict.GRADER_ERROR}
