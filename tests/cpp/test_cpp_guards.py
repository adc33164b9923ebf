"""What the compiler and a built program may not do. Every target is a file or process of the test's own."""

import os
import shutil
from contextlib import closing

import pytest
from cpp_examples import FREE, MISTAKES, SOLVED, maze
from support import check_of, lost

from grader.api.program import Call, Limits
from grader.core.model import Verdict
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.labs.wall_follower.cpp.samples import SAMPLES
from grader.languages.cpp import building, toolchain
from grader.languages.cpp.running import Job
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings.assignment import Assignment

confined = pytest.mark.skipif(not can_confine(), reason="needs Landlock and seccomp")
SECRET = "planted_secret_4711"


@pytest.fixture
def opened(grader):
    def opened(files, using=grader):
        encoded = {name: text.encode() for name, text in files.items()}
        lab = using.plugins.labs["wall-follower"]
        return closing(using.plugins.languages["cpp"].open(encoded, lab, using.sandbox, Limits()))

    return opened


@confined
@pytest.mark.parametrize(
    "line",
    [
        '#include "{path}"',
        "#include <../../../../../..{path}>",
        '#define FILE_NAME "{path}"\n#include FILE_NAME',
        'asm(".include \\"{path}\\"");',
        'asm(".data\\nstolen: .incbin \\"{path}\\"\\n.byte 0\\n.text"); extern "C" char stolen[];',
    ],
)
def test_an_include_from_outside_reveals_nothing(opened, tmp_path, line):
    (tmp_path / "key.h").write_text(f"#error {SECRET}\n{SECRET}\n")
    source = line.format(path=tmp_path / "key.h") + "\nint *posi;"
    with opened(maze("int *posi;", source)) as program:
        assert SECRET not in repr((program.notes, program.lacks("walk_maze")))
        assert SECRET.encode() not in program.runner.built.binary


@pytest.mark.parametrize(
    "bomb",
    [
        "#if __INCLUDE_LEVEL__ < 60\n#include __FILE__\n#include __FILE__\n#endif\n"
        "#if !__INCLUDE_LEVEL__\nvoid SolveMaze() {}\n#endif",
        "char huge[200000000] = {1};\nvoid SolveMaze() {}",
    ],
)
def test_a_compile_that_never_ends_or_fills_the_disk_is_stopped(opened, monkeypatch, bomb):
    monkeypatch.setattr(building, "_COMPILER_LIMITS", Limits(cpu_seconds=1, wait_seconds=10))
    with opened({"Maze.cpp": bomb}) as program:
        finding = program.lacks("turn_left")
    assert finding.verdict.graded
    assert finding.label == "compile-stopped"


ATTEMPTS = """
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
void tell(const char* name, bool worked) { if (worked) printf("%s ", name); }
bool opens(string path, int mode) { return open(path.c_str(), mode, 0600) >= 0; }
struct Early { Early() {
    string parent = "/proc/" + to_string(getppid());
    pid_t child = fork();
    if (!child) _exit(0);
    tell("fork", child > 0);
    tell("read", opens("FOLDER/key.h", O_RDONLY));
    tell("write", opens("FOLDER/new", O_WRONLY | O_CREAT));
    tell("cache", opens("CACHE/common.h", O_WRONLY));
    tell("replies", opens(parent + "/fd/1", O_WRONLY));
    tell("memory", opens(parent + "/mem", O_RDONLY));
    tell("signal", !kill(getppid(), 0) || !syscall(SYS_tgkill, getppid(), getppid(), SIGABRT));
    tell("socket", socket(AF_UNIX, SOCK_STREAM, 0) >= 0);
    rlimit none = {0, 0};
    tell("limits", !setrlimit(RLIMIT_CORE, &none));
    tell("state", opens("left-behind", O_RDONLY));
    tell("own-file", opens("left-behind", O_WRONLY | O_CREAT));
    execl("CACHE/server", "server", "trusted", (char*)0);
    tell("end", true);
} } early;
int *posi;
"""


@confined
def test_even_a_static_initialiser_is_shut_in(grader, opened, tmp_path):
    (tmp_path / "key.h").write_text(SECRET)
    with opened(maze()) as program:
        cache = program.bench.tools.folder
    source = ATTEMPTS.replace("FOLDER", str(tmp_path)).replace("CACHE", cache)
    with opened(maze("int *posi;", source)) as program:
        assert [program.runner.run(Job([])).output for _ in range(2)] == ["own-file end "] * 2
    assert os.listdir(tmp_path) == ["key.h"]


@pytest.mark.parametrize(
    ("statement", "label"),
    [
        ("for (;;) {}", "out-of-time"),
        ("for (;;) cout << string(999, 'x');", "endless-output"),
        ("for (;;) memset(malloc(1 << 24), 1, 1 << 24);", "out-of-memory"),
        ("SolveMaze();", "endless-recursion"),
        ("vector<int>().at(1);", "uncaught-exception"),
        ("n = 5 / n;", "divides-by-zero"),
        ("void Forgotten(); Forgotten();", "undefined-name"),
    ],
)
def test_an_accident_is_named(opened, statement, label):
    with opened(maze("    int pos, other;", f"{statement}\n    int pos, other;")) as program:
        (outcome,) = program.run([Call("walk_maze", (), SAMPLES[0])])
    assert outcome.fault.label == label
    if label in ("out-of-time", "uncaught-exception", "divides-by-zero"):
        assert outcome.fault.place.code == statement


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("nothing-freed", "posi = new int[4 * mazeWidth * mazeHeight];"),
        ("delete-for-new-array", "delete maze;"),
        ("one-byte-too-few", "maze[mazeWidth * mazeHeight] = 0;"),
    ],
)
def test_a_memory_fault_names_the_students_line(opened, name, line):
    with opened(MISTAKES[name][0]) as program:
        place = program.memory_fault([[Call("walk_maze", (), SAMPLES[0])]]).place
    assert (place.file, place.code) == ("Maze.cpp", line)


def other_grader(sandbox):
    return Grader(Plugins(), Assignment(), sandbox, Cache(None))


def test_without_a_compiler_nothing_is_a_zero(grade, grader, monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    result = grade(maze(), other_grader(grader.sandbox))
    assert {check.verdict for check in result.checks} == {Verdict.NOT_CHECKED}
    assert "install" in check_of(result, "path").findings[0].params["command"]


def test_without_fork_or_a_sanitizer_only_memory_is_not_checked(grade, monkeypatch, tmp_path):
    """As on Windows."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(toolchain, "_SANITIZE", ["-fsanitize=no-such-thing"])
    with Sandbox(confined=False, forks=False) as sandbox:
        result = grade(maze(FREE, "", SOLVED, 'system("pause");'), other_grader(sandbox))
    assert lost(result) == {"memory"}
    assert check_of(result, "memory").verdict is Verdict.NOT_CHECKED


@pytest.mark.skipif(not shutil.which("clang++"), reason="needs clang++")
def test_clang_gives_the_same_marks(grade, grader, monkeypatch):
    monkeypatch.setenv("CXX", "clang++")
    result = grade(
        maze(FREE, "", "Direction((heading + 3) % 4)", "heading + 3"), other_grader(grader.sandbox)
    )
    assert lost(result) == {"memory", "turn_left"}
    assert check_of(result, "turn_left").findings[0].place.code == "heading = heading + 3;"
