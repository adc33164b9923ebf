"""The built-in labs with other names, the other hand, four moves and another size."""

import pytest
from support import RIGHT, SUBMISSIONS, edited, labels, lost

from grader.core.errors import InputError
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.settings.assignment import Assignment


@pytest.fixture
def varied(grader):
    return lambda lab, **tables: Grader(
        grader.plugins, Assignment(lab, **tables), grader.sandbox, Cache(None)
    )


def example(name):
    return (SUBMISSIONS / name / "maze.py").read_text("utf-8")


def test_the_left_hand(grade, varied):
    left = varied("wall-follower", options={"hand": "left"})
    assert not lost(grade(example("left-hand-rule"), left))
    result = grade(RIGHT, left)
    assert (lost(result), labels(result, "path")[0]) == ({"path"}, "right-hand-rule")


def test_other_names(grade, varied):
    renamed = varied("wall-follower", names={"walk_maze": "solve", "turn_left": "anticlockwise"})
    assert not lost(grade(edited(RIGHT, "walk_maze", "solve", "turn_left", "AntiClockwise"), renamed))
    wrong = grade(
        edited(RIGHT, "walk_maze", "solve", "turn_left", "anticlockwise", "heading + 3", "heading"), renamed
    )
    assert wrong.checks[1].findings[0].params["function"] == "anticlockwise"


def test_four_moves_and_a_smaller_size(grade, varied):
    four = varied("eight-way", options={"moves": 4, "largest": 39})
    source = example("eight-way-four-directions")
    assert not lost(grade(source, four)) - {"generate"}
    assert labels(grade(example("eight-way-right-plain"), four), "find_path")[0] == "steps-diagonally"
    assert max(max(case.grid.width, case.grid.height) for case in four.suite(four.labs[0]).cases) == 39


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"options": {"hand": "both"}}, 'options.hand must be "right" or "left"'),
        ({"options": {"moves": 4}}, "unknown key options.moves. Choose from hand"),
        ({"names": {"walk_mace": "go"}}, "names.walk_mace. Did you mean walk_maze"),
        ({"names": {"walk_maze": "two words"}}, "names.walk_maze must be a function's name"),
        ({"names": {"walk_maze": "TurnLeft"}}, "two functions would be called TurnLeft"),
        ({"maze": {"wall": "#"}}, 'Set lab = "search"'),
        ({"checks": {"path": {"points": 5}}}, r"use \[weights\]"),
        (
            {"checks": {"how": {"points": 5, "of": "pth", "uses": "recursion"}}},
            "checks.how.of: .* Did you mean path",
        ),
        ({"checks": {"how": {"points": 5, "of": "path", "uses": []}}}, "name something in uses or avoids"),
    ],
)
def test_a_bad_setting_is_named_with_what_would_do(plugins, tables, message):
    with pytest.raises(InputError, match=message):
        plugins.labs["wall-follower"].configured(tables)
