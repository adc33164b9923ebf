"""Each mistake loses just its own checks and is named for what it is; each right style loses nothing."""

import json

import pytest
from msgspec.structs import replace
from support import ROOT, SUBMISSIONS, check_of, edited, labels, lost, run_grade, with_body

from grader.api.check import is_plain
from grader.api.program import Limits
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.labs.eight_way import generated, outputs
from grader.labs.search import diagnoses
from grader.labs.search.routes import Maze
from grader.labs.search.solver import length_by_stack
from grader.maze.grid import COMPASS
from grader.maze.grid import STEPS as STEPS_OF
from grader.settings.assignment import Assignment


@pytest.fixture(scope="module")
def grade(grade, without_slips):
    """Each mistake as it stands, with no slip mended."""
    return lambda files, using=without_slips: grade(files, using)


def example(name):
    return (SUBMISSIONS / f"eight-way-{name}" / "maze.py").read_text("utf-8")


RIGHT = example("right-plain")
BOUNDS = "0 <= nr < rows and 0 <= nc < cols"
OPEN = "grid[nr][nc] == 0"
EXIT_TOO = f"({OPEN} or (nr, nc) == (rows - 1, cols - 1))"
NO_ENTRANCE_TEST = ("if grid[0][0] == 1:", "if False:")
SEARCH = {"find_path", "shortest_path", "run_time"}
LINE = 'f"({r + 1},{c + 1})\\n"'


def change(*old_and_new):
    return edited(RIGHT, *old_and_new)


def body(function, text):
    return with_body(function, text, RIGHT)


def test_symbols_saved_in_gbk_are_drawn_as_typed(grade):
    assert not lost(grade(RIGHT.encode("gbk")))


def giving(route):
    return change("return route[::-1]", f"route.reverse(); return {route}")


def after(function, expression):
    """The right function's `answer`, passed through an expression."""
    wrapper = f"def {function}(*args):\n    answer = right(*args)\n    return {expression}\n"
    return change(f"def {function}(", "def right(") + wrapper


