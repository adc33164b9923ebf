"""Times a C++ class against a script that builds with AddressSanitizer and runs the program once per maze.

    python benchmarks/cpp_class.py [STUDENTS] [--lab NAME] [--jobs N] [--script-on N] [--slips]

Both get the same submissions, mazes and cores. The grader's sandbox is on and its result cache off. Its time
includes starting up, but not building the driver, which is done once per machine and is timed apart.
The script only says pass or fail, so the search for slips is off unless --slips is given.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from harness import CORES, GRADE, ROOT, machine

from grader.api.program import Case
from grader.grading.plugins import Plugins
from grader.grading.suite import build_cases
from grader.languages.cpp.language import Cpp
from grader.settings.assignment import Assignment

FREE = "    delete[] posi;\n    delete[] maze;\n"
VECTORS = {
    "#include <fstream>": "#include <fstream>\n#include <vector>",
    "int *posi;": "vector<int> posi;",
    "posi = new int[4 * mazeWidth * mazeHeight];": "",
    "posi[n++] = pos;": "posi.push_back(pos), n++;",
    "    delete[] posi;\n": "",
}
# Twelve students in the proportions of real hand-ins: most have a fault, and few of those show on maze1.
WALL_FOLLOWERS: list[dict[str, str]] = [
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
# Six: right; ending by exit; with a global container; four directions; no check of the entrance; no file.
SEARCHERS: list[dict[str, str]] = [
    {},
    {"if (choice == 3) break;": "if (choice == 3) exit(0);"},
    {
        "int head, tail;": "int head, tail;\n#include <vector>\nstd::vector<int> order(N);",
        "point p = queue[head];": "point p = queue[head]; order.push_back(head);",
    },
    {"d < 8; d++": "d < 8; d += 2"},
    {"    if (maze[0][0] == 1) return -1;\n": ""},
    {'        fprintf(fp, "(%d,%d)\\n", queue[k].row + 1, queue[k].col + 1);\n': ""},
]
POSITION = re.compile(rb"\((\d+),(\d+)\)")


class Maze(NamedTuple):
    case: Case
    keys: bytes


class Course(NamedTuple):
    model: str  # the submission that each student's is an edit of
    kinds: list[dict[str, str]]
    own_name: str  # a variable that each student calls something else
    keys: Callable[[Case, str], str]  # for a maze and its text
    is_right: Callable[[Case, list[tuple[int, int]]], bool]  # of the cells printed
    checks: tuple[str, ...]  # those that the script stands for


def ends_with_route(case: Case, cells: list[tuple[int, int]]) -> bool:
    route = case.key["route"]
    return [row * case.grid.width + column for row, column in cells[-len(route) :]] == route


def is_shortest(case: Case, cells: list[tuple[int, int]]) -> bool:
    return len(cells) == len(case.key["shortest"] or ())


COURSES = {
    "wall-follower": Course(
        "cpp-right-plain",
        WALL_FOLLOWERS,
        "other",
        lambda case, text: case.id,
        ends_with_route,
        ("path", "duplicates", "any_size"),
    ),
    "eight-way": Course(
        "cpp-eight-way-textbook",
        SEARCHERS,
        "choice",
        lambda case, text: f"1\n{text}\n\n3\n",
        is_shortest,
        ("find_path", "shortest_path", "dead_maze"),
    ),
}


def write_class(course: Course, folder: Path, students: int) -> None:
    for number in range(students):
        home = folder / f"s{number:03}"
        home.mkdir(parents=True)
        for path in (ROOT / "submissions" / course.model).iterdir():
            text = path.read_text("utf-8")
            for old, new in course.kinds[number % len(course.kinds)].items():
                text = text.replace(old, new)
            (home / path.name).write_text(
                text.replace(course.own_name, f"{course.own_name}{number}"), "utf-8"
            )


def write_mazes(name: str, folder: Path) -> list[Maze]:
    lab, mazes = Plugins().labs[name], []
    for case in build_cases(lab, Assignment()):
        if case.group not in ("reserve", "loading", "generate"):  # the grader need not solve those
            (folder / case.id).write_text(text := lab.write_maze(case.grid))
            mazes.append(Maze(case, COURSES[name].keys(case, text).encode()))
    return mazes


def script(course: Course, home: Path, folder: Path, mazes: list[Maze]) -> bool:
    """Whether every route is right. Like the grader, it does not wait for the line numbers of each report."""
    program = folder / f"{home.name}.exe"
    subprocess.run(
        [*Cpp().compiler, "-g", "-fsanitize=address", *home.glob("*.cpp"), "-o", program],
        check=True,
        capture_output=True,
    )
    right = True
    for case, keys in mazes:
        settings = {"ASAN_OPTIONS": "symbolize=0"}
        done = subprocess.run(
            [program], input=keys, cwd=folder, env=settings, capture_output=True, timeout=20
        )
        right &= course.is_right(
            case, [(int(row), int(column)) for row, column in POSITION.findall(done.stdout)]
        )
    program.unlink()
    return right


def grade(course: Course, path: Path, settings: Path, jobs: int) -> list[bool]:
    command = [GRADE, path, "--assignment", settings, "--no-cache", "--jobs", str(jobs), "--json", "-"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"grade gave status {done.returncode}:\n{done.stderr}")
    return [
        all(check["verdict"] == "passed" for check in student["checks"] if check["id"] in course.checks)
        for student in json.loads(done.stdout)["submissions"]
    ]


def timed(work: Callable[[], list[bool]]) -> tuple[float, list[bool]]:
    began = time.perf_counter()
    marks = work()
    return time.perf_counter() - began, marks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("students", type=int, nargs="?", default=300)
    parser.add_argument("--lab", choices=COURSES, default="wall-follower")
    parser.add_argument("--jobs", type=int, default=CORES)
    parser.add_argument("--script-on", type=int, metavar="N", help="time the script on 12, 24... and scale")
    parser.add_argument("--slips", action="store_true", help="search for slips, as the default settings do")
    options = parser.parse_args()
    course = COURSES[options.lab]
    print(machine())
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(options.jobs) as pool:
        folder = Path(name)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        settings = folder / "settings.toml"
        settings.write_text(f'lab = "{options.lab}"\n' + ("" if options.slips else "near_miss = 0\n"))
        write_class(course, folder / "class", options.students)
        homes = sorted((folder / "class").iterdir())[: options.script_on]
        mazes = write_mazes(options.lab, folder)
        first, again = (timed(lambda: grade(course, homes[0], settings, 1))[0] for _ in range(2))
        ours, our_marks = timed(lambda: grade(course, folder / "class", settings, options.jobs))
        theirs, their_marks = timed(
            lambda: list(pool.map(lambda home: script(course, home, folder, mazes), homes))
        )
    if our_marks[: len(homes)] != their_marks:
        sys.exit(f"the two disagree on whose routes are right:\n{our_marks}\n{their_marks}")
    theirs *= options.students / len(homes)
    print(f"{options.students} students, {len(mazes)} mazes, {options.jobs} jobs; both agree on every route")
    print(
        f"script   {theirs:7.1f} s" + (f"   scaled from {len(homes)} students" if options.script_on else "")
    )
    print(f"grader   {ours:7.1f} s   {theirs / ours:.1f}x as fast")
    print(f"one student: {again:.2f} s, and {first:.2f} s on a machine's first run")


if __name__ == "__main__":
    main()
