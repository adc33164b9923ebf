"""Every valid way of writing the answer gets full marks."""

import re
import textwrap

import pytest
from support import RIGHT, ROOT, SUBMISSIONS, edited, labels, lost, with_body

STARTER = (ROOT / "grader/labs/wall_follower/starter/python/maze.py").read_text("utf-8")
CUT = RIGHT.index("def load_maze")
MOVES, SOLVER = RIGHT[:CUT], RIGHT[CUT:]
HEADINGS = "DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3"
ENUM = """\
from enum import Enum
class Heading(Enum):
    DOWN, LEFT, UP, RIGHT = range(4)
DOWN = Heading.DOWN
def turn_right(h): return Heading((h.value + 1) % 4)
def turn_left(h): return Heading((h.value - 1) % 4)
def wheres_ahead(p, h, w): return p + {"DOWN": w, "LEFT": -1, "UP": -w, "RIGHT": 1}[h.name]
move_forward = wheres_ahead
"""


def returning(wrap, imports=""):
    return (
        imports
        + "\n"
        + edited(RIGHT, "return walk", f"return {wrap}(walk)", "return route", f"return {wrap}(route)")
    )


STYLES = {
    "camel-case": edited(RIGHT, "turn_right", "TurnRight", "turn_left", "turnLeft", "walk_maze", "WALK_MAZE"),
    "own-parameter-names": edited(RIGHT, "heading", "h", "pos", "where", "filename", "path"),
    "any-file-name": {"Lab 3 (final) 迷宫.py": RIGHT},
    "named-like-a-standard-module": {"random.py": "import random\n" + RIGHT},
    "named-like-us": {"grader.py": RIGHT},
    "tuples": returning("tuple"),
    "deques": returning("deque", "from collections import deque"),
    "iterators": returning("iter"),
    "numpy": returning("np.array", "import numpy as np"),
    "numpy-integers": returning("(lambda xs: [np.int32(x) for x in xs])", "import numpy as np"),
    "numpy-imported-late": with_body("turn_left", "import numpy.linalg\nreturn numpy.int8(heading + 3) % 4"),
    "own-enum": ENUM + SOLVER,
    "hookimpl": {path.name: path.read_bytes() for path in (SUBMISSIONS / "right-with-hookimpl").glob("*.py")},
    "no-repeats-on-the-spot": edited(
        RIGHT, "        walk.append(pos)", "        if walk[-1:] != [pos]: walk.append(pos)"
    ),
    "needs-a-string": with_body("walk_maze", "cells.find('.')"),
    "needs-a-list": with_body("walk_maze", "cells[0] = cells[0]"),
    "empties-its-input": edited(RIGHT, "    return route", "    walk.clear()\n    return route"),
    "prints-each-step": edited(
        RIGHT, "        walk.append(pos)", "        walk.append(pos)\n        print('位置 ☆', pos)"
    ),
    "animates": "import os, time\n" + with_body("walk_maze", "time.sleep(0.2)"),
    "rewraps-stdout": "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'gbk')\nprint('好')\n"
    + RIGHT,
    "overwrites-a-global": "last = None\n" + with_body("walk_maze", "global last\nlast = list(cells)"),
    "clears-a-global": "walk = []\n" + edited(RIGHT, "    walk = []", "    walk.clear()"),
    "counts-calls": "calls = 0\n" + with_body("walk_maze", "global calls\ncalls += 1"),
    "uses-a-thread": "import threading\nt = threading.Thread(target=print)\nt.start()\nt.join()\n" + RIGHT,
    "uses-the-standard-library": "import decimal, hashlib, logging, sqlite3, unittest, zlib\n" + RIGHT,
    "uses-a-temporary-file": "import tempfile\ntempfile.TemporaryFile()\n" + RIGHT,
    "several-modules": {"moves.py": MOVES, "main.py": "from moves import *\n" + SOLVER},
    "own-queue-module": {"queue.py": MOVES, "main.py": "from queue import *\n" + SOLVER},
    "package": {
        "lab/__init__.py": "",
        "lab/moves.py": MOVES,
        "lab/solve.py": "from .moves import *\n" + SOLVER,
    },
    "beside-the-starter": {"maze.py": STARTER, "old/my_work.py": RIGHT},
    "beside-drafts": {
        "maze.py": RIGHT,
        "maze_old.py": with_body("turn_left", "return 0"),
        "test_maze.py": "1/0",
    },
    "reads-its-own-data": {"maze.py": "assert open('data/m.txt').read() == '#'\n" + RIGHT, "data/m.txt": "#"},
    "maze-in-a-global-from-the-loader": edited(
        RIGHT,
        *(
            "    with open",
            "    global maze\n    with open",
            '    return "".join',
            '    maze = "".join(words[2:])\n    return "".join',
        ),
        *("cells[wheres_ahead", "maze[wheres_ahead"),
    ),
    "move-looks-at-a-global-from-the-walk": with_body(
        "move_forward",
        "if maze[wheres_ahead(pos, heading, width)] == '#': return pos",
        with_body("walk_maze", "global maze\nmaze = cells"),
    ),
    "width-in-a-global-from-the-loader": "W = 0\n"
    + edited(
        RIGHT,
        "[width, -1, -width, 1]",
        "[W, -1, -W, 1]",
        "    with open",
        "    global W\n    with open",
        '    return "".join',
        '    W = int(words[0])\n    return "".join',
    ),
    "overwrites-a-fixed-buffer": "slots = [0] * 99999\n"
    + edited(RIGHT, "    return walk", "    slots[: len(walk)] = walk\n    return walk"),
    "type-hints-that-name-nothing": edited(RIGHT, "height):", "height: Size) -> List[int]:"),
    "constants-under-the-main-guard": edited(RIGHT, HEADINGS, "")
    + f"if __name__ == '__main__':\n    {HEADINGS}\n    exit()",
    "result-named-like-its-function": RIGHT + "walk_maze = walk_maze('#.##.##.#', 3, 3)",
    "waits-for-enter": edited(
        RIGHT, "    return walk", "    if input('Show it? ') == 'y': print(walk)\n    return walk"
    ),
    "class-that-needs-arguments": MOVES
    + "class Solver:\n    def __init__(self, name): self.wall = '#'; open(name)\n"
    + textwrap.indent(re.sub(r"(def \w+\()", r"\1self, ", SOLVER.replace('"#"', "self.wall")), "    "),
    "empties-a-global-by-popping": "seen = {}\n"
    + edited(
        RIGHT,
        "    return walk",
        "    seen.update(enumerate(walk))\n    while seen: seen.popitem()\n    return walk",
    ),
    "bom-and-crlf": {"maze.py": RIGHT.replace("\n", "\r\n").encode("utf-8-sig")},
    "undeclared-gbk": {"maze.py": ("# 迷宫实验：沿着右手边的墙走\n" + RIGHT).encode("gbk")},
    "declared-gbk": {"maze.py": ("# coding: gbk\nassert '迷宫' == '\\u8ff7\\u5bab'\n" + RIGHT).encode("gbk")},
    "latin-1": {"maze.py": ("# José Müller\n" + RIGHT).encode("cp1252")},
    "utf-16": {"maze.py": RIGHT.encode("utf-16")},
}