STEPS = COMPASS
# The cause that leads the report of the first lost check: the source, and all that it loses.
MISTAKES = {
    "no-answer-for-one-cell": (
        body("shortest_path", "if size(grid) == (1, 1): return None"),
        {"shortest_path"},
    ),
    "route-reversed": (giving("route[::-1]"), {"shortest_path"}),
    "positions-from-one": (giving("[(r + 1, c + 1) for r, c in route]"), {"shortest_path"}),
    "console-order": (giving("[(r + 1, c + 1) for r, c in route[::-1]]"), {"shortest_path"}),
    "column-before-row": (giving("[(c, r) for r, c in route]"), {"shortest_path"}),
    "entrance-left-out": (giving("route[1:]"), {"shortest_path"}),
    "exit-left-out": (giving("route[:-1]"), {"shortest_path"}),
    "ends-left-out": (giving("route[1:-1]"), {"shortest_path"}),
    "moves-instead-of-cells": (
        giving("[(b[0] - a[0], b[1] - a[1]) for a, b in zip(route, route[1:])]"),
        {"shortest_path"},
    ),
    "length-instead-of-route": (giving("len(route) - 1"), {"shortest_path", "run_time"}),
    "prints-instead-of-returning": (change("return path", "print(path)"), {"find_path"}),
    "returns-nothing": (body("render", "return"), {"render"}),
    "four-directions-only": (example("four-directions"), SEARCH),
    "no-diagonal-past-walls": (change(OPEN, f"{OPEN} and not (grid[r][nc] and grid[nr][c])"), SEARCH),
    "only-down-and-right": (change(OPEN, f"{OPEN} and min(dr, dc) >= 0"), SEARCH),
    **{
        f"never-steps-{point.lower()}": (change(OPEN, f"{OPEN} and (dr, dc) != {step}"), SEARCH)
        for point, step in STEPS.items()
    },
    "valid-but-not-shortest": (example("not-shortest"), {"shortest_path", "run_time"}),
    "dead-ends-kept": (change("        path.pop()\n", ""), {"find_path"}),
    "negative-index-wraps": (change(BOUNDS, "nr < rows and nc < cols"), SEARCH),
    "walks-off-the-grid": (change(BOUNDS, "0 <= nr and 0 <= nc"), SEARCH),
    "fixed-capacity": (
        change(
            "    queue = deque",
            "    slots = [0] * 512\n    queue = deque",
            "parent[other] = cell",
            "parent[other] = slots[len(parent)] = cell",
        ),
        {"shortest_path"},
    ),
    "square-grids-only": (change("len(grid), len(grid[0])", "len(grid), len(grid)"), SEARCH),
    "only-8-by-8": (change("len(grid), len(grid[0])", "8, 8"), SEARCH),
    "state-carried-over": (
        change(
            "def find_path(grid):",
            "def find_path(grid, tried=set()):",
            "path, tried = [], set()",
            "path = []",
        ),
        {"find_path"},
    ),
    "wall-on-entrance-ignored": (change(*NO_ENTRANCE_TEST), {"dead_maze"}),
    "wall-on-exit-ignored": (change(OPEN, EXIT_TOO), {"dead_maze"}),
    "walls-on-ends-ignored": (body("find_path", "grid[0][0] = grid[-1][-1] = 0"), {"dead_maze"}),
    "other-sign-for-dead": (after("shortest_path", "answer or -1"), {"dead_maze"}),
    "unfinished-route-kept": (after("find_path", "answer or [(0, 0)] * (1 - args[0][0][0])"), {"dead_maze"}),
    "search-explodes": (example("marks-too-late"), {"run_time"}),
    "search-explodes when it unmarks": (change("path.pop()", "tried.remove(path.pop())"), {"run_time"}),
    "cost-grows-too-fast": (change("if other not in parent:", "if other not in list(parent):"), {"run_time"}),
    "walls-and-open-swapped": (change('"■" if grid[r][c]', '"■" if not grid[r][c]'), {"render"}),
    "picture-transposed": (after("render", "list(zip(*answer.split()))"), {"render"}),
    "route-not-drawn": (body("render", "route = None"), {"render"}),
    "ends-not-drawn": (body("render", "route = route and route[1:-1]"), {"render"}),
    "picture-on-one-line": (change('"\\n".join', '"".join'), {"render"}),
    "other-symbols": (change("☆", "*", "■", "#"), {"render"}),
    "fails-without-a-route": (change("set(route or [])", "set(route)"), {"render"}),
    "square-grids-only in render": (change("range(len(grid[r]))", "range(len(grid))"), {"render"}),
    "saved-from-zero": (change(LINE, 'f"({r},{c})\\n"'), {"save_path"}),
    "saved-backwards": (body("save_path", "route.reverse()"), {"save_path"}),
    "column-before-row in the file": (change("for r, c in route", "for c, r in route"), {"save_path"}),
    "file-appended-to": (change('"w"', '"a"'), {"save_path"}),
    "file-overwritten-per-cell": (body("save_path", "route = route[-1:]"), {"save_path"}),
    "file-layout-differs": (change(LINE, 'f"{r + 1} {c + 1}\\n"'), {"save_path"}),
    "no-file": (body("save_path", "if len(route) > 2: return"), {"save_path"}),
    "size-ignored": (body("generate_maze", "rows = cols = 8"), {"generate"}),
    "rows-and-columns-swapped": (body("generate_maze", "rows, cols = cols, rows"), {"generate"}),
    "square-grids-only in generate": (body("generate_maze", "cols = rows"), {"generate"}),
    "exit-not-opened": (
        change("    return grid\n", "    grid[-1][-1] = random.randint(0, 1)\n    return grid\n"),
        {"generate"},
    ),
    "entrance-not-opened": (change("    grid[0][0] = 0\n", ""), {"generate"}),
    "route-not-guaranteed": (example("route-not-guaranteed"), {"generate"}),
    "not-a-grid": (after("generate_maze", "[list(map(str, row)) for row in answer]"), {"generate"}),
    "too-few-walls": (change("< 0.3", "< 0.01"), {"generate"}),
    "always-the-same-maze": (body("generate_maze", "random.seed(42)"), {"generate"}),
    # No cause explains these, so only the difference is shown.
    "steps-into-a-wall": (
        giving("[(0, 0), (1, 1), *route[2:]] if 4 < len(route) < 9 and grid[1][1] else route"),
        {"shortest_path"},
    ),
    "misses-the-route": (body("find_path", "if sum(map(sum, grid)) == 3: return None"), {"find_path"}),
    "not-written": (body("find_path", "raise NotImplementedError"), {"find_path"}),
    "out-of-time": (body("find_path", "while True: pass"), {"find_path"}),
}

