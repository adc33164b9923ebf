"""Times a C++ class against a script that builds with AddressSanitizer and runs the program once per maze.

    python benchmarks/cpp_class.py [STUDENTS] [--jobs N]

Both get the same submissions, mazes and cores. The grader's sandbox is on and its result cache off. Its time
includes starting up, but not building the driver, which is done once per machine and is timed apart.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import CORES, GRADE, machine

from grader.labs.wall_follower.lab import WallFollower
from grader.labs.wall_follower.loading import maze_text
from grader.languages.cpp.language import Cpp

PLAIN = Path(__file__).parents[1] / "submissions" / "cpp-right-plain"
FREE = "    delete[] posi;\n    delete[] maze;\n"
VECTORS = {
    "#include <fstream>": "#include <fstream>\n#include <vector>",
    "int *posi;": "vector<int> posi;",
    "posi = new int[4 * mazeWidth * mazeHeight];": "",
    "posi[n++] = pos;": "posi.push_back(pos), n++;",
    "    delete[] posi;\n": "",
}
# Twelve students in the proportions of real hand-ins: most have a fault, and few of those show on maze1.
KINDS: list[dict[str, str]] = [
    {},
    VECTORS,
    {"int length =": "Print(n); int length ="},
    {"4 * mazeWidth": "mazeWidth"},
    {"4 * mazeWidth": "mazeWidth", FREE: ""},
    {"4 * mazeWidth": "mazeWidth", "delete[] maze": "delete maze"},
    {"        posi[n++] = pos;": "        posi[n++] = pos; if (n >= 400) abort();"},
    {"        posi[n++] = pos;": "        posi[n++] = pos; if (n >= 400) abort();", FREE: ""},
    {"= Shorten()": "= n"},
    {"4 * mazeWidth": "mazeWidth", "= Shorten()": "= n", FREE: ""},
    {"kept--;": "continue;"},
    {"delete[] posi": "delete posi"},
]
POSITION = re.compile(rb"\((\d+),(\d+)\)")
Maze = tuple[str, int, list[int]]  # its file, its width and its route


def write_class(folder: Path, students: int) -> None:
    for number in range(students):
        home = folder / f"s{number:03}"
        home.mkdir(parents=True)
        for path in PLAIN.iterdir():
            text = path.read_text("utf-8")
            for old, new in KINDS[number % len(KINDS)].items():
                text = text.replace(old, new)
            (home / path.name).write_text(text.replace("other", f"other{number}"), "utf-8")


def write_mazes(folder: Path) -> list[Maze]:
    lab, mazes = WallFollower(), []
    for case in (*lab.fixed_cases(), *lab.seeded_cases(0)):
        if case.group not in ("reserve", "loading"):  # the grader need not solve those
            (folder / case.id).write_text(maze_text(case.grid))
            mazes.append((case.id, case.grid.width, case.key["route"]))
    return mazes


def script(home: Path, folder: Path, mazes: list[Maze]) -> bool:
    """Whether every route is right. Like the grader, it does not wait for the line numbers of each report."""
    program = folder / f"{home.name}.exe"
    subprocess.run(
        [*Cpp().compiler, "-g", "-fsanitize=address", *home.glob("*.cpp"), "-o", program],
        check=True,
        capture_output=True,
    )
    right = True
    for name, width, route in mazes:
        done = subprocess.run(
            [program],
            input=name.encode(),
            cwd=folder,
            env={"ASAN_OPTIONS": "symbolize=0"},
            capture_output=True,
            timeout=20,
        )
        printed = [int(row) * width + int(column) for row, column in POSITION.findall(done.stdout)]
        right &= printed[-len(route) :] == route
    program.unlink()
    return right


def grade(path: Path, jobs: int) -> tuple[float, list[bool]]:
    began = time.perf_counter()
    command = [GRADE, str(path), "--no-cache", "--jobs", str(jobs), "--json", "-"]
    output = subprocess.run(command, capture_output=True).stdout
    seconds = time.perf_counter() - began
    routes = ("path", "duplicates", "any_size")
    return seconds, [
        all(check["verdict"] == "passed" for check in student["checks"] if check["id"] in routes)
        for student in json.loads(output)["submissions"]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="?", default=300)
    parser.add_argument("--jobs", type=int, default=CORES)
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        write_class(folder / "class", options.students)
        mazes = write_mazes(folder)
        first, again = (grade(folder / "class" / "s000", 1)[0] for _ in range(2))
        ours, our_marks = grade(folder / "class", options.jobs)
        began = time.perf_counter()
        with ThreadPoolExecutor(options.jobs) as pool:
            homes = sorted((folder / "class").iterdir())
            their_marks = list(pool.map(lambda home: script(home, folder, mazes), homes))
        theirs = time.perf_counter() - began
    if our_marks != their_marks:
        sys.exit(f"the two disagree on whose routes are right:\n{our_marks}\n{their_marks}")
    print(f"{options.students} students, {len(mazes)} mazes, {options.jobs} jobs; both agree on every route")
    print(f"script   {theirs:7.1f} s")
    print(f"grader   {ours:7.1f} s   {theirs / ours:.1f}x as fast")
    print(f"one student: {again:.2f} s, and {first:.2f} s on a machine's first run")


if __name__ == "__main__":
    main()
