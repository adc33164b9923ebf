"""An accident costs only what it touches, and gets its own message."""

import sys
from decimal import Decimal

import pytest
from support import RIGHT, check_of, labels, lost, with_body

from grader.api.program import Limits
from grader.core.model import Verdict
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.sandbox.pool import Sandbox, can_confine
from grader.settings.assignment import Assignment

# What the function does: (label, verdict, whether the student's line is known)
ACCIDENTS = {
    "while True: pass": ("out-of-time", Verdict.OUT_OF_TIME, True),
    "import time; time.sleep(600)": ("waits", Verdict.OUT_OF_TIME, True),
    "while True: print('again and again')": ("endless-output", Verdict.OUT_OF_TIME, True),
    "import os\nwhile True: os.write(1, b'x' * 999)": ("endless-output", Verdict.OUT_OF_TIME, False),
    "while True: walk.append(b'x' * 10**7)": ("out-of-memory", Verdict.OUT_OF_MEMORY, False),
    "return remove_backtracking(walk)": ("endless-recursion", Verdict.CRASHED, True),
    "import ctypes; ctypes.string_at(0)": ("process-died", Verdict.CRASHED, True),
    "int(input())": ("asks-for-input", Verdict.CRASHED, True),
    "exit()": ("exits", Verdict.CRASHED, True),
    "import os; os._exit(0)": ("exits", Verdict.CRASHED, True),
    "return walk[len(walk)]": ("exception", Verdict.CRASHED, True),
    "raise KeyboardInterrupt": ("exception", Verdict.CRASHED, True),
    "raise ValueError('\\x1b[2J\\0\\udc80' * 9999)": ("exception", Verdict.CRASHED, True),
    "return (1 // 0 for _ in walk)": ("exception", Verdict.CRASHED, True),
    "return (len(pos) for pos in walk)": ("exception", Verdict.CRASHED, True),
    "import rich": ("no-such-module", Verdict.CRASHED, True),
    "return [0] * 3_000_000": ("answer-too-large", Verdict.WRONG, False),
    "import itertools; return itertools.count()": ("answer-too-large", Verdict.WRONG, False),
    "return object()": ("unusable-answer", Verdict.WRONG, False),
    "walk.append(walk); return walk": ("unusable-answer", Verdict.WRONG, False),
    "return [10**100]": ("unusable-answer", Verdict.WRONG, False),
    "return [float('nan'), {'a': None}]": ("not-positions", Verdict.WRONG, False),
    "import os\nwhile True: open(os.urandom(8).hex(), 'wb').truncate(10**7)": (
        "too-many-files",
        Verdict.CRASHED,
        False,
    ),
}


@pytest.fixture(scope="module", params=["forked", "spawned"] if sys.platform == "linux" else ["spawned"])
def strict(request, plugins):
    """Both ways of starting a child: the second is what Windows and macOS use."""
    forks = request.param == "forked"
    with Sandbox(forks and can_confine(), forks=forks) as sandbox:
        limits = Limits(wait_seconds=0.5, memory_mb=100)
        # Each accident is one surplus statement, which the search for slips would take out.
        yield Grader(plugins, Assignment(limits=limits, near_miss=Decimal(0)), sandbox, Cache(None))


@pytest.mark.parametrize("body", ACCIDENTS)
def test_an_accident_in_a_function(grade, strict, body):
    label, verdict, has_line = ACCIDENTS[body]
    result = grade(with_body("remove_backtracking", body), strict)
    check = check_of(result, "duplicates")
    assert lost(result) == {"duplicates"}
    assert (labels(result, "duplicates"), check.verdict) == ([label], verdict)
    if has_line:
        assert check.findings[0].place.code == body
    message = strict.plugins.catalogue("en").message(check.findings[0])
    assert message.isprintable() and 20 < len(message) < 400


@pytest.mark.parametrize(
    ("statement", "label"),
    [
        ("name = input()", "import-asks-for-input"),
        ("exit()", "import-exits"),
        ("open('maze1.txt')", "import-failed"),
        ("import matplotlib", "import-failed"),
        ("while True: print('menu')", "import-failed"),
        ("while True: pass", "import-stopped"),
        ("import ctypes; ctypes.string_at(0)", "import-stopped"),
    ],
)
def test_an_accident_at_import_costs_nothing(grade, strict, statement, label):
    result = grade({"我的 maze.py": f"{statement}\n{RIGHT}"}, strict)
    assert not lost(result)
    assert [(note.label, note.place.line) for note in result.notes] == [(label, 1)]


def test_many_large_answers_are_cut_short(grade, strict):
    result = grade(with_body("remove_backtracking", "return [[]] * 500_000"), strict)
    assert lost(result) == {"duplicates"}
    assert sum(tally.run for tally in result.tallies if tally.check == "duplicates") < 10


def test_the_wrong_number_of_parameters_is_explained(grade):
    result = grade(RIGHT + "def load_maze(): pass")
    assert check_of(result, "load_maze").findings[0].params["error"] == "load_maze(filename)"


@pytest.mark.parametrize(("files", "label"), [({}, "no-code"), ({"hello.py": "print(1)"}, "no-lab-code")])
def test_a_hand_in_without_the_labs_code_is_listed_for_review(grade, files, label):
    result = grade(files)
    assert {(check.verdict, check.findings[0].label) for check in result.checks} == {(Verdict.MISSING, label)}
    assert result.review
