"""Grades one Python class with us and with four peers, on the same cases and cores, and prints ratios."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rivals
from classroom import write_class
from harness import CORES, ROOT, engine, grade_command, machine, seconds, verdicts_in

OTTER_SAMPLE = 10
# check50 would start a process for each test, and otter-grader is slow enough.
PER_CASE = ("gradescope-utils", "pytest")
REPEATS = 15


def compare_class(work: Path, size: int, environment: dict[str, str], peers: dict[str, str]) -> None:
    """We run before and after each peer, since the speed of a shared machine drifts."""
    students = write_class(work / "class", size)

    def ours() -> float:
        arguments = (work / "class", "--no-cache", "--json", work / "ours.json")
        return seconds(lambda: grade_command(*arguments, cache=work / "cache"))

    def own_code(student: Path) -> float:
        command = [sys.executable, Path(environment["PYTHONPATH"], "marking.py"), student / "maze.py"]
        return float(subprocess.check_output(command, env=environment))

    times = [ours()]
    passed = {
        name: {c for c, verdict in checks.items() if verdict == "passed"}
        for name, checks in verdicts_in(work / "ours.json").items()
    }
    with ThreadPoolExecutor(CORES) as pool:
        floor = sum(pool.map(own_code, students)) / CORES
        times.append(ours())
        taken = statistics.mean(times)
        print(
            f"A class of {size}: {taken:.1f} s, {taken / floor:.2f}× the students' own code ({floor:.1f} s)"
        )
        forms = [(name, form) for name in peers for form in ("check", "case")[: 1 + (name in PER_CASE)]]
        for name, form in forms:
            sample = students[:: max(1, size // OTTER_SAMPLE)] if name == "otter-grader" else students
            marks: list[set[str]] = []
            settings = environment | {"MAZE_TEST_PER_CASE": "yes" * (form == "case")}
            jobs = ([name] * len(sample), sample, [settings] * len(sample))
            taken = seconds(
                lambda marks=marks, jobs=jobs: marks.extend(pool.map(rivals.passed_checks, *jobs))
            )
            times.append(ours())
            differences = [
                (theirs & set(rivals.CHECKS)) ^ passed[each.name]
                for each, theirs in zip(sample, marks, strict=True)
            ]
            taken *= size / len(sample)
            print(
                f"  {name} {peers[name]}, a test per {form}: {taken:.1f} s,"
                f" {taken / statistics.mean(times[-2:]):.1f}× ours ({taken / floor:.1f}× own code);",
                f"marks agree for {differences.count(set())} of {len(sample)}",
                *set().union(*differences),
            )


def compare_one(work: Path, environment: dict[str, str]) -> None:
    mine = Path(shutil.copytree(ROOT / "submissions/right-plain", work / "mine"))
    source = (mine / "maze.py").read_text()
    samples: dict[str, list[float]] = {"edited": [], "pytest": [], "first": [], "loops": []}
    grade_command(mine, cache=work / "cache")
    for number in range(REPEATS):
        (mine / "maze.py").write_text(f"{source}# edit {number}\n")
        samples["edited"].append(seconds(lambda: grade_command(mine, cache=work / "cache")))
        samples["pytest"].append(seconds(lambda: rivals.passed_checks("pytest", mine, environment)))
        samples["first"].append(
            seconds(lambda number=number: grade_command(mine, cache=work / f"new{number}"))
        )
        (mine / "maze.py").write_text(
            source.replace("        walk.append(pos)", f"        continue  # {number}")
        )
        samples["loops"].append(seconds(lambda: grade_command(mine, cache=work / "cache")))
    edited, pytest, first, loops = map(statistics.median, samples.values())
    print(f"grade mine/ after an edit: {edited:.2f} s, {edited / pytest:.2f}× pytest ({pytest:.2f} s)")
    print(f"  first run ever: {first:.2f} s; looping on every maze: {loops:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--peers", nargs="*", choices=rivals.NAMES, default=rivals.NAMES)
    options = parser.parse_args()
    peers = {name: rivals.install(name) for name in options.peers}
    rivals.install("pytest")
    print(machine())
    with tempfile.TemporaryDirectory() as folder, engine() as grader:
        work = Path(folder)
        environment = rivals.prepare(grader.suite(grader.plugins.labs["wall-follower"]).cases, work / "peers")
        compare_class(work, options.students, environment, peers)
        compare_one(work, environment)


if __name__ == "__main__":
    main()
