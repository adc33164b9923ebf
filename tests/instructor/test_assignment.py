from datetime import datetime
from decimal import Decimal

import pytest
from downloads import plant
from support import RIGHT, ROOT

from grader.core.errors import InputError
from grader.settings.reading import read_assignment

TYPED = """\
# 迷宫实验，春季学期
Lab = "Wall Follower"
seed = 77
pass-mark = 50.5
mazes = ['秘密\\\\*.txt']

[weights]
TurnLeft = 2.1

[limits]
memory_mb = 256

[late]
due = 2027-02-03
per_day = 5
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_it_is_read_as_notepad_saves_it(tmp_path, plugins, encoding, newline):
    plant(tmp_path, {"grader.toml": TYPED.replace("\n", newline).encode(encoding), "秘密/a.txt": ""})
    read = read_assignment(tmp_path / "grader.toml", plugins.labs)
    assert (read.lab, read.seed, read.pass_mark) == ("wall-follower", 77, Decimal("50.5"))
    assert (read.weights, read.limits.memory_mb) == ({"turn_left": Decimal("2.1")}, 256)
    assert read.mazes == (str(tmp_path / "秘密/a.txt"),)
    assert (read.late.due, read.late.per_day) == (datetime(2027, 2, 3, 23, 59, 59), 5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sead = 1", "unknown key sead. Did you mean seed?"),
        ("[weigths]\npath = 1", "Did you mean weights?"),
        ("[weights]\nturn_lfet = 1", "weights.turn_lfet. Did you mean turn_left?"),
        ("[weights]\npath = 1\nseed = 3", "seed stands under [weights]"),
        ("[weights]\npath = -1", "weights.path must be 0 or more"),
        ("[weights]\npath = nan", "weights.path must be"),
        ("[weights]\npath = true", "weights.path must be a number"),
        ("[weights]\npath = 1\nPath = 2", "weights.path is set twice"),
        ("[weights]\npath = 7,5", "path = 7,5"),
        ("[limits]\ncpu_second = 1", "Did you mean cpu_seconds?"),
        ("[limits]\nmemory_mb = 0", "limits.memory_mb must be above 0"),
        ("memory_mb = 100", "memory_mb under [limits]"),
        ("late_penalty = 10", "penalty under [late]"),
        ("[late]\ndue = 'Friday'", "late.due must be a date"),
        ("lab = 'wall-folower'", "Did you mean wall-follower?"),
        ("lab = “wall-follower”", "straight quotes"),
        ("seed = 'abc'", "seed must be a whole number"),
        ("pass_mark = 101", "add up to 100"),
        ("mazes = ['gone.txt']", "gone.txt"),
        ('mazes = ["C:\\mazes\\a.txt"]', "with / instead"),
        ("near_miss = 50", "near_miss must be a share from 0 to below 1"),
        ("near_miss = 'half'", "near_miss must be a number"),
        ("limits = 5", "limits must be a table"),
        ("starter = 'gone/'", "starter: there is no file or folder"),
        ("starter = '.'", "holds these settings too"),
        ("support = [1]", "support must be a path in quotes"),
        ("support = ['a/m.py', 'b/m.py']", "two files are both named m.py"),
        ("starter = 'a'\nsolution = 'b'\nlab = 'eight-way'", "starter holds all of solution"),
        ("roster = ['a.csv']", "roster must be one file's name"),
        ("public_mazes = 'a'", "Name files, or a pattern"),
        ("mazes = 'a/*'\npublic_mazes = 'a/m.py'", "among public_mazes too"),
        ("[manual]\nstyle = 'ten'", "manual.style must be a number"),
        ("[manual]\nPath = 5", "the name path is taken"),
        ("[manual]\ntotal = 5", "the name total is taken"),
        ("pass_mark = 111\n[manual]\nstyle = 10", "add up to 110"),
        ("hand = 'left'", "hand under [options]"),
        ("lab = 'wall-follower'\n[options]\nhand = 'both'", "options.hand must be"),
        ("[options]\nhand = 'left'\nseed = 3", "seed stands under [options]"),
        ("[names]\nwalk_mase = 'solve'", "Did you mean walk_maze?"),
        ("lab = 'search'", "[checks.route]"),
        ("lab = 'search'\nchecks.a = {points = 1, call = 'f(maze)', must = 'match'}", "needs your answer"),
        ("kit = 'x'", "unknown key kit"),
        ("a = " + "[" * 5000, "grader.toml"),
    ],
)
def test_an_error_names_the_key(tmp_path, plugins, text, message):
    with pytest.raises(InputError, match=r"grader\.toml") as caught:
        read_assignment(
            plant(tmp_path, {"grader.toml": text, "a/m.py": "x", "b/m.py": "x"}) / "grader.toml", plugins.labs
        )
    assert message in str(caught.value)


def test_a_file_of_the_first_release_keeps_its_meaning(tmp_path, plugins):
    text = (ROOT / "tests/data/settings/grader-1.toml").read_text()
    plant(tmp_path, {"grader.toml": text, "exam/a.txt": ""})
    read = read_assignment(tmp_path / "grader.toml", plugins.labs)
    assert (read.lab, read.seed, read.pass_mark) == ("wall-follower", 48151623, 50)
    assert (read.mazes, read.adjustments) == (
        (str(tmp_path / "exam/a.txt"),),
        str(tmp_path / "adjustments.csv"),
    )
    assert (read.weights, read.limits.memory_mb) == ({"run_time": 0, "path": 30}, 256)
    assert (read.late.due.isoformat(), read.late.per_day) == ("2027-02-03T23:59:00+08:00", 5)


@pytest.mark.parametrize(
    ("text", "lab"),
    [
        ("seed = 5", None),
        ("[options]\nhand = 'left'", "wall-follower"),
        ("[names]\nfind_path = 'solve'", "eight-way"),
        ("solution = 'answer'", "wall-follower"),
    ],
)
def test_settings_that_fit_one_lab_name_it(tmp_path, plugins, text, lab):
    plant(tmp_path, {"grader.toml": text, "answer/maze.py": RIGHT})
    assert read_assignment(tmp_path / "grader.toml", plugins.labs).lab == lab


def test_the_courses_code_comes_without_clutter(tmp_path, plugins):
    files = ["given/a.py", "given/data/b.txt", "given/__pycache__/a.pyc", "given/.DS_Store", "more/c.h"]
    plant(tmp_path, {"grader.toml": "support = ['given/', 'more/*.h']", **dict.fromkeys(files, "x")})
    assert set(read_assignment(tmp_path / "grader.toml", plugins.labs).support) == {
        "a.py",
        "data/b.txt",
        "c.h",
    }