@pytest.mark.parametrize("style", STYLES)
def test_full_marks_without_a_complaint(grade, style):
    result = grade(STYLES[style])
    assert not lost(result)
    assert {note.label for note in result.notes} <= {"file-chosen"}


def test_a_choice_between_versions_is_listed_for_review(grade):
    result = grade({"lab/mine.py": with_body("turn_left", "return 0"), "work.py": RIGHT})
    assert (lost(result), result.files, result.review) == (set(), ("work.py",), True)


def test_the_report_says_which_file_was_graded(grade):
    assert grade(STYLES["beside-the-starter"]).files == ("old/my_work.py",)


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("def turn_left(heading):", "def turn_left(heading)", "turn_left"),
        ("(heading + 1) % 4", "((heading + 1) % 4", "turn_right"),
        ("(heading + 1) % 4", "（heading + 1） % 4", "turn_right"),
        ("def turn_left", " def turn_left", "turn_left"),
        ("    with open", '    """Reads\n    with open', "load_maze"),
        ("            route.pop()", "      route.pop()", "duplicates"),
        ("    route = []", "    break", "duplicates"),
    ],
)
def test_a_syntax_error_costs_only_the_function_that_it_breaks(grade, old, new, broken):
    picture = 'PICTURE = """\n# . #\nnot code\n"""\n'
    result = grade(picture + edited(RIGHT, old, new))
    assert lost(result) == {broken}
    assert labels(result, broken)[0] == "syntax-error"


def test_a_syntax_error_outside_the_functions_costs_the_cheapest_check(grade):
    result = grade(RIGHT + 'print "done"\n')
    assert lost(result) == {"turn_right"}
    assert [(note.label, note.place.code) for note in result.notes] == [("syntax-error", 'print "done"')]


def test_an_absent_module_costs_only_itself(grade):
    result = grade("import pandas, collections\n" + returning("collections.deque"))
    assert (lost(result), [note.label for note in result.notes]) == (set(), ["import-failed"])


def test_a_file_in_which_nothing_can_be_called_is_listed_for_review(grade):
    result = grade(textwrap.indent(RIGHT, "  "))
    assert result.review and labels(result, "path") == ["syntax-error"]


def test_a_loader_that_only_fills_a_global_loses_only_its_own_check(grade):
    source = edited(STYLES["maze-in-a-global-from-the-loader"], '    return "".join', '    "".join')
    assert lost(grade(source)) == {"load_maze"}


def test_a_syntax_error_in_a_function_that_nobody_calls_is_not_free(grade):
    assert lost(grade(RIGHT + "def show(walk)\n    print(walk\n")) == {"turn_right"}


@pytest.mark.parametrize(
    ("setup", "leak"),
    [
        ("import sys\nsys.kept = []", "sys.kept.append(cells)"),
        ("import builtins\nbuiltins.kept = {}", "kept[len(kept)] = list(cells)"),
        ("", "import math\nvars(math).setdefault('kept', []).append(list(cells))"),
        ("import random\nrandom.Random.kept = []", "random.Random.kept.append(list(cells))"),
        ("widths = []", "widths.append(width)"),
    ],
)
def test_a_leak_loses_memory_wherever_it_is_kept_and_however_small(grade, setup, leak):
    assert lost(grade(setup + "\n" + with_body("walk_maze", leak))) == {"memory"}


def test_a_small_cache_is_no_leak(grade):
    assert not lost(grade("seen = {}\n" + with_body("walk_maze", "seen[width] = -width")))


def test_an_unreadable_table_is_charged_to_its_user_alone(grade, without_slips):
    result = grade("BACK = [-1 -2 x]\n" + edited(RIGHT, "route[-2]", "route[BACK[1]]"), without_slips)
    assert lost(result) == {"duplicates"} and labels(result, "duplicates")[0] == "syntax-error"
