"""Grades a class of examples/python-shortest, with us and with a lean gradescope-utils script."""

import argparse
import json
import os
import pickle
import random
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rivals
from harness import CORES, ROOT, grade_anew, grade_command, machine, seconds, verdicts_in

from grader.api.check import is_plain
from grader.grading.plugins import Plugins
from grader.grading.suite import build_cases
from grader.settings.reading import read_assignment

sys.path.append(str(ROOT / "tests"))
from search_answers import MISTAKES, SHORTEST
from support import edited

STUDENTS, ROUNDS = 300, 5
SETTINGS = ROOT / "examples/python-shortest/grader.toml"
MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
CELLS_ALONE = 0.3  # the share of students who return no moves
WITH_A_HEAP = edited(
    SHORTEST,
    *("from collections import deque", "from heapq import heappop, heappush"),
    *("deque([source])", "[(0, source)]"),
    *("row, col = queue.popleft()", "distance, (row, col) = heappop(queue)"),
    *("queue.append((r, c))", "heappush(queue, (distance + 1, (r, c)))"),
)


def write_class(folder: Path, seed: int, all_right: bool) -> list[Path]:
    """One in three has a mistake that the peer can tell too. Right answers differ, as a real class's do."""
    chance = random.Random(seed)
    wrong = [files["puzzle.py"] for (_, files), *_ in MISTAKES.values() if "puzzle.py" in files][:4]
    students = [folder / f"student{number:04}" for number in range(STUDENTS)]
    for number, student in enumerate(students):
        source = chance.choice((SHORTEST, SHORTEST, WITH_A_HEAP) if number % 3 or all_right else wrong)
        source = source.replace(str(MOVES).replace("'", '"'), str(dict(chance.sample([*MOVES.items()], 4))))
        if chance.random() < CELLS_ALONE:
            source = source.replace("]], letters", "]]")
        student.mkdir(parents=True)
        (student / "puzzle.py").write_text(f"{source}# {number}\n")
    return students


def write_cases(file: Path) -> None:
    labs = Plugins().labs
    assignment = read_assignment(SETTINGS, labs, None)
    lab = assignment.labs(labs)["search"]
    cases = build_cases(lab, assignment)

    def rows(chosen):
        calls = [call for case in chosen for call in lab.checks[0].calls(case)]
        return [
            (c.args[0], tuple(c.args[1]), tuple(c.args[2]), len(c.case.key["shortest"] or ())) for c in calls
        ]

    ladder = (case for case in cases if case.group == "ladder" and case.draw == 2)
    file.write_bytes(pickle.dumps((rows(filter(is_plain, cases)), rows(ladder))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the class")
    parser.add_argument("--all-right", action="store_true", help="so that no slip is sought")
    options = parser.parse_args()
    version = rivals.install("gradescope-utils")
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        students = write_class(work / "class", options.seed, options.all_right)
        write_cases(work / "cases.pickle")
        (work / "plain.toml").write_text("near_miss = 0\n" + SETTINGS.read_text().replace("solution =", "#"))

        def ours(settings: Path) -> float:
            arguments = (work / "class", "--assignment", settings, "--json", work / "ours.json")
            return grade_anew(*arguments, cache=work / "cache")

        def peer(student: Path) -> bool:
            command = [rivals.ENVIRONMENTS / "gradescope-utils/bin/python", rivals.PEERS / "described.py"]
            environment = os.environ | {"MAZE_CASES": str(work / "cases.pickle")}
            tests = json.loads(subprocess.check_output(command, cwd=student, env=environment))["tests"]
            return bool(tests[0]["score"])

        for settings in (work / "plain.toml", SETTINGS):
            grade_command(students[1], "--assignment", settings, cache=work / "cache")
        times: dict[str, list[float]] = {"plain": [], "theirs": [], "default": []}
        passed: list[bool] = []
        with ThreadPoolExecutor(CORES) as pool:
            for _ in range(ROUNDS):  # in turn, since the speed of a shared machine drifts
                passed.clear()
                times["plain"].append(ours(work / "plain.toml"))
                times["theirs"].append(seconds(lambda: passed.extend(pool.map(peer, students))))
                times["default"].append(ours(SETTINGS))
        verdicts = verdicts_in(work / "ours.json")
    plain, theirs, default = map(statistics.median, times.values())
    pairs = zip(students, passed, strict=True)
    agreed = sum((verdicts[student.name]["route"] == "passed") == mark for student, mark in pairs)
    print(f"{STUDENTS} students: {plain:.1f} s with near_miss = 0, {default:.1f} s by default")
    print(
        f"gradescope-utils {version}: {theirs:.1f} s,",
        f"{theirs / plain:.1f}× and {theirs / default:.1f}× ours;",
        end=" ",
    )
    print(f"verdicts on the route agree for {agreed}")
    ratios = (other / own for other, own in zip(times["theirs"], times["plain"], strict=True))
    print("each round with near_miss = 0:", ", ".join(f"{ratio:.2f}×" for ratio in ratios))


if __name__ == "__main__":
    main()