A_STAR = """
import heapq
def shortest_path(grid):
    goal, seen, heap = (len(grid) - 1, len(grid[0]) - 1), {}, [(0, 0, (0, 0), None)]
    while heap and not grid[0][0]:
        _, steps, cell, parent = heapq.heappop(heap)
        if cell not in seen:
            seen[cell] = parent
            if cell == goal:
                route = deque([cell])
                while seen[route[0]]:
                    route.appendleft(seen[route[0]])
                return route
            for r, c in around(grid, *cell):
                if (r, c) not in seen:
                    heapq.heappush(heap, (steps + max(goal[0] - r, goal[1] - c), steps + 1, (r, c), cell))
    return []
"""
STYLES = {
    "plain": RIGHT,
    "reference": (ROOT / "reference/eight_way/maze.py").read_text("utf-8"),
    "a-star": RIGHT + A_STAR,
    "a queue of routes": edited(example("marks-too-late"), "queue.append(", "seen.add(other); queue.append("),
    "marks the grid given": change("tried.add(cell)", "grid[cell[0]][cell[1]] = 2"),
    "recursion through any()": change(
        "for other in around(grid, *cell):\n            if other not in tried and visit(other):",
        "if True:\n            if any(o not in tried and visit(o) for o in around(grid, *cell)):",
    ),
    "prints at import, in camel case": change("find_path", "findPath")
    + "print(render([[0]], findPath([[0]])))",
    "numpy": "import numpy\n" + after("generate_maze", "numpy.array(answer, dtype=bool)"),
    "generates until it is live": with_body(
        "generate_maze", "while not find_path(grid := old(rows, cols)): pass\nreturn grid", RIGHT
    )
    + "old = lambda rows, cols: [[random.randint(0, 1) for _ in range(cols)] for _ in range(rows)]",
    "framed and spaced": after(
        "render", "['▲' * 9, *(' '.join(f'▲{row}▲') for row in answer.split()), '▲' * 9]"
    ),
    "cells as lists": change("set(route or [])", "route or []", "(r, c) in stars", "[r, c] in stars"),
    "file with spaces, CRLF and a BOM": change(
        LINE, 'f"{(r + 1, c + 1)}\\r\\n"', '"w"', '"w", encoding="utf-8-sig"'
    ),
}


@pytest.fixture(scope="module")
def hasty(grader):
    """With short time limits, so that code that never ends costs the tests little."""
    return Grader(
        grader.plugins, Assignment(limits=Limits(cpu_seconds=0.1), near_miss=0), grader.sandbox, Cache(None)
    )


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_named_and_costs_once(grade, grader, without_slips, hasty, name):
    source, losses = MISTAKES[name]
    result = grade(source, hasty if name.startswith(("search-explodes", "out-of-time")) else without_slips)
    # Run time needs a search that is at least a near miss.
    is_reached = not check_of(result, "run_time").needs
    assert lost(result) == (losses - {"run_time"} if is_reached and len(losses) > 1 else losses)
    first = next(check for check in result.checks if check.findings)
    assert first.findings[0].label == name.split()[0]
    words = grader.plugins.catalogue("en").preferring(grader.plugins.labs["eight-way"].folder)
    for finding in (finding for check in result.checks for finding in check.findings):
        assert words.message(finding) != finding.label and "?" not in words.message(finding)


def test_every_diagnosis_has_an_example():
    tables = (diagnoses.LIVE, diagnoses.DEAD, outputs.PICTURE_CAUSES, outputs.FILE_CAUSES, generated.CAUSES)
    tables += (
        diagnoses.DEAD_FORMS,
        generated.FORMS,
        outputs.PICTURE_FORMS,
        outputs.FILE_FORMS,
        diagnoses.other_forms(None),
    )
    described_only = {"start-is-the-goal", "steps-diagonally", "gives-up-at-a-choice", "positions-from-zero"}
    assert {label for table in tables for label in table} <= set(MISTAKES) | described_only


@pytest.mark.parametrize("name", STYLES)
def test_a_right_answer_loses_nothing(grade, name):
    result = grade(STYLES[name])
    assert (result.lab, lost(result)) == ("eight-way", set())


def test_the_starter_earns_nothing(grade):
    result = grade((ROOT / "grader/labs/eight_way/starter/python/maze.py").read_bytes())
    assert (result.lab, len(lost(result))) == ("eight-way", 7)


@pytest.mark.parametrize("guess", ["None", "[(i, i) for i in range(len(grid))]"])
def test_code_that_solves_nothing_earns_neither_dead_maze_nor_run_time(grade, guess):
    source = with_body("find_path", f"return {guess}", body("shortest_path", f"return {guess}"))
    assert lost(grade(source)) == {*SEARCH, "dead_maze"}


