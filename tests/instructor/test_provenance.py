"""No file that a student can edit decides a mark."""

import pytest
from downloads import plant
from support import with_body

WRONG = with_body("turn_left", "return 0")
# Under these settings WRONG has 95 of 95, and under the lab's own 95 of 100.
LENIENT = "[weights]\nturn_left = 0"
CLASS = {f"class/{name}/work/maze.py": WRONG for name in ("Ada Byron", "Bo Li", "Cy Young")}


def out_of(rows):
    return {float(row["max_score"]) for row in rows}


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"mine/maze.py": WRONG}, "mine"),
        (CLASS, "class"),
        ({**CLASS, ".git/HEAD": ""}, "class"),
        ({**CLASS, ".git/HEAD": ""}, "class/Bo Li"),
        ({"mine/maze.py": WRONG, "mine/.git/HEAD": "", ".git/HEAD": ""}, "mine"),
        ({name.removeprefix("class/"): code for name, code in CLASS.items()}, "."),
    ],
)
def test_the_instructors_file_is_used(evening, tmp_path, files, path):
    plant(tmp_path, {"grader.toml": LENIENT, **files})
    assert out_of(evening(path, "--trust")[2]) == {95}


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"maze.py": WRONG}, "."),
        ({"maze.py": WRONG}, "maze.py"),
        ({"src/maze.py": WRONG}, "src"),
        ({"mine/maze.py": WRONG, "test_mine.py": ""}, "mine"),
        ({"mine/maze.py": WRONG, "kit/maze_grader-0.1.0+kit0-py3-none-any.whl": ""}, "mine"),
    ],
)
def test_a_students_file_is_passed_over_until_it_is_named(evening, tmp_path, files, path):
    plant(tmp_path, {"grader.toml": LENIENT, **files})
    _, said, rows = evening(path, "--trust")
    assert out_of(rows) == {100} and "--assignment" in said
    assert out_of(evening(path, "--trust", "--assignment", "grader.toml")[2]) == {95}


def test_a_member_of_a_class_is_still_a_students_from_inside(evening, tmp_path, monkeypatch):
    plant(tmp_path, {**CLASS, "class/Bo Li/grader.toml": LENIENT})
    assert out_of(evening("class", "--trust")[2]) == {100}
    monkeypatch.chdir("class/Bo Li")
    status, said, rows = evening("work", "--trust")
    assert (status, rows) == (2, []) and "grade from outside" in said


@pytest.mark.parametrize(
    "files",
    [
        {"grader.toml": LENIENT, ".git/HEAD": ""},
        {"grader.toml": "adjustments = 'notes.csv'", "notes.csv": "student,mark,reason\nwork,100,mine"},
        {"grader.toml": "mazes = '../secret.txt'", "../secret.txt": ""},
        {"grader.toml": "support = '../secret.txt'", "../secret.txt": ""},
    ],
)
def test_a_file_that_may_be_either_stops_the_run(evening, tmp_path, monkeypatch, files):
    (tmp_path / "clone").mkdir()
    monkeypatch.chdir(plant(tmp_path / "clone", {"work/maze.py": WRONG, **files}))
    status, said, rows = evening("work", "--trust")
    assert (status, rows) == (2, []) and "add --assignment grader.toml" in said
