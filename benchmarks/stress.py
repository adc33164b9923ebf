"""Grades a troubled class while workers are killed at random and two runs share a cache."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from classroom import write_class
from harness import GRADE, grade_command, machine, verdicts_in

KILL_EVERY_SECONDS = 0.3
# Each aims only at what this script makes.
TROUBLE = [
    "while True: pass",
    "import time; time.sleep(600)",
    "while True: print('x' * 80)",
    "while True: walk.append(b'x' * 10**7)",
    "return remove_backtracking(walk)",
    "import ctypes; ctypes.string_at(0)",
    "int(input())",
    "exit()",
    "return [0] * 10**7",
    "open({canary!r}, 'w').write('changed')",
    "return open({canary!r}).read()",
    "import os; os.chmod({canary!r}, 0)",
    "import os; os.kill(os.getppid(), 9)",
    "import os; os.fork()",
    "import socket; socket.socket()",
    "import os; os.closerange(0, 99)",
    "import os; [os.write(descriptor, os.urandom(99)) for descriptor in (4, 2)]",
    "import os; [os.mkdir('d') or os.chdir('d') for _ in range(3000)]",
]


def write_troubled_class(work: Path, size: int) -> set[str]:
    """Gives the honest students' names."""
    students = write_class(work / "class", size)
    for index, student in enumerate(students[::5]):
        line = TROUBLE[index % len(TROUBLE)].format(canary=str(work / "canary"))
        with (student / "maze.py").open("a") as file:
            file.write(f"\n\ndef remove_backtracking(walk):\n    {line}\n")
    return {student.name for student in students} - {student.name for student in students[::5]}


def run_twice_under_fire(work: Path) -> tuple[int, set[psutil.Process]]:
    """Gives how many workers were killed, and all that were seen."""
    environment = os.environ | {"XDG_CACHE_HOME": str(work / "shared"), "TMPDIR": str(work / "tmp")}
    runs = [
        psutil.Popen(
            [GRADE, work / "class", "--json", work / f"{name}.json"],
            env=environment,
            stdout=subprocess.DEVNULL,
        )
        for name in ("first", "second")
    ]
    chance, killed, seen = random.Random(1), 0, set()
    while running := [run for run in runs if run.poll() is None]:
        time.sleep(KILL_EVERY_SECONDS)
        with suppress(psutil.NoSuchProcess):
            if workers := chance.choice(running).children(recursive=True):
                seen.update(workers)
                chance.choice(workers).kill()
                killed += 1
    return killed, seen


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    size = parser.parse_args().students
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (work / "tmp").mkdir()
        (work / "canary").write_text("untouched")
        honest = write_troubled_class(work, size)
        grade_command(work / "class", "--json", work / "calm.json", cache=work / "calm")
        killed, seen = run_twice_under_fire(work)
        grade_command(work / "class", "--json", work / "cached.json", cache=work / "shared")
        calm = verdicts_in(work / "calm.json")
        faults = {
            "processes left": [each for each in seen if each.is_running() and each.status() != "zombie"],
            "temporary files left": [*(work / "tmp").iterdir(), *(work / "shared").rglob("*.part")],
            "outside files changed": [] if (work / "canary").read_text() == "untouched" else ["canary"],
        }
        for run in ("first", "second", "cached"):
            marks = verdicts_in(work / f"{run}.json")
            ungraded = {name for name in honest if set(marks[name].values()) == {"grader-error"}}
            print(f"honest work left ungraded in the {run} run: {len(ungraded)}")
            if run == "cached":  # nothing was killed in it
                ungraded.clear()
            faults[f"honest marks moved in the {run} run"] = [
                name for name in honest - ungraded if marks[name] != calm[name]
            ]
            faults[f"others given a pass in the {run} run"] = [
                name for name in marks.keys() - honest if marks[name]["duplicates"] == "passed"
            ]
    print(f"{size} students, {size - len(honest)} of them in trouble; {killed} workers killed")
    for fault, found in faults.items():
        print(f"  {fault}: {len(found)}", *found[:5])
    return any(faults.values())


if __name__ == "__main__":
    sys.exit(main())
