"""The course's own starter, support files, solution and mazes, and the mazes that no kit holds."""

import json

import pytest
from downloads import plant
from grader.reference import UNPUBLISHED_SEED
from support import RIGHT, SUBMISSIONS, edited, lost, with_body

from grader.cli.main import main
from grader.grading.course import with_support
from grader.grading.starters import starter_files
from grader.labs.wall_follower.lab import wall_follower

WRONG = with_body("turn_left", "return 0")
MAZE = "5 4\n#Q###\n#QQQ#\n###Q#\n###Q#\n"


@pytest.fixture
def graded(tmp_path, monkeypatch, capsys):
    """Grades mine/ under these settings, and gives the status, the JSON if any, and what else was said."""
    monkeypatch.chdir(tmp_path)

    def graded(settings, files, *options):
        plant(tmp_path, {"grader.toml": settings, **files})
        status = main(["mine", "--trust", "--json", "-", *options])
        printed, said = capsys.readouterr()
        return status, printed and json.loads(printed)["submissions"][0], said

    return graded


def test_support_takes_the_place_of_the_students_copy(graded):
    files = {
        "given/compass.py": "LEFT_TURN = 3",
        "mine/compass.py": "LEFT_TURN = 1",
        "mine/maze.py": with_body("turn_left", "import compass\nreturn (heading + compass.LEFT_TURN) % 4"),
    }
    _, result, _ = graded("support = 'given'", files)
    assert result["score"] == 100 and [note["label"] for note in result["notes"]] == ["support-replaced"]
    # It is part of what a cached result depends on.
    assert graded("support = 'given'", {"given/compass.py": "LEFT_TURN = 2"})[1]["score"] < 100


@pytest.mark.parametrize(
    ("own", "graded"),
    [
        ({"a.py": b"own"}, {"a.py": b"own", "Grid.h": b"given"}),
        ({"a.py": b"own", "grid.h": b"own"}, {"a.py": b"own", "Grid.h": b"given"}),
        ({"inc/Grid.h": b"own", "MyGrid.h": b"own"}, {"inc/Grid.h": b"given", "MyGrid.h": b"own"}),
    ],
)
def test_a_copy_is_found_wherever_it_lies(own, graded):
    assert with_support(own, {"Grid.h": b"given"}) == graded


def test_support_alone_is_no_answer(graded):
    _, result, _ = graded("support = 'given'", {"given/maze.py": RIGHT, "mine/maze.py": RIGHT})
    assert result["score"] == 0


def test_a_solution_that_fails_stops_the_run_with_the_maze(graded):
    files = {"answer/maze.py": RIGHT, "mine/maze.py": WRONG}
    status, result, said = graded("solution = 'answer'\n[options]\nhand = 'left'", files)
    assert (status, result) == (2, "")
    assert (
        "solution fails the check path" in said and "The maze is " in said and "#..#" in said.replace(" ", "")
    )
    assert graded("solution = 'answer'", files)[1]["score"] >= 95


def test_a_solution_need_not_pass_what_is_worth_nothing(graded):
    settings = "solution = 'answer'\nweights.turn_left = 0"
    assert graded(settings, {"answer/maze.py": WRONG, "mine/maze.py": RIGHT})[0] == 0


def test_what_the_courses_starter_gives_is_earned_only_with_own_work(graded):
    starter = RIGHT
    for function in ("turn_right", "turn_left", "wheres_ahead", "move_forward", "remove_backtracking"):
        starter = with_body(function, "raise NotImplementedError", starter)
    files = {"start/maze.py": starter, "mine/maze.py": starter}
    assert graded("", files)[1]["score"] > 0
    assert graded("starter = 'start'", files)[1]["score"] == 0
    assert graded("starter = 'start'", {"mine/maze.py": RIGHT})[1]["score"] == 100
    status, _, said = graded("starter = 'start'", {"start/maze.py": RIGHT})
    assert status == 2 and "starter already passes" in said


def test_a_starter_that_is_a_near_miss_earns_nothing_until_it_is_right(graded):
    starter = with_body("walk_maze", "if width == 17: return []")
    starter = with_body("remove_backtracking", "raise NotImplementedError", starter)
    files = {"start/maze.py": starter, "mine/maze.py": starter}
    assert graded("starter = 'start'", files)[1]["score"] == 0
    assert graded("starter = 'start'", {"mine/maze.py": RIGHT})[1]["score"] == 100


def test_the_courses_names_are_known_to_intake(evening, tmp_path):
    code = edited(RIGHT, "walk_maze", "solve")
    plant(tmp_path, {"grader.toml": "names.walk_maze = 'solve'", "c/ann/m.py": code, "c/bob/m.py": RIGHT})
    scores = [float(row["score"]) for row in evening("c", "--trust")[2]]
    assert scores[0] == 100 > scores[1]


@pytest.mark.parametrize(("key", "is_shown"), [("public_mazes", True), ("mazes", False)])
def test_only_a_public_maze_is_shown_to_students(graded, tmp_path, key, is_shown):
    code = with_body("walk_maze", "if 3 * 'Q' in ''.join(cells): raise ValueError(cells)")
    files = {"own/q.txt": MAZE, "mine/maze.py": code}
    assert graded(f"{key} = 'own/*.txt'", files, "--gradescope", "out.json")[1]["score"] < 100
    assert ("QQQ" in (tmp_path / "out.json").read_text()) == is_shown


def test_a_maze_that_no_kit_holds_can_be_replayed_and_never_shows_its_seed(graded, grader, capsys):
    cases = grader.suite(grader.plugins.labs["wall-follower"]).cases
    hidden = next(case for case in cases if case.draw == 2 and case.id.startswith("lattice-16"))
    assert not hidden.private and hidden.grid not in [case.grid for case in cases if case.draw < 2]
    code = with_body("walk_maze", f"if ''.join(cells) == {hidden.grid.cells!r}: return []")
    _, result, said = graded("", {"mine/maze.py": code})
    assert hidden.id in json.dumps(result) and str(UNPUBLISHED_SEED) not in json.dumps(result) + said
    assert main(["replay", "mine", hidden.id, "--trust"]) == 1
    assert "path" in capsys.readouterr().out


def test_a_slip_is_told_to_students_without_a_private_maze_or_its_edit(graded, tmp_path):
    code = edited(RIGHT, "    walk.append(pos)\n    return walk", "    print(cells)\n    return walk")
    files = {"own/q.txt": MAZE, "mine/maze.py": code}
    result = graded("seed = 4711\nmazes = 'own/q.txt'", files, "--gradescope", "out.json")[1]
    told = (tmp_path / "out.json").read_text()
    assert result["score"] == json.loads(told)["score"] == 90
    assert "tiny-" in json.dumps(result) and "QQQ" not in told and "4711" not in told


def test_a_starter_in_another_language_hides_no_work(grade):
    starter = starter_files(wall_follower(), "python")
    work = {path.name: path.read_bytes() for path in (SUBMISSIONS / "cpp-right-plain").iterdir()}
    result = grade(starter | work)
    assert (result.language, lost(result)) == ("cpp", set())
