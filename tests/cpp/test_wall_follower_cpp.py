from functools import cache

import pytest
from cpp_examples import HARMLESS, MISTAKES, SHORTEN, SOLVER, WALK_FIRST, maze, printing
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


@cache
def graded(grade, mistake):
    return grade(MISTAKES[mistake][0])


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
    _, checks, label = MISTAKES[name]
    result = graded(grade, name)
    assert lost(result) == checks, findings(result)
    assert label in [finding.label for finding in findings(result)]
    assert all(check.verdict.graded for check in result.checks)
    if name in IN_PYTHON:
        in_python = outline(grade(IN_PYTHON[name]))
        assert in_python == outline(result)


def test_output_that_cannot_be_read_is_left_for_the_instructor(grade):
    result = grade(printing("cout << char('a' + r % 26) << char('A' + c % 26) << ' ';"))
    assert result.review
    assert {check.id for check in result.checks if check.verdict is Verdict.NOT_CHECKED} == SOLVER
    assert lost(result) == SOLVER


def test_a_route_that_may_be_in_a_file_is_left_for_the_instructor(grade):
    result = grade(maze("Print(length);", 'ofstream("route.txt") << length;', *WALK_FIRST))
    assert [doubt.label for doubt in result.doubts] == ["route-may-be-elsewhere"]


def test_no_stand_in_is_claimed_for_a_function_that_has_none(grade):
    assert not graded(grade, "declaration-that-does-not-fit").notes


def test_code_that_allocates_nothing_is_not_called_the_starter(grade):
    (finding,) = check_of(graded(grade, "fixed-arrays"), "memory").findings
    assert (finding.label, finding.place.code) == ("fixed-storage", "char maze[17 * 17];")


def test_a_crash_in_the_shortening_before_anything_is_printed_is_listed_for_review(grade):
    result = grade(maze(SHORTEN, SHORTEN + "    throw 1;\n"))
    assert "path" in lost(result) and [doubt.label for doubt in result.doubts] == ["stopped-before-answering"]
