"""Each mistake loses exactly its own checks, and is named for what it is and for nothing else."""

import os

import pytest
from support import RIGHT, SOLVER_CHECKS, SUBMISSIONS, check_of, edited, labels, lost, run_grade, with_body

from grader.api.program import Limits
from grader.grading.grader import Grader
from grader.labs.wall_follower import diagnoses, loading, movement
from grader.settings.assignment import Assignment


@pytest.fixture(scope="module")
def grade(grade, without_slips):
    """Each mistake as it stands, with no slip mended."""
    return lambda files, using=without_slips: grade(files, using)


def example(name):
    return (SUBMISSIONS / name / "maze.py").read_text("utf-8")


def then(function, change):
    """The right answer, called `answer`, changed by an expression."""
    return f"""{RIGHT}
right = {function}
def {function}(*args):
    answer = right(*args)
    return {change}"""


def routes(body):
    return with_body("remove_backtracking", body)


OFFSETS = "[width, -1, -width, 1]"
VISIT_COUNTS = """\
moves = [p for p, before in zip(walk, [-1] + walk) if p != before]
once = {p for p in moves if walk.count(p) == 1}
beside = {p for pair in zip(moves, moves[1:]) if once & set(pair) for p in pair}
return [p for p in dict.fromkeys(moves) if p in beside]"""

OTHER_FORMS = {*diagnoses.WALK_FORMS, *diagnoses.ROUTE_FORMS, *loading.FORMS} - {"width-and-height-swapped"}
# (label, source, the check that names it, the checks that are lost if not only that one)
MISTAKES = [
    ("turns-right-instead", example("turn-left-turns-right"), "turn_left"),
    ("turns-left-instead", edited(RIGHT, "(heading + 1) % 4", "(heading - 1) % 4"), "turn_right"),
    ("no-wrap-around", edited(RIGHT, "(heading + 1) % 4", "heading + 1"), "turn_right"),
    ("no-wrap-around", edited(RIGHT, "(heading + 3) % 4", "heading - 1"), "turn_left"),
    ("does-not-turn", edited(RIGHT, "(heading + 3) % 4", "heading"), "turn_left"),
    ("one-heading-wrong", edited(RIGHT, "(heading + 3) % 4", "[3, 0, 3, 2][heading]"), "turn_left"),
    ("one-heading-wrong", edited(RIGHT, OFFSETS, "[width, -1, width, 1]"), "wheres_ahead"),
    ("does-not-move", with_body("move_forward", "return pos"), "move_forward"),
    ("width-fixed-at-17", edited(RIGHT, OFFSETS, "[17, -1, -17, 1]"), "wheres_ahead"),
    ("up-and-down-swapped", edited(RIGHT, OFFSETS, "[-width, -1, width, 1]"), "wheres_ahead"),
    ("left-and-right-swapped", edited(RIGHT, OFFSETS, "[width, 1, -width, -1]"), "wheres_ahead"),
    ("position-as-pair", then("move_forward", "divmod(answer, args[2])"), "move_forward"),
    ("prints-instead-of-returning", then("turn_right", "print(answer)"), "turn_right"),
    ("returns-nothing", then("turn_left", "None"), "turn_left"),
    ("width-and-height-swapped", then("load_maze", "answer[0], answer[2], answer[1]"), "load_maze"),
    ("sizes-left-as-text", edited(RIGHT, "int(words[0]), int(words[1])", "words[0], words[1]"), "load_maze"),
    ("depends-on-layout", edited(RIGHT, '"".join(words[2:])', "words[2:]"), "load_maze"),
    ("blanks-kept", edited(RIGHT, '"".join(words[2:])', '" ".join(words[2:])'), "load_maze"),
    (
        "cells-not-flat",
        then(
            "load_maze",
            "[answer[0][i : i + answer[1]] for i in range(0, len(answer[0]), answer[1])], *answer[1:]",
        ),
        "load_maze",
    ),
    ("left-hand-rule", example("left-hand-rule"), "path"),
    ("exit-left-out", then("walk_maze", "answer[:-1]"), "path"),
    ("ends-left-out", then("walk_maze", "answer[1:-1]"), "path"),
    ("entrance-left-out", then("walk_maze", "answer[1:]"), "path"),
    ("positions-from-one", then("walk_maze", "[p + 1 for p in answer]"), "path"),
    ("position-as-pair", then("walk_maze", "[divmod(p, args[1]) for p in answer]"), "path"),
    ("route-instead-of-walk", then("walk_maze", "remove_backtracking(answer)"), "path"),
    ("first-visits-kept", then("walk_maze", "list(dict.fromkeys(answer))"), "path"),
    ("only-dots-are-open", edited(RIGHT, '!= "#"', '== "."'), "path"),
    ("width-and-height-swapped", with_body("walk_maze", "width, height = height, width"), "path"),
    ("width-fixed-at-17", with_body("walk_maze", "width = 17"), "path"),
    ("prints-instead-of-returning", then("walk_maze", "print(answer)"), "path"),
    ("backtracking-not-removed", routes("return walk"), "duplicates"),
    (
        "only-neighbouring-repeats-removed",
        routes("return [p for p, q in zip(walk, [-1] + walk) if p != q]"),
        "duplicates",
    ),
    ("first-visits-kept", example("first-visits-kept"), "duplicates"),
    ("skipped-instead-of-popped", edited(RIGHT, "route.pop()", "continue"), "duplicates"),
    ("revisited-cells-dropped", routes("return [p for p in walk if walk.count(p) == 1]"), "duplicates"),
    ("shortcut-needs-lattice", routes(VISIT_COUNTS), "duplicates"),
    (
        "dead-ends-partly-kept",
        edited(RIGHT, "== route[-2]:", "== route[-2] and walk.count(route[-1]) == 3:"),
        "duplicates",
    ),
    (
        "repeats-kept",
        then(
            "remove_backtracking",
            "answer[:2] + answer[1:] if args[0][1] == args[0][2] else answer",
        ),
        "duplicates",
    ),
    (
        "misled-by-repeats",
        edited(RIGHT, "        if len(route) >= 1 and pos == route[-1]:\n            continue\n", ""),
        "duplicates",
    ),
    ("path-reversed", then("remove_backtracking", "answer[::-1]"), "duplicates"),
    ("exit-left-out", then("remove_backtracking", "answer[:-1]"), "duplicates"),
    ("fixed-path-length", example("limit-of-400-steps"), "any_size"),
    ("fixed-path-length", then("remove_backtracking", "answer[:400]"), "any_size"),
    ("fixed-path-length", then("walk_maze", "answer[:10000]"), "any_size"),
    ("walk-longer-than-cells", then("walk_maze", "answer[: len(args[0])]"), "any_size"),
    ("fixed-maze-size", with_body("walk_maze", "cells = cells[:10000]"), "any_size"),
    ("fixed-maze-size", with_body("walk_maze", "cells = cells[:289]"), "any_size", {"any_size", "run_time"}),
    (
        "recursion-too-deep",
        routes("def go(i):\n    return i if i == len(walk) else go(i + 1)\ngo(0)"),
        "any_size",
    ),
    ("state-carried-over", example("walk-kept-between-mazes"), "memory"),
    (
        "state-carried-over",
        edited(RIGHT, "    route = []\n", "", "backtracking(walk)", "backtracking(walk, route=[])"),
        "memory",
    ),
    ("variable-grows", "seen = []\n" + with_body("remove_backtracking", "seen.append(walk)"), "memory"),
    ("variable-grows", "seen = {}\n" + with_body("walk_maze", "seen[str(cells)] = True"), "memory"),
    (
        "prints-too-much",
        edited(RIGHT, "        walk.append(pos)", "        walk.append(pos); print(cells)"),
        "run_time",
    ),
    ("cost-grows-too-fast", example("right-but-quadratic"), "run_time"),
    (
        "cost-grows-too-fast",
        edited(RIGHT, "        walk.append(pos)", "        walk = walk + [pos]"),
        "run_time",
    ),
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=[f"{mistake[2]}-{mistake[0]}" for mistake in MISTAKES])
def test_a_mistake_is_named_and_costs_once(grade, mistake):
    label, source, check, *others = mistake
    result = grade(source)
    is_near = check_of(result, check).near_miss
    assert lost(result) == (
        others[0] if others else SOLVER_CHECKS if check == "path" and not is_near else {check}
    )
    if label in OTHER_FORMS:
        assert is_near
    assert labels(result, check)[0] == label


