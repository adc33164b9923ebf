"""Runs the Gradescope zip in a copy of that service's folders, without Landlock, and Classroom 50's script.

Needs Linux, root, g++, a package index, and a Python 3.11 or later outside root's home.
"""

import errno
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import pyseccomp
from trying import ROOT, expect, grade, put_answer, run, workshop

from grader.sandbox.pool import can_confine

LANDLOCK_CREATE_RULESET = 444  # older versions of libseccomp do not know its name
SEED = "918273645"
SETTINGS = f'seed = {SEED}\nmazes = ["hidden.txt"]\nlate = {{due = 2027-02-03 23:59:00Z, per_day = 5}}'
RIGHT = (ROOT / "submissions/right-plain/maze.py").read_text("utf-8")
OVERSTEPS = """
import os, socket
def refused(attempt):
    try:
        attempt()
    except (OSError, ImportError):
        return True
assert os.getuid()
assert refused(lambda: open("{root}/source/settings.json"))
assert refused(lambda: open("{root}/source/mazes/1/hidden.txt"))
assert refused(lambda: open("{root}/results/results.json", "w"))
assert refused(lambda: open("{reference}"))
assert refused(lambda: __import__("grader.reference"))
assert refused(lambda: __import__("rich"))
assert refused(lambda: open(f"/proc/{{os.getppid()}}/mem"))
assert refused(socket.socket) and refused(os.fork)
import colorsys, numpy.fft
raise RuntimeError("all was refused")
"""
CPP_OVERSTEPS = """
#include <cstdio>
#include <cstdlib>
// In two pieces, or the grader would take each for a file on the student's own disk, and drop the folder.
int probe = fopen("{root}/source/" "settings.json", "r") || fopen("{root}/results/" "results.json", "w")
    ? (abort(), 0) : 0;
"""


def remove_landlock() -> None:
    """For this process and all that it starts, as on a kernel without it."""
    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), LANDLOCK_CREATE_RULESET)
    calls.load()
    expect("Landlock is unavailable", not can_confine())


def try_gradescope(folder: Path) -> None:
    root, home = folder / "autograder", folder / "opt"
    grade("autograder", "gradescope", "upload.zip", cwd=folder)
    shutil.unpack_archive(folder / "upload.zip", root / "source")
    Path(shutil.copy(root / "source/run_autograder", root)).chmod(0o755)
    run("bash", root / "source/setup.sh", cwd=folder, MAZE_GRADER_HOME=str(home))
    reference = next(home.glob("venv/lib/*/site-packages/grader/reference/wall_follower/maze.py"))

    def submit(work: Path | dict[str, str], day: int = 1, **more: object) -> tuple[Any, str]:
        shutil.rmtree(root / "submission", ignore_errors=True)
        if isinstance(work, Path):
            shutil.copytree(work, root / "submission")
        else:
            (root / "submission").mkdir()
            for name, code in work.items():
                (root / "submission" / name).write_text(code)
        stamp = {"created_at": f"2027-02-0{day}T10:00:00.123456-08:00", **more}
        (root / "submission_metadata.json").write_text(json.dumps(stamp))
        log = run(root / "run_autograder", cwd=root, MAZE_GRADER_HOME=str(home))
        text = (root / "results/results.json").read_text()
        if SEED in text or "QQQ" in text:
            sys.exit(f"FAILED a secret is in the results:\n{text}")
        return json.loads(text), f"{text}\n{log}"

    for name, score in (("right-plain", 100), ("turn-left-turns-right", 97.5), ("cpp-right-plain", 100)):
        results, log = submit(ROOT / "submissions" / name)
        expect(f"{name} earns {score}", results["score"] == score and results["extra_data"]["graded"], log)
    results, log = submit(ROOT / "submissions/endless-loop")
    expect("an endless loop is stopped", "still running" in log or "more memory" in log, log)
    results, log = submit({})
    expect("an empty submission earns 0", results["score"] == 0 and results["extra_data"]["graded"], log)
    results, log = submit({"maze.py": RIGHT}, day=4)
    expect("a day late costs 5", results["score"] == 95, log)
    usual, extended = {"due_date": "2027-02-03T23:59:00Z"}, {"due_date": "2027-02-08T23:59:00Z"}
    results, log = submit({"maze.py": RIGHT}, day=7, assignment=usual, users=[{"assignment": extended}])
    expect("within an extension nothing is taken", results["score"] == 100, log)
    probe = OVERSTEPS.format(root=root, reference=reference)
    indented = "".join(f"    {line}\n" for line in probe.splitlines())
    results, log = submit({"maze.py": f"{RIGHT}\ndef turn_left(heading):\n{indented}"})
    expect("Python reaches no answer, result or network", "RuntimeError: all was refused" in log, log)
    code = (ROOT / "reference/wall_follower_cpp/Maze.cpp").read_text()
    results, log = submit({"Maze.cpp": CPP_OVERSTEPS.format(root=root) + code})
    expect("nor does C++", results["score"] == 100, log)
    (root / "source/settings.json").write_text("broken")
    results, log = submit({"maze.py": RIGHT})
    expect("a fault of ours says so", results["output"].startswith("NOT GRADED"), log)


def try_classroom50(folder: Path) -> None:
    grade("autograder", "classroom50", "bundle", cwd=folder)
    checkout = folder / "checkout"
    put_answer(checkout / "mine", "wall-follower", "python")
    for module in ("venv", "pip", "grader"):
        (checkout / f"{module}.py").write_text("raise SystemExit('a file of the student was imported')")
    service = {"CLASSROOM": "cs1", "ASSIGNMENT": "maze", "OWNER": "s01", "SUBMISSION_TAG": "submit/1"}
    service |= dict.fromkeys(("COMMIT_URL", "RELEASE_URL"), "https://example.org/1")
    run(sys.executable, folder / "bundle/autograder.py", cwd=checkout, GITHUB_ACTIONS="true", **service)
    result = json.loads((checkout / "result.json").read_text())
    expect("Classroom 50 gives 100 of 100", result["score"] == result["max-score"] == 100, result)
    expect("and every key has a value", all(result.values()), result)


if __name__ == "__main__":
    if os.geteuid():
        sys.exit(__doc__)
    with workshop() as folder:
        folder.chmod(0o755)
        (folder / "grader.toml").write_text(SETTINGS)
        (folder / "hidden.txt").write_text("5 4\n#Q###\n#QQQ#\n###Q#\n###Q#\n")
        remove_landlock()
        try_gradescope(folder)
        try_classroom50(folder)
