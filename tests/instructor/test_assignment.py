from datetime import datetime
from decimal import Decimal

import pytest
from downloads import plant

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
        ("a = " + "[" * 5000, "grader.toml"),
    ],
)
def test_an_error_names_the_key(tmp_path, plugins, text, message):
    with pytest.raises(InputError, match=r"grader\.toml") as caught:
        read_assignment(plant(tmp_path, {"grader.toml": text}) / "grader.toml", plugins.labs)
    assert message in str(caught.value)