def test_every_diagnosis_has_an_example():
    tables = [
        diagnoses.WALK,
        diagnoses.ROUTE,
        diagnoses.SIZE,
        diagnoses.WALK_FORMS.keys() - {"right-hand-rule"},
        diagnoses.ROUTE_FORMS,
        loading.CAUSES,
        loading.FORMS,
        *movement.CAUSES.values(),
    ]
    assert {label for table in tables for label in table} <= {mistake[0] for mistake in MISTAKES}


def test_no_cause_is_named_unless_it_explains_every_failure(grade):
    result = grade(then("walk_maze", "answer[:-1] if args[1] < 9 else answer[1:]"))
    assert labels(result, "path") == ["stops-too-soon"]


def test_the_smallest_failure_is_drawn_with_its_first_wrong_step(grade):
    check = next(check for check in grade(example("first-visits-kept")).checks if check.findings)
    picture = check.findings[-1].picture
    assert picture.size == (3, 4)
    assert picture.given[: picture.wrong_step] == picture.expected[: picture.wrong_step]
    assert picture.given[picture.wrong_step] != picture.expected[picture.wrong_step]


def test_the_starter_earns_nothing(grade, plugins):
    result = grade((plugins.labs["wall-follower"].folder / "starter/python/maze.py").read_text("utf-8"))
    assert len(lost(result)) == 10


