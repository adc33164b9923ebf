"""Every starter, brought or generated, can be built and called, and earns nothing."""

import pytest
from support import ROOT, lost

from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.grading.plugins import Plugins
from grader.grading.starters import given_files
from grader.settings.assignment import Assignment


@pytest.fixture
def dead_ends(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/dead-ends-lab")
    import dead_ends_lab

    return Plugins(dead_ends_lab)


@pytest.mark.parametrize("language", ["python", "cpp", "c"])
def test_a_generated_starter_is_called_and_earns_nothing(grader, dead_ends, language):
    own = Grader(dead_ends, Assignment("dead-ends"), grader.sandbox, Cache(None))
    (check,) = own.grade_files(given_files(own.assignment, own.labs[0], language)).checks
    assert [finding.label for finding in check.findings] == ["not-written"]


@pytest.mark.parametrize("language", ["python", "cpp"])
def test_a_starter_follows_the_names_and_the_hand(grader, plugins, language):
    names = {"walk_maze": "solve", "SolveMaze": "Escape", "turn_left": "left"}
    own = Grader(
        plugins,
        Assignment("wall-follower", names=names, options={"hand": "left"}),
        grader.sandbox,
        Cache(None),
    )
    starter = given_files(own.assignment, own.labs[0], language)
    result = own.grade_files(starter)
    assert lost(result) == set(own.labs[0].weights) and not any(check.near_miss for check in result.checks)
    assert "missing-function" not in {finding.label for check in result.checks for finding in check.findings}
    if language == "cpp":
        bodies = [
            "heading = Direction((heading + 1) % 4);",
            "heading = Direction((heading + 3) % 4);",
            "int steps[] = {mazeWidth, -1, -mazeWidth, 1}; ahead = pos + steps[heading];",
            "WheresAhead(pos, heading, pos);",
        ]
        code = starter["Maze.cpp"].decode()
        for body in bodies:
            code = code.replace("// Your code here.", body, 1)
        assert "path" not in lost(own.grade_files(starter | {"Maze.cpp": code.encode()}))
