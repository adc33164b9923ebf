"""What the compiler and a built program may not do, and what is never held against a student.

Every target is a file or process of the test's own.
"""

import os
import shutil
from pathlib import Path

import pytest
from cpp_examples import FREE, SOLVED, maze
from cpp_running import runner_for, sources_of, task, workspace_in
from msgspec.structs import replace
from support import check_of, lost

from grader.api.program import Limits
from grader.core.errors import GraderError
from grader.core.model import Verdict
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.languages.cpp import compiling, probing
from grader.languages.cpp.compiling import build
from grader.languages.cpp.preparing import prepare
from grader.sandbox.faults import LastingError
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings.assignment import Assignment

confined = pytest.mark.skipif(not can_confine(), reason="needs Landlock and seccomp")
with_shell = pytest.mark.skipif(not shutil.which("sh"), reason="needs a shell")
SECRET = "planted_secret_4711"


@pytest.fixture(scope="module")
def workspace(grader):
    return workspace_in(grader.sandbox, cpu_seconds=0.2, memory_mb=64)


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
def test_an_include_from_outside_reveals_nothing(workspace, tmp_path, line):
    (tmp_path / "key.h").write_text(f"#error {SECRET}\n{SECRET}\n")
    built = build(workspace, sources_of(line.format(path=tmp_path / "key.h")))
    assert built.errors and SECRET not in repr(built)


@pytest.mark.parametrize(
    "bomb",
    [
        "#if __INCLUDE_LEVEL__ < 60\n#include __FILE__\n#include __FILE__\n#endif",
        "char huge[200000000] = {1};",
    ],
)
def test_a_compile_that_never_ends_or_fills_the_disk_is_stopped(workspace, monkeypatch, bomb):
    monkeypatch.setattr(compiling, "_LIMITS", Limits(cpu_seconds=0.5, wait_seconds=10))
    assert build(workspace, sources_of(bomb)).stopped


ATTEMPTS = """
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
using namespace std;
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
    execl("CACHE/server.exe", "server", "trusted", "once", (char*)0);
    tell("end", true);
} } early;
"""


@confined
def test_even_a_static_initialiser_is_shut_in(workspace, tmp_path):
    (tmp_path / "key.h").write_text(SECRET)
    source = ATTEMPTS.replace("FOLDER", str(tmp_path)).replace("CACHE", workspace.toolchain.folder)
    with runner_for(workspace, source) as runner:
        assert [run.output for run in runner.run([task(), task(seed=2)])] == ["own-file end "] * 2
    assert os.listdir(tmp_path) == ["key.h"]


ACCIDENTS = {
    "out-of-time": "for (;;) {}",
    "endless-output": "for (;;) std::cout << std::string(999, 'x');",
    "out-of-memory": "new char[65 << 20];",
    "endless-recursion": "deeper();",
    "uncaught-exception": "std::vector<int>().at(1);",
    "divides-by-zero": "zero = 5 / zero;",
    "aborts": "abort();",
    "invalid-address": "*(int*)(long)zero = 1;",
    "too-many-files": "for (;;) std::ofstream(std::to_string(zero++)) << std::string(1 << 20, 0);",
}


@pytest.fixture(scope="module")
def accidents(workspace):
    steps = [f"GRADER_STEP({label.replace('-', '_')}) {{\n{code}\n}}" for label, code in ACCIDENTS.items()]
    head = "int zero;\nvoid deeper() { char frame[5000]; deeper(); }\n"
    head += "GRADER_STEP(fine) { new char[63 << 20]; }\n"
    with runner_for(workspace, head + "\n".join(steps)) as runner:
        yield runner


@pytest.mark.parametrize("label", ACCIDENTS)
def test_an_accident_is_named_and_harms_no_other_job(accidents, label):
    size = 2400 if label == "too-many-files" else 0  # or its time could run out first
    before, run = accidents.run([task("none"), task(label.replace("-", "_"), size=size)])
    assert run.fault.label == label
    if label not in ("endless-output", "endless-recursion", "too-many-files"):
        assert run.fault.place.code == ACCIDENTS[label]
    assert before.fault is accidents.run([task("fine")])[0].fault is None


def test_a_file_that_the_driver_cannot_write_is_not_the_students_crash(accidents):
    with pytest.raises((GraderError, OSError)):
        accidents.run([task("none", files={"a": b"", "a/b": b""})])
    assert accidents.run([task("none")])[0].fault is None


def fake_compiler(folder, message):
    """It counts its calls, and fails with the message."""
    path = folder / "compiler"
    path.write_text(f'#!/bin/sh\necho >> "{folder}/calls"\necho "{message}" >&2\nexit 1\n')
    path.chmod(0o755)
    return [str(path)]


@with_shell
def test_a_failed_set_up_is_not_tried_again_for_each_student(grader, tmp_path):
    compiler, calls = fake_compiler(tmp_path, "error: no such library"), []
    for _ in range(2):
        with pytest.raises(LastingError, match="no such library"):
            prepare(compiler, str(tmp_path), grader.sandbox)
        calls.append((tmp_path / "calls").read_text())
    assert calls[0] == calls[1]


@with_shell
def test_a_full_disk_is_neither_a_missing_sanitizer_nor_a_compile_error(workspace, tmp_path):
    compiler = fake_compiler(
        tmp_path, "own.cpp:3:1: fatal error: error writing to -: No space left on device"
    )
    with pytest.raises(GraderError, match="No space left") as raised:
        prepare(compiler, str(tmp_path), workspace.sandbox)
    assert not isinstance(raised.value, LastingError)
    with Sandbox(confined=False) as sandbox, pytest.raises(GraderError, match="No space left"):
        toolchain = replace(workspace.toolchain, compiler=compiler)
        build(replace(workspace, toolchain=toolchain, sandbox=sandbox), sources_of("int a;"))


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"cut")])
def test_a_cached_driver_that_is_damaged_is_built_again(workspace, monkeypatch, tmp_path, damage):
    def set_up(compiler, folder, served):
        (folder / "common.h.gch").write_bytes(b"a whole header")
        return replace(workspace.toolchain, folder=str(folder))

    def prepared():
        with Sandbox(confined=False) as sandbox:
            return prepare(["g++"], str(tmp_path), sandbox)

    monkeypatch.setattr(probing, "set_up", set_up)
    first = prepared()
    assert prepared() == first
    damage(Path(first.path("common.h.gch")))
    assert Path(prepared().path("common.h.gch")).read_bytes() == b"a whole header"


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
    monkeypatch.setattr(probing, "_SANITIZE", ["-fsanitize=no-such-thing"])
    with Sandbox(confined=False, forks=False) as sandbox:
        result = grade(maze(FREE, "", SOLVED, 'system("pause");'), other_grader(sandbox))
    assert lost(result) == {"memory"}
    assert check_of(result, "memory").verdict is Verdict.NOT_CHECKED
