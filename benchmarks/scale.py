"""Times regrading against grading, and a class ten times the size, from a download with every report."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil
from classroom import write_class
from harness import machine


def make_class(folder: Path, students: int) -> None:
    folder.mkdir()
    sheet = ["Identifier,Full name,Grade,Maximum Grade"]
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as download:
        for number, student in enumerate(write_class(folder / "class", students)):
            sheet.append(f"Participant {number},Student {number},,20.00")
            download.write(student / "maze.py", f"Student {number}_{number}_assignsubmission_file/maze.py")
    (folder / "sheet.csv").write_text("\n".join(sheet))


def grade(folder: Path, reports: bool = True) -> tuple[float, float]:
    """Seconds, and the judging process's peak MB. Each class has a cache of its own."""
    command = [sys.executable, "-m", "grader", "download.zip", "--csv", "marks.csv"]
    if reports:
        command += ["--html", "out", "--json", "marks.json", "--junit", "marks.xml"]
        command += ["--sheet", "sheet.csv", "--moodle-feedback", "feedback.zip"]
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"grade ended with status {process.returncode}")
    return time.perf_counter() - start, peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--small", action="store_true", help="leave out the class of ten times the size")
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        make_class(small, options.students)
        first, memory = grade(small)
        print(f"{options.students} students, every report: {first:.1f} s, {memory:.0f} MB")
        for what, reports in (("every report", True), ("the CSV alone", False)):
            again = min(grade(small, reports)[0] for _ in range(3))
            print(f"regraded unchanged, {what}: {again:.2f} s, {first / again:.1f}× as fast as that")
        if not options.small:
            make_class(large, 10 * options.students)
            seconds, memory = grade(large)
            print(f"{10 * options.students} students: {seconds / first:.1f}× the time, {memory:.0f} MB")


if __name__ == "__main__":
    main()
