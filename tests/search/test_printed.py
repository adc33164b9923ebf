"""What a program's output claims, and what a task sheet says of the answer."""

import pytest

from grader.labs.search.forms import Unread
from grader.labs.search.lab import SEARCH
from grader.labs.search.posing import with_ends
from grader.maze.grid import Grid

ENDS = {"rows": "text", "start": "S", "goal": "G"}
MOVES = {"must": "shortest", "answer": "moves NSWE", "dead": -1}
STEPS = {"must": "shortest", "answer": "steps", "dead": -1}
YES_NO = {"must": "reach", "answer": "yes-no", "dead": "NO"}


def posed(table, rows=("..#", "...", "..."), start=(1, 0), goal=(0, 1)):
    lab = SEARCH.configured({"maze": ENDS, "checks": {"it": {"points": 1, "run": ""} | table}})
    (check,) = lab.checks
    (call,) = check.calls(lab.case_for("own", with_ends(Grid.from_rows(list(rows)), start, goal)))
    return lab, check, call


@pytest.mark.parametrize(
    ("table", "printed", "is_right"),
    [
        (MOVES, "['N', 'E']", True),
        (MOVES, "N -> E\nDONE", True),
        (MOVES, "N\nE\n", True),
        (MOVES, "route: ne", True),
        (MOVES, "What is NEW\nEN", True),
        (MOVES, "WE SEE a route: NE", True),
        (MOVES, "NE\nfinally: SENN", False),
        (MOVES, "N", False),
        (MOVES, "NE\n-1", False),
        (STEPS, "2 steps from (1, 0) to (0, 1) in 0.003 s", True),
        (STEPS, "distance 2.0", True),
        (STEPS, "1 2 -1\n0 1 2\nsteps: 2", True),
        (STEPS, "2 3", False),
        (STEPS, "2.5", False),
        (STEPS, "2\n-1", False),
        (YES_NO, "Enter no. of rows: YES", True),
        (YES_NO, "Now solving, no cheating\nA path exists", True),
        (YES_NO, "There is no path.", False),
        (YES_NO, "Answer: No.\nBye", False),
        (YES_NO, "", False),
    ],
)
def test_output_for_a_maze_with_a_route(table, printed, is_right):
    _, check, call = posed(table)
    assert check.verify(call, check.read(call, printed)) == is_right


@pytest.mark.parametrize("table", [MOVES, STEPS, YES_NO])
def test_a_no_in_other_words_is_another_form_and_not_a_route(table):
    _, check, call = posed(table, rows=("#.#", ".##", "..."))
    claim = check.read(call, "The goal can't be reached")
    assert isinstance(claim, Unread) and check.other_forms["other-value-for-dead"](call, claim)


@pytest.mark.parametrize(
    "table",
    [
        MOVES,
        STEPS,
        {"must": "right-hand", "answer": "length"},
        {"must": "any", "answer": "cells", "base": 1},
        {"must": "left-hand", "answer": "marks *"},
        {"must": "depth-first SENW", "answer": ["yes-no", "visit-numbers"]},
    ],
)
def test_the_answer_on_a_task_sheet_is_right(table):
    lab, check, call = posed(table, rows=("#..", "#.#", "..."), start=(0, 2), goal=(2, 0))
    sample = lab.facts["sample_answer"](call.case, lab.facts["description"].checks["it"])
    assert check.verify(call, check.read(call, sample))