def test_answers_hard_coded_for_the_fixed_mazes_fail_the_seeded_ones(grade, plugins):
    table = {
        case.grid.cells + str(case.grid.width): case.key["shortest"]
        for case in plugins.labs["eight-way"].fixed_cases()
    }
    look_up = "return TABLE.get(''.join('.#'[cell] for row in grid for cell in row) + str(len(grid[0])))"
    source = with_body("find_path", look_up, body("shortest_path", look_up)) + f"TABLE = {table}"
    assert lost(grade(source)) == {*SEARCH, "dead_maze"}


def test_a_crash_that_dead_mazes_share_with_live_ones_is_noted_and_not_counted_again(grade):
    result = grade(MISTAKES["walks-off-the-grid"][0])
    assert "dead_maze" not in lost(result) and result.notes[0].label == "not-counted-twice"


def test_a_syntax_error_costs_only_its_function(grade):
    result = grade(change("def find_path(grid):", "def find_path(grid)"))
    assert (lost(result), labels(result, "find_path")) == ({"find_path"}, ["syntax-error"])


def test_a_slow_solver_does_not_also_cost_the_generator_that_uses_it(grade, hasty):
    source = edited(
        example("marks-too-late"), "    return grid\n", "    shortest_path(grid)\n    return grid\n"
    )
    assert lost(grade(source, hasty)) == {"run_time"}


def test_the_smallest_failing_maze_is_drawn_and_can_be_replayed(grade, tmp_path):
    evidence = check_of(grade(example("four-directions")), "find_path").findings[-1]
    assert evidence.picture.rows == (".#", "#.")
    saved = tmp_path / "maze.txt"
    done = run_grade("replay", SUBMISSIONS / "eight-way-four-directions", evidence.case, "--save", saved)
    assert done.returncode == 1 and "this maze has a route" in done.stdout
    assert saved.read_text() == "2 2\n0 1\n1 0\n"


def test_a_class_may_hold_both_labs():
    done = run_grade(SUBMISSIONS / "right-plain", SUBMISSIONS / "eight-way-right-plain", "--json", "-")
    marks = {(each["lab"], each["score"]) for each in json.loads(done.stdout)["submissions"]}
    assert marks == {("wall-follower", 100), ("eight-way", 100)}


def test_an_instructors_maze_is_graded_and_one_too_large_is_refused(grade, grader, tmp_path):
    (tmp_path / "own.txt").write_text("000\n" * 11)
    (tmp_path / "wide.txt").write_text("2 50\n" + "0" * 100)
    own = replace(grader.assignment, mazes=(str(tmp_path / "own.txt"),))
    source = body("find_path", "if size(grid) == (11, 3): return None")
    assert lost(grade(source, Grader(grader.plugins, own, grader.sandbox, Cache(None)))) == {"find_path"}
    done = run_grade(SUBMISSIONS / "eight-way-right-plain", "--maze", tmp_path / "wide.txt")
    assert done.returncode == 2 and "wide.txt" in done.stderr and "at most 49" in done.stderr


@pytest.mark.parametrize(
    ("caller", "code"),
    [
        ("generate_maze", "find_path([[0]])"),
        ("shortest_path", "if not find_path(grid): return None"),
    ],
)
def test_a_faulty_search_does_not_cost_the_function_that_calls_it(grade, caller, code):
    result = grade(with_body(caller, code, body("find_path", "raise NotImplementedError")))
    assert (lost(result), result.notes[0].label) == ({"find_path"}, "judged-apart")


def test_a_search_that_only_hands_over_to_a_faulty_one_earns_nothing(grade):
    source = with_body(
        "shortest_path", "return find_path(grid)", body("find_path", "raise NotImplementedError")
    )
    assert lost(grade(source)) == {*SEARCH, "dead_maze"}


def test_the_route_file_has_the_name_that_is_given(grade):
    assert lost(grade(body("save_path", "filename = 'route.txt'"))) == {"save_path"}


@pytest.mark.parametrize("seed", range(4))
def test_a_stack_for_a_queue_is_never_mostly_right(grader, seed):
    cases = filter(is_plain, grader.plugins.labs["eight-way"].seeded_cases(seed))
    live = [(Maze.cornered(case.grid, 8), route) for case in cases if (route := case.key.get("shortest"))]
    clockwise = list(STEPS_OF[8])
    for steps in (sorted(clockwise), clockwise, clockwise[2:] + clockwise[:2]):
        assert 2 * sum(length_by_stack(maze, steps) == len(route) for maze, route in live) < len(live)
