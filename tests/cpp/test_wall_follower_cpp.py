import pytest
from cpp_examples import HARMLESS, MISTAKES, SOLVER, WALK_FIRST, maze, printing
from support import RIGHT, ROOT, check_of, edited, lost, with_body

from grader.core.model import Verdict

LEFT, OFFSETS = "(heading + 3) % 4", "[width, -1, -width, 1]"
IN_PYTHON = {
    "walk-in-array-of-cells": edited(RIGHT, "    return walk", "    cells[len(walk) - 1]\n    return walk"),
    "limit-of-400": edited(RIGHT, "    return walk", "    assert len(walk) <= 400\n    return walk"),
    "backtracking-not-removed": with_body("remove_backtracking", "return walk"),
    "skipped-not-popped": edited(RIGHT, "route.pop()", "continue"),
    "exit-left-out": edited(RIGHT, "return route", "return route[:-1]"),
    "turn-left-wrong-for-one-heading": edited(RIGHT, LEFT, "LEFT if heading == DOWN else heading - 1"),
    "turn-left-turns-right": edited(RIGHT, LEFT, "turn_right(heading)"),
    "turn-left-by-value": edited(RIGHT, LEFT, "heading"),
    "turn-left-missing": edited(RIGHT, "def turn_left", "def unused"),
    "width-fixed-at-17": edited(RIGHT, OFFSETS, "[17, -1, -17, 1]"),
    "quadratic": with_body("remove_backtracking", "[walk.count(pos) for pos in walk[::4]]"),
}


def findings(result):
    return [*result.notes, *(finding for check in result.checks for finding in check.findings)]


def outline(result):
    return {check.id: (check.verdict, check.findings[0].label) for check in result.checks if check.findings}


def test_the_reference_earns_full_marks(grade):
    result = grade(
        {path.name: path.read_bytes() for path in (ROOT / "reference/wall_follower_cpp").iterdir()}
    )
    assert (result.language, lost(result), result.notes, result.review) == ("cpp", set(), (), False)


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_deviation_costs_nothing(grade, name):
    result = grade(HARMLESS[name])
    assert not lost(result), findings(result)
    assert not result.review


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_loses_exactly_its_checks_as_in_python(grade, name):
    files, checks, label = MISTAKES[name]
    result = grade(files)
    assert lost(result) == checks, findings(result)
    assert label in [finding.label for finding in findings(result)]
    assert all(check.verdict.graded for check in result.checks)
    if name in IN_PYTHON:
        assert outline(grade(IN_PYTHON[name])) == outline(result)


def test_output_that_cannot_be_read_is_left_for_the_instructor(grade):
    result = grade(printing("cout << char('a' + r % 26) << char('A' + c % 26) << ' ';"))
    assert result.review
    assert {check.id for check in result.checks if check.verdict is Verdict.NOT_CHECKED} == SOLVER
    assert lost(result) == SOLVER


def test_an_error_outside_every_function_is_told_once(grade):
    result = grade(maze("int *posi;", "itn *posi;"))
    assert len({repr(finding) for finding in findings(result) if finding.label == "compile-error"}) == 1
    assert check_of(result, "turn_left").findings[0].place.code == "itn *posi;"


@pytest.mark.parametrize(
    ("files", "label"),
    [
        (MISTAKES["only-a-path-that-jumps"][0], "walk-not-shown"),
        (maze("Print(length);", 'ofstream("route.txt") << length;', *WALK_FIRST), "route-may-be-elsewhere"),
    ],
)
def test_a_mark_that_rests_on_what_was_not_printed_is_listed_for_review(grade, files, label):
    result = grade(files)
    assert result.review and label in [note.label for note in result.notes]
