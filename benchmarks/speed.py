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
from harness import CORES, ROOT, engine, grade_anew, grade_command, machine, seconds, verdicts_in

SAMPLES = {"otter-grader": 10, "check50": 100, "pytest": 100}  # the slower peers mark only so many
REPEATS = 9
ALL_OR_NOTHING = "near_miss = 0\n"  # the peers only say pass or fail


def compare_class(work: Path, size: int, environment: dict[str, str], peers: dict[str, str]) -> None:
    """We run before and after each peer, since the speed of a shared machine drifts."""
    students = write_class(work / "class", size)
    (work / "plain.toml").write_text(ALL_OR_NOTHING)

    def ours(*options: object) -> float:
        return grade_anew(work / "class", *options, cache=work / "cache")

    def both() -> tuple[float, float]:
        return ours("--assignment", work / "plain.toml", "--json", work / "ours.json"), ours()

    def own_code(student: Path) -> float:
        command = [sys.executable, Path(environment["PYTHONPATH"], "marking.py"), student / "maze.py"]
        return float(subprocess.check_output(command, env=environment))

    grade_command(students[0], cache=work / "cache")
    times = [both()]
    with ThreadPoolExecutor(CORES) as pool:
        floor = sum(pool.map(own_code, students)) / CORES
        for name in peers:
            sample = students[:: max(1, size // SAMPLES.get(name, size))]
            marks: list[set[str]] = []
            jobs = ([name] * len(sample), sample, [environment] * len(sample))
            taken = seconds(
                lambda marks=marks, jobs=jobs: marks.extend(pool.map(rivals.passed_checks, *jobs))
            )
            taken *= size / len(sample)
            times.append(both())
            plain, default = map(statistics.mean, zip(*times[-2:], strict=True))
            print(
                f"{name} {peers[name]}: {taken:.1f} s, {taken / plain:.1f}× ours with near_miss = 0 and",
                f"{taken / default:.1f}× by default; {agreement(sample, marks, work / 'ours.json')}",
            )
    plain, default = map(statistics.mean, zip(*times, strict=True))
    print(f"A class of {size}: {plain:.1f} s with near_miss = 0, {default:.1f} s by default;", end=" ")
    print(f"{plain / floor:.2f}× and {default / floor:.2f}× the students' own code ({floor:.1f} s)")


def agreement(students: list[Path], theirs: list[set[str]], our_json: Path) -> str:
    """A peer does not go on after a near miss, so what needs `path` is compared only where that passed."""
    ours, differences = verdicts_in(our_json), []
    for student, passed in zip(students, theirs, strict=True):
        verdicts = ours[student.name]
        compared = rivals.CHECKS if verdicts["path"] == "passed" else rivals.CHECKS[:-3]
        differences.append(
            {check for check in compared if (verdicts[check] == "passed") != (check in passed)}
        )
    return " ".join(
        [f"verdicts agree for {differences.count(set())} of {len(students)}", *set().union(*differences)]
    )


def compare_one(work: Path, environment: dict[str, str]) -> None:
    mine = Path(shutil.copytree(ROOT / "submissions/right-plain", work / "mine"))
    source = (mine / "maze.py").read_text()
    versions = {
        "right": source,
        "with a slip": source.replace("    walk.append(pos)\n    return walk", "    return walk"),
        "with an endless loop": source.replace("        walk.append(pos)", "        continue"),
    }
    samples: dict[str, list[float]] = {name: [] for name in (*versions, "pytest", "on the first run ever")}
    grade_command(mine, cache=work / "cache")
    for number in range(REPEATS):
        for name, code in reversed(versions.items()):
            (mine / "maze.py").write_text(f"{code}# edit {number}\n")
            samples[name].append(seconds(lambda: grade_command(mine, cache=work / "cache")))
        samples["pytest"].append(seconds(lambda: rivals.passed_checks("pytest", mine, environment)))
        new = work / f"new{number}"
        samples["on the first run ever"].append(seconds(lambda new=new: grade_command(mine, cache=new)))
    medians = {name: statistics.median(times) for name, times in samples.items()}
    print(f"grade mine/ over pytest: {medians['right'] / medians['pytest']:.2f}×;", end=" ")
    print("; ".join(f"{name} {taken:.2f} s" for name, taken in medians.items()))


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
