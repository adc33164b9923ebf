"""Installs the other graders, each in its own environment, and has them mark a student on our cases."""

import json
import os
import pickle
import re
import shutil
import subprocess
import venv
import zipfile
from pathlib import Path

from grader.api.program import Outcome, Program
from grader.engine.marking import judge
from grader.labs.wall_follower import loading, paths
from grader.labs.wall_follower.lab import wall_follower

PEERS = Path(__file__).parent / "peers"
ENVIRONMENTS = Path(__file__).parents[1] / "build" / "peers"
NAMES = ("gradescope-utils", "pytest", "check50", "otter-grader")
CHECKS = list(wall_follower().weights)
MOVES = CHECKS[:4]
OTTER_TEST = """OK_FORMAT = False
name = {check!r}
points = 1
from otter.test_files import test_case

@test_case(points=1)
def test_it():
    from marking import once
    assert once().marks()[{check!r}]
"""


def install(name: str) -> str:
    """Gives the version."""
    if not (ENVIRONMENTS / name / "ready").exists():
        venv.create(ENVIRONMENTS / name, with_pip=True, symlinks=True, clear=True)
        kernel = ["ipykernel"] if name == "otter-grader" else []
        subprocess.run([ENVIRONMENTS / name / "bin/pip", "install", "-q", name, *kernel], check=True)
        (ENVIRONMENTS / name / "ready").touch()
    ask = f"import importlib.metadata as m; print(m.version({name!r}))"
    return subprocess.check_output([ENVIRONMENTS / name / "bin/python", "-c", ask], text=True).strip()


class _Tape(Program):
    """Answers from the key, to learn exactly which calls our own judge makes of a right submission."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.calls = folder, {}

    def run(self, calls, apart=False):
        return [self._answer(call) for call in calls]

    def _answer(self, call, memory=False):
        key, grid, args = call.case.key, call.case.grid, call.args
        if call.function in MOVES[:2]:
            check, value = call.function, key[call.function][args[0]]
        elif call.function in MOVES:
            check, value = call.function, next(to for *start, to in key["ahead"] if start == list(args[:2]))
        elif call.function == "load_maze":
            file = self.folder / f"{call.case.id}-{args[0]}"
            file.write_text(call.files[args[0]])
            check, value, args = "load_maze", (grid.cells, grid.width, grid.height), (str(file),)
            assert loading.is_loaded(call, list(value))
        else:
            check, answer = ("path", "walk") if call.function == "walk_maze" else ("duplicates", "route")
            value = key[answer]
        if memory:
            check = "memory"
        elif call.case.group == "ladder":
            check = (check, call.case.id.split("-")[1])
        elif check not in MOVES and not paths.is_ordinary(call.case):
            check = (check, "large")
        self.calls.setdefault(check, []).append((call.function, args, value))
        return Outcome(list(value) if isinstance(value, tuple) else value, seconds=call.case.size * 1e-7)

    def memory_fault(self, rounds):
        for calls in (*rounds, rounds[0]):
            for call in calls:
                self._answer(call, memory=True)

    def lacks(self, function):
        return None

    def restart(self, stand_ins=None):
        raise AssertionError("a right submission needs no restart")

    def close(self):
        pass


def prepare(cases, folder: Path) -> dict[str, str]:
    """Writes the cases for the peers, and gives the environment in which they find them."""
    shutil.copytree(PEERS, folder)
    tape = _Tape(folder)
    judge(wall_follower(), "python", tape, cases, wall_follower().weights, seeks_slips=False)
    (folder / "cases.pickle").write_bytes(pickle.dumps(tape.calls))
    with zipfile.ZipFile(folder / "otter.zip", "w") as bundle:
        bundle.writestr("otter_config.json", "{}")
        for check in CHECKS:
            bundle.writestr(f"tests/{check}.py", OTTER_TEST.format(check=check))
    return os.environ | {"MAZE_CASES": str(folder / "cases.pickle"), "PYTHONPATH": str(folder)}


def passed_checks(name: str, student: Path, environment: dict[str, str]) -> set[str]:
    """One process per student, as these tools are used, and only in their offline modes."""
    folder, programs = Path(environment["PYTHONPATH"]), ENVIRONMENTS / name / "bin"
    command = {
        "gradescope-utils": ["python", folder / "with_gradescope.py"],
        "pytest": ["pytest", "-v", "--tb=no", "-p", "no:cacheprovider", folder / "with_pytest.py"],
        "check50": ["check50", "--dev", folder / "with_check50", "-o", "json"],
        "otter-grader": ["otter", "run", "-a", folder / "otter.zip", "-o", folder / student.name, "maze.py"],
    }[name]
    if name == "otter-grader":
        (folder / student.name).mkdir(exist_ok=True)
    environment = environment | {"PATH": f"{programs}:{environment['PATH']}"}
    done = subprocess.run(command, cwd=student, env=environment, capture_output=True, text=True, check=False)
    if name == "pytest":
        return set(re.findall(r"\[(\w+)\] PASSED", done.stdout))
    if name == "check50":
        return {test["name"] for test in json.loads(done.stdout)["results"] if test["passed"]} - {"marked"}
    text = (folder / student.name / "results.json").read_text() if name == "otter-grader" else done.stdout
    return {test["name"] for test in json.loads(text)["tests"] if test.get("score")}
