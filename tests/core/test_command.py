"""`grade` as its users run it."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from support import RIGHT, ROOT, SUBMISSIONS, run_grade, with_body

from grader.cli.main import main
from grader.sandbox.pool import can_confine

EXPECTED = {
    "endless-loop": 90,
    "first-visits-kept": 75,
    "left-hand-rule": 90,
    "limit-of-400-steps": 90,
    "missing-colon": 97.5,
    "right-but-quadratic": 90,
    "right-plain": 100,
    "right-with-hookimpl": 100,
    "right-with-input-at-end": 100,
    "turn-left-turns-right": 97.5,
    "walk-kept-between-mazes": 90,
}


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Writes mine/maze.py if given a source, runs the command in this process, gives status and output."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()

    def run(*arguments, source=None, trust=True):
        if source:
            (tmp_path / "mine/maze.py").write_text(source, "utf-8")
        status = main([*map(str, arguments), *["--trust"] * trust])
        return status, "".join(capsys.readouterr())

    return run


def test_a_class_gets_the_same_marks_in_every_format(command, tmp_path):
    for name in EXPECTED:
        shutil.copytree(SUBMISSIONS / name, tmp_path / "class" / name)
    (tmp_path / "class/empty").mkdir()
    status, shown = command("class", "--json", "marks.json", "--csv", "marks.csv", "--jobs", 3)
    document = json.loads((tmp_path / "marks.json").read_bytes())
    rows = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert (status, document["schema"]) == (0, 1)
    assert {each["name"]: each["score"] for each in document["submissions"]} == EXPECTED | {"empty": 0}
    assert {row["name"]: float(row["score"]) for row in rows} == EXPECTED | {"empty": 0}
    assert re.search(r"missing-colon.* 97.5", shown)
    assert command("class", "--fail-under", 1)[0] == 1


def test_json_on_standard_output_has_the_public_fields(command):
    status, shown = command(SUBMISSIONS / "turn-left-turns-right", "--json", "-")
    (submission,) = json.loads(shown)["submissions"]
    check = submission["checks"][1]
    assert status == 1
    assert submission.items() >= {"lab": "wall-follower", "language": "python", "max_score": 100}.items()
    assert check.items() >= {"id": "turn_left", "verdict": "wrong", "score": 2.5, "max_score": 5}.items()
    assert check["findings"][0]["label"] == "turns-right-instead"
    assert "turns right" in check["findings"][0]["message"]


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        ([], 1, "97.5/100"),
        (["--fail-under", "95"], 0, "97.5/100"),
        (["--only", "path"], 0, "20/20"),
        (["--only", "turn_left", "--only", "path"], 1, "22.5/25"),
        (["--lang", "zh"], 1, "应向左转"),
        (["--only", "pth"], 2, "no such check"),
        (["nowhere"], 2, "nowhere"),
        (["--maze", "nowhere.txt"], 2, "nowhere.txt"),
        (["--json", "mine"], 2, "mine: cannot be written"),
    ],
)
def test_options_and_exit_statuses(command, arguments, status, text):
    got, shown = command("mine", *arguments, source=with_body("turn_left", "return turn_right(heading)"))
    assert got == status
    assert text in shown


def test_an_empty_folder_gets_a_plain_message(command):
    status, shown = command("mine")
    assert status == 1
    assert "no source code" in shown


def test_a_maze_that_the_rule_cannot_solve_is_refused(command, tmp_path):
    (tmp_path / "own.txt").write_text("3 4\n#.#\n#.#\n###\n#.#\n")
    status, shown = command("mine", "--maze", "own.txt", source=RIGHT)
    assert (status, shown.count("\n")) == (2, 1)
    assert "own.txt" in shown and "round for ever" in shown


def test_an_instructors_maze_is_graded(command, tmp_path):
    (tmp_path / "own.txt").write_text("5 5\n##.##\n#..Q#\n#.#.#\n#...#\n##.##\n")
    source = with_body("walk_maze", "assert cells[8] != 'Q' or len(cells) != 25")
    assert command("mine", source=source)[0] == 0
    assert "grade replay mine own.txt" in command("mine", "--maze", "own.txt")[1]
    assert "AssertionError" in command("replay", "mine", "own.txt")[1]


def test_the_replay_command_names_the_settings_that_were_named(command):
    settings = ROOT / "examples/python-shortest/grader.toml"
    source = "def solve_puzzle(maze, start, goal):\n    return [start, goal]\n"
    shown = command("mine", "--assignment", str(settings), source=source)[1]
    status, again = command(*shlex.split(re.search(r"grade (replay .*)", shown)[1]))
    assert status == 1 and "route:" in again


def test_the_replay_command_reproduces_the_failure_with_the_students_prints(command, tmp_path):
    shown = command("mine", source=with_body("remove_backtracking", "print('got', walk)\nreturn walk"))[1]
    replay = shlex.split(re.search(r"grade (replay .*)", shown)[1])
    status, again = command(*replay, "--save", "case.txt")
    assert status == 1
    assert "| got [1, 5, 5, 6, 10]" in again and "Step 2 stays at (1,1)" in again
    assert (tmp_path / "case.txt").read_text() == "4 3\n# . # #\n# . . #\n# # . #\n"
    assert command(*replay, source=RIGHT) == (0, f"Your answers on {replay[-1]} are right.\n")


def test_a_second_run_reruns_no_code(command, monkeypatch):
    command("mine", source=RIGHT + "# cached")
    monkeypatch.setattr("grader.languages.python.language.Python.open", None)
    assert command("mine")[0] == 0
    assert command("mine", "--no-cache")[0] == 3
    status, shown = command("mine", "--json", "-", source=RIGHT + "# changed")
    assert (status, json.loads(shown)["submissions"][0]["score"]) == (3, None)


@pytest.mark.parametrize("encoding", ["ascii", "cp437", "gbk", "utf-8"])
def test_the_report_fits_any_console_and_students_text_stays_text(tmp_path, encoding):
    hostile = "raise ValueError('[bold]\\x1b[31m:smile: 迷宫')"
    (tmp_path / "maze.py").write_text(with_body("remove_backtracking", hostile), "utf-8")
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    command = [sys.executable, "-m", "grader", ".", "--trust"]
    shown = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True).stdout.decode(
        encoding
    )
    assert "[bold]?[31m:smile:" in shown and "\x1b" not in shown
    assert "maze.py, line" in shown
    assert max(map(len, shown.splitlines())) <= 80
    assert "???" not in shown


@pytest.mark.parametrize(
    "leak",
    ["raise ValueError(seen)", "print(seen); return []", "globals().setdefault(seen, []).append(walk)"],
)
def test_a_private_maze_cannot_be_carried_out_in_a_public_cases_feedback(command, tmp_path, leak):
    (tmp_path / "own.txt").write_text("3 8\n#.#\n#S#\n#E#\n#C#\n#R#\n#E#\n#T#\n#.#\n")
    remember = "global seen\nif (width, height) == (3, 8): seen = ''.join(cells).replace('#', '')"
    source = "seen = ''\n" + with_body("remove_backtracking", leak, with_body("walk_maze", remember))
    status, _ = command("mine", "--maze", "own.txt", "--html", "out", "--junit", "out/r.xml", source=source)
    pages = [page.read_text("utf-8") for page in (tmp_path / "out").rglob("*.*")]
    assert status == 1 and len(pages) >= 2
    assert not any("SECRET" in page for page in pages)


class Terminal:
    def __init__(self, answer):
        self.answers = [answer]

    def isatty(self):
        return True

    def readline(self):
        return self.answers.pop()


def test_nothing_runs_unconfined_without_consent(command, monkeypatch, tmp_path):
    monkeypatch.setattr("grader.sandbox.pool.can_confine", lambda: False)
    source = f"open({str(tmp_path / 'ran')!r}, 'w').close()\n{RIGHT}"
    (tmp_path / "mine/grader.toml").write_text("trust = true")
    status, shown = command("mine", source=source, trust=False)
    assert status == 2 and "--trust" in shown
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("sys.stdin", Terminal("\n"))
    assert command("mine", trust=False)[0] == 2
    assert not (tmp_path / "ran").exists()
    monkeypatch.setattr("sys.stdin", Terminal("y\n"))
    assert command("mine", trust=False)[0] == command("mine", trust=False)[0] == 0
    assert (tmp_path / "ran").exists()


@pytest.mark.skipif(not can_confine(), reason="needs Landlock and seccomp")
def test_trust_does_not_switch_confinement_off(tmp_path):
    (tmp_path / "maze.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()\n{RIGHT}")
    assert run_grade(tmp_path, "--trust").returncode == 0
    assert not (tmp_path / "ran").exists()


def test_replay_does_not_call_an_unwritten_function_right(command):
    status, shown = command(
        "replay", "mine", "maze1", source=with_body("walk_maze", "raise NotImplementedError")
    )
    assert status == 1 and "walk_maze is not written yet" in shown


def test_one_hand_in_for_another_lab_is_listed_for_review(command, tmp_path):
    for number in range(4):
        shutil.copytree(SUBMISSIONS / "right-plain", tmp_path / f"s{number}")
    shown = command(*tmp_path.glob("s?"), SUBMISSIONS / "eight-way-right-plain", "--json", "-")[1]
    assert [each["review"] for each in json.loads(shown)["submissions"]] == [False] * 4 + [True]


def test_one_submission_loads_nothing_that_only_a_class_needs(tmp_path):
    (tmp_path / "mine/mazes").mkdir(parents=True)
    (tmp_path / "mine/maze.py").write_text(RIGHT, "utf-8")
    traced = run_grade(tmp_path / "mine", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = set(re.findall(r"grader\.(?:intake|gradebook)\.(\w+)", traced))
    assert "discover" in loaded
    assert loaded.isdisjoint({"classes", "layout", "lms", "archives", "sheets", "roster", "adjusting"})
