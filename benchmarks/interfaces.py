"""Times every other way of using the grader, on a small input and a large one."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from classroom import write_class
from harness import GRADE, ROOT, grade_command, machine, seconds

REPEATS = 9
SOLUTIONS = ROOT / "tests/data/solutions"


def edit(folder: Path) -> None:
    """So that the cache does not know it."""
    source = min(path for path in folder.rglob("*") if path.suffix in (".py", ".cpp"))
    with source.open("a") as file:
        file.write(f"\n{'#' if source.suffix == '.py' else '//'} {time.time_ns()}\n")


def after_an_edit(mine: Path, work) -> float:
    work()
    return statistics.median(edit(mine) or seconds(work) for _ in range(REPEATS))


def from_save_to_report(mine: Path, cache: Path) -> float:
    environment = os.environ | {"XDG_CACHE_HOME": str(cache), "LC_ALL": "C.UTF-8"}
    with subprocess.Popen([GRADE, mine, "--watch"], env=environment, stdout=subprocess.PIPE) as process:

        def report() -> None:
            next(line for line in process.stdout if line.startswith(b"Watching"))

        report()
        taken = statistics.median(time.sleep(0.3) or edit(mine) or seconds(report) for _ in range(REPEATS))
        process.terminate()
    return taken


def one_student(work: Path, grade) -> None:
    times = {}
    for name in ("right-plain", "eight-way-right-plain", "cpp-right-plain", "cpp-eight-way-textbook"):
        mine = Path(shutil.copytree(ROOT / "submissions" / name, work / name))
        times[name] = after_an_edit(mine, lambda mine=mine: grade(mine))
        print(f"grade {name}: {times[name]:.2f} s")
    watch = from_save_to_report(work / "right-plain", work / "cache")
    print(f"--watch, save to report: {watch:.3f} s, {watch / times['right-plain']:.2f}× grade")
    print(f"handout: {seconds(lambda: grade('handout', work / 'kit')):.2f} s")
    shutil.copy(work / "right-plain/maze.py", work / "kit/mine")
    pytest = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    options = {"cwd": work / "kit", "env": os.environ | {"XDG_CACHE_HOME": str(work / "cache")}}
    taken = after_an_edit(work / "kit/mine", lambda: subprocess.check_output(pytest, **options))
    print(f"pytest in the kit: {taken:.2f} s")
    for arguments in (["--help"], ["solve", ROOT / "mazes/maze1.txt"], ["generate"]):
        taken = statistics.median(seconds(lambda given=arguments: grade(*given)) for _ in range(REPEATS))
        print(f"{arguments[0]}: {taken:.2f} s")


def a_class(work: Path, size: int, grade) -> None:
    folder, eight = work / f"class{size}", work / f"eight{size}"
    write_class(folder, size, seed=size)
    archive = shutil.make_archive(str(folder), "zip", folder)
    models = [*ROOT.glob("submissions/eight-way-*"), *SOLUTIONS.glob("eight-python-*")]
    models = sorted(model for model in models if model.name != "eight-way-marks-too-late")  # it only waits
    for number in range(size):
        edit(Path(shutil.copytree(models[number % len(models)], eight / f"student{number:04}")))
    steps = {
        "graded": [folder],
        "regraded": [folder],
        "as a zip": [archive],
        "with --html": [folder, "--html", work / f"out{size}"],
        "with --similarity": [folder, "--similarity"],
        "eight-way, graded": [eight],
    }
    times = (f"{name} {seconds(lambda given=given: grade(*given)):.2f} s" for name, given in steps.items())
    print(f"{size} students:", "; ".join(times))


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)

        def grade(*arguments: object) -> None:
            grade_command(*arguments, cache=work / "cache")

        one_student(work, grade)
        for size in (10, 300):
            a_class(work, size, grade)


if __name__ == "__main__":
    main()