def test_answers_for_the_course_mazes_alone_earn_nothing_from_the_solver(grade, grader, plugins):
    known = [case for case in grader.suite(plugins.labs["wall-follower"]).cases if case.id.startswith("maze")]
    walks = {case.grid.width: case.key["walk"] for case in known}
    routes = {case.size: case.key["route"] for case in known}
    source = (
        f"walk_maze = lambda c, w, h: {walks}.get(w)\nremove_backtracking = lambda w: {routes}.get(len(w))"
    )
    assert len(lost(grade(source))) == 10


THREE_RIGHTS = with_body("turn_left", "return turn_right(turn_right(turn_right(heading)))")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (with_body("turn_right", "return 0", THREE_RIGHTS), {"turn_right"}),
        (edited(THREE_RIGHTS, "def turn_right", "def unused"), {"turn_right"}),
        (
            with_body("turn_right", "return turn_left(turn_left(turn_left(heading)))", THREE_RIGHTS),
            {"turn_left"},
        ),
        (
            edited(
                RIGHT,
                "(heading + 1) % 4",
                "(heading + 3) % 4",
                "left(heading):\n    return (heading + 3)",
                "left(heading):\n    return (heading + 1)",
            ),
            {"turn_left", "turn_right"},
        ),
        (
            edited(RIGHT, OFFSETS, "[0, 0, 0, 0]") + "move_forward = wheres_ahead",
            {"wheres_ahead"},
        ),
        (RIGHT + "turn_left = turn_right", {"turn_left"}),
        (
            edited(with_body("turn_left", "return 9"), "= turn_left(heading)", "= LEFTS[heading]")
            + "LEFTS = [turn_left(h) for h in range(4)]",
            {"turn_left"},
        ),
        (
            RIGHT[RIGHT.index("def load_maze") :].replace("DOWN", "0"),
            {"turn_right", "turn_left", "wheres_ahead", "move_forward"},
        ),
    ],
)
def test_a_stand_in_saves_what_depends_on_a_function_but_never_the_function(grade, source, expected):
    result = grade(source)
    assert lost(result) == expected
    assert "stand-in-used" in [note.label for note in result.notes]


def test_a_solver_that_is_right_with_its_own_wrong_functions_keeps_its_marks(grade):
    renumbered = edited(
        RIGHT, "DOWN, LEFT, UP, RIGHT", "UP, RIGHT, DOWN, LEFT", OFFSETS, "[-width, 1, width, -1]"
    )
    result = grade(renumbered)
    assert lost(result) == {"wheres_ahead"}


def test_a_stand_in_reaches_into_other_modules(grade):
    cut = RIGHT.index("def load_maze")
    solver = "from moves import *\nfrom moves import turn_left as left\n" + RIGHT[cut:].replace(
        "turn_left", "left"
    )
    assert lost(grade({"moves.py": with_body("turn_left", "return 0", RIGHT[:cut]), "main.py": solver})) == {
        "turn_left"
    }


def test_too_slow_for_the_large_mazes_loses_only_run_time(grade, plugins, grader):
    strict = Grader(
        plugins, Assignment(limits=Limits(cpu_seconds=0.05), near_miss=0), grader.sandbox, grader.cache
    )
    slow = edited(RIGHT, "        walk.append(pos)", "        walk.append(pos)\n        for _ in walk: pass")
    assert lost(grade(slow, strict)) == {"run_time"}
    assert lost(grade(with_body("walk_maze", "while len(cells) > 5000: pass"), strict)) == {"any_size"}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "seen = set()\n" + edited(RIGHT, "    return walk", "    seen.update(walk)\n    return walk"),
            "memory",
        ),
        ("import functools\n" + edited(RIGHT, "def load_maze", "@functools.cache\ndef load_maze"), "memory"),
        (then("load_maze", "(''.join(c for c in answer[0] if not c.isdigit()), *answer[1:])"), "load_maze"),
    ],
)
def test_what_only_a_case_made_for_it_shows(grade, source, expected):
    assert lost(grade(source)) == {expected}


def test_a_walk_is_judged_apart_from_a_route_that_it_only_prints(grade):
    printing = edited(RIGHT, "    return walk", "    print(remove_backtracking(walk))\n    return walk")
    result = grade(with_body("remove_backtracking", "raise NotImplementedError", printing))
    assert (lost(result), result.notes[0].label) == ({"duplicates"}, "judged-apart")
    assert (
        lost(grade(edited(RIGHT, "    return walk", "    return remove_backtracking(walk)"))) == SOLVER_CHECKS
    )


def test_a_call_near_the_time_limit_is_not_taken_for_state_kept_between_calls(grade):
    spin = "from time import process_time as now\nend = now() + 0.6 * (cells == '#.##.##.##.#')\n"
    spin += "while now() < end: pass"
    assert "memory" not in lost(grade(with_body("walk_maze", spin)))


def test_the_report_of_a_mistake_in_a_large_maze_fits_one_screen(tmp_path):
    (tmp_path / "maze.py").write_text(edited(RIGHT, "    return walk", "    return walk[:1000]"), "utf-8")
    report = run_grade(
        ".", "--no-cache", "--lang", "en", cwd=tmp_path, env=os.environ | {"COLUMNS": "80"}
    ).stdout
    assert "Expected" in report and len(report.splitlines()) < 24
