"""What a program's output claims, and what a task sheet says of the answer."""

import pytest

from grader.labs.search.forms import Unread
from grader.labs.search.lab import SEARCH
from grader.labs.search.posing import with_ends
from grader.maze.grid import Grid

ENDS = {"rows": "text", "start": "S", "goal": "G"}
MOVES = {"must": "shortest", "answer": "moves NSWE", "dead": -1}
STEPS = {"must": "shortest", "answer": "steps", "dead": -1}
MARKS = {"must": "shortest", "answer": "marks *", "dead": "No way out"}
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
        (MOVES, "Step 1: N\nStep 2: E", True),
        (MOVES, "Start at S\n1. N\n2. E\n", True),
        (MOVES, "Route from S to G (N/S/W/E): NE", True),
        (MOVES, "Move E\nMove S\nMove N\nMove N", False),
        (MOVES | {"dead": "No way out"}, "I print the moves, or No way out.\nNE", True),
        (MOVES | {"dead": "No way out"}, "No way out\nNE", False),
        (MOVES | {"dead": "No way out"}, "NE\nI am sorry to say: No way out", False),
        (MOVES, "N (north)\nE (east)", True),
        (MOVES, "\x1b[32mNE\x1b[0m", True),
        (MOVES, "NE\nSE\nEE\nSEE\n", False),
        (STEPS, "\x1b[32m2\x1b[0m", True),
        (YES_NO, "No more moves from here\nIs there a path? (YES/NO)\nYES", True),
        (YES_NO, "YES\nNo. of cells: 4", True),
        (YES_NO, "Answer: NO (1 cell visited)\nBye", False),
        (YES_NO | {"dead": "Only walls found"}, "Only walls found", False),
        (YES_NO, "Start found\nNO", False),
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


@pytest.mark.parametrize("rows", ["S**G", "S/*/*/G", "S../**G", "S*G../....."])
@pytest.mark.parametrize(
    "layout",
    [
        "{solved}\nSteps: 3",
        "{solved}\nLegend: * = path, # = wall",
        "***********\n* SOLVER *\n{given}\nSolving...\n{solved}\n************\n*** Goodbye ***",
        "File name: {solved}\nBye",
        "{solved}\nThe maze was:\n{given}",
        "{numbered}",
        "+---+\n{boxed}\n+---+",
        "{given}\n\n{tried}\nDone",
    ],
)
def test_a_picture_is_found_among_lines_that_would_fit_a_maze_without_walls(rows, layout):
    rows = rows.split("/")
    start, goal = (divmod("".join(rows).index(end), len(rows[0])) for end in "SG")
    _, check, call = posed(MARKS, ["." * len(rows[0])] * len(rows), start, goal)
    solved, numbered = "\n".join(rows), "\n".join(f"{at:2} {row}" for at, row in enumerate(rows))
    boxed = "\n+---+\n".join(f"| {' | '.join(row)} |" for row in rows)
    printed = layout.format(
        boxed=boxed,
        solved=solved,
        given=solved.replace("*", "."),
        numbered=numbered,
        tried=solved.replace(".", "x"),
    )
    assert check.verify(call, check.read(call, printed))


@pytest.mark.parametrize(
    ("answer", "printed", "form"),
    [
        ("cells", "(0, 0)\n(0, 1)\n(1, 1)\n(2, 1)", None),
        ("cells", "(2, 1)\n(1, 1)\n(0, 1)\n(0, 0)", "route-reversed"),
        ("cells", "(1, 1)\n(1, 2)\n(2, 2)\n(3, 2)", "positions-from-one"),
        ("moves NSWE", "SSE", "moves-reversed"),
        ("marks *", "So#\n#ox\n#G#", "another-mark"),
    ],
)
def test_a_right_route_in_another_form_is_known_for_that(answer, printed, form):
    _, check, call = posed({"must": "shortest", "answer": answer}, ("..#", "#..", "#.#"), (0, 0), (2, 1))
    claim = check.read(call, printed)
    assert check.verify(call, claim) == (not form)
    assert not form or check.other_forms[form](call, claim)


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
