"""Marks follow the work: a slip costs half of one check, and doing nothing earns nothing."""

from decimal import Decimal
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import RIGHT, ROOT, SUBMISSIONS, check_of, edited, labels, lost, with_body

from grader.core.model import Student, Verdict
from grader.core.storage import Cache
from grader.grading.grader import Grader
from grader.grading.run import mark
from grader.grading.starters import starter_files
from grader.settings.assignment import Assignment

DATA = ROOT / "tests/data/near-miss"
EIGHT_WAY = (SUBMISSIONS / "eight-way-right-plain/maze.py").read_text("utf-8")
SLIPS = ("forgot-exit", "discard-turn", "slash", "typo", "eq", "renamed", "rowcol", "dot-only")
SCORES = {
    **dict.fromkeys(SLIPS, 90),
    "nosolver": 50,
    "toplevel-syntax": 95,
    "cpp-junk": 0,
    "cpp-one-function": 5,
    "cpp-semicolon": 87.5,
    "cpp-brace": 87.5,
}


def files_of(name):
    return {path.name: path.read_bytes() for path in (DATA / name).iterdir() if path.is_file()}


@pytest.fixture(scope="module")
def score(grade, grader):
    def score(files, using=grader):
        result = grade(files, using)
        return mark(Student(""), result, using.plugins.labs[result.lab], using.assignment).score

    return score


@pytest.mark.parametrize("name", SCORES)
def test_the_score(score, name):
    assert score(files_of(name)) == SCORES[name]


def test_a_slip_in_the_shortening_keeps_the_path(grade):
    assert lost(grade(files_of("cpp-shortening-slip"))) == {"duplicates"}


def test_a_slip_has_its_line_and_the_table_shows_the_code_as_written(grade):
    result = grade(files_of("slash"))
    slip = check_of(result, "path").findings[-1]
    assert slip.place.code == "while pos / width != height - 1:" != slip.edit.text.strip()
    assert not any(
        tally.passed for tally in result.tallies if (tally.check, tally.group) == ("path", "maze1")
    )


def test_a_share_of_0_is_all_or_nothing(score, without_slips):
    assert score(files_of("slash"), without_slips) == 50
    assert score(files_of("forgot-exit"), without_slips) == 80  # another form: the rest is still judged


def test_a_check_that_was_not_reached_says_so(grade):
    check = check_of(grade(files_of("nosolver")), "memory")
    assert (check.status, check.needs) == ("not-reached", "path")


def test_one_slip_in_a_shared_helper_is_charged_to_the_dearer_check(grade, grader):
    source = edited(EIGHT_WAY, "0 <= nr < rows", "0 < nr < rows")
    assert lost(grade(source)) == {"shortest_path"}
    weighted = Grader(
        grader.plugins, Assignment(weights={"find_path": Decimal(50)}), grader.sandbox, Cache(None)
    )
    assert lost(grade(source, weighted)) == {"find_path"}


def test_other_weights_do_not_get_a_shared_slip_from_the_cache(grade, grader, tmp_path):
    for cheapest in ("memory", "path"):
        assignment = Assignment(weights={cheapest: Decimal(1)})
        caching = Grader(grader.plugins, assignment, grader.sandbox, Cache(tmp_path))
        assert lost(grade(files_of("toplevel-syntax"), caching)) == {cheapest}


def test_mostly_right_is_a_near_miss_and_the_rest_is_judged_on_what_it_solves(grade):
    result = grade(with_body("walk_maze", "if sum(map(ord, cells)) % 7 == 0 and height > 4: return []"))
    assert check_of(result, "path").near_miss and "memory" not in lost(result)


def test_a_table_of_the_public_answers_is_no_near_miss(grade, grader):
    public = [case for case in grader.suite(grader.plugins.labs["wall-follower"]).cases if case.draw < 2]
    table = {case.grid.cells: case.key["walk"] for case in public if case.size < 300}
    others = RIGHT[: RIGHT.index("def walk_maze")]
    result = grade(
        f"{others}TABLE = {table}\ndef walk_maze(cells, width, height):\n    return TABLE.get(cells)\n"
    )
    assert labels(result, "path") and not check_of(result, "path").near_miss


# Each with the function that it lies in. Some are slips, some other forms, and some beyond mending.
MISTAKES = [
    ("turn_right", "(heading + 1) % 4", "(heading + 2) % 4"),
    ("turn_right", "return (heading + 1) % 4", "raise NotImplementedError"),
    ("turn_left", "(heading + 3) % 4", "heading"),
    ("turn_left", "def turn_left(heading):", "def turn_left(heading)"),
    ("wheres_ahead", "[width, -1, -width, 1]", "[17, -1, -17, 1]"),
    ("load_maze", "int(words[0]), int(words[1])", "words[0], words[1]"),
    ("load_maze", '"".join(words[2:])', "None"),
    ("walk_maze", "    return walk", "    return walk[::-1]"),
    ("walk_maze", "    return walk", "    return wlak"),
    ("walk_maze", "    return walk", "    return sorted(set(walk))"),
    ("walk_maze", "    return walk", "    return walk[:400]"),
    ("walk_maze", "    walk = []", "    walk = []; KEPT.append(list(cells))"),
    ("remove_backtracking", "route[-2]", "route[-3]"),
    ("remove_backtracking", "    return route", "    return walk"),
    ("remove_backtracking", "    return route", "    return route[1:]"),
    ("", "DOWN, LEFT", "print 'hello'\nDOWN, LEFT"),
]


@pytest.fixture(scope="module")
def score_with(score):
    @cache
    def score_with(mistakes):
        return score(
            "KEPT = []\n" + edited(RIGHT, *(part for _, *change in sorted(mistakes) for part in change))
        )

    return score_with


@settings(max_examples=25)
@given(st.lists(st.sampled_from(MISTAKES), min_size=1, max_size=3, unique_by=lambda mistake: mistake[1][-9:]))
def test_mending_never_lowers_a_mark_and_no_wrong_program_has_full_marks(score_with, mistakes):
    mistakes = frozenset(mistakes)
    assert score_with(mistakes) < 100
    for mended in mistakes:
        assert score_with(mistakes - {mended}) >= score_with(mistakes)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(heading + 1) % 4", "heading + 1 % 4", 97.5),
        ("    return walk", "    return remove_backtracking(walk)", 90),
    ],
)
def test_missing_brackets_and_a_surplus_call_are_slips(score, old, new, expected):
    assert score(edited(RIGHT, old, new)) == expected


def test_another_form_that_is_passed_on_is_charged_once(grade):
    backwards = edited(EIGHT_WAY, "route[::-1]", "route")
    passed_on = backwards + "\n\ndef find_path(grid):\n    return shortest_path(grid)\n"
    assert lost(grade(edited(passed_on, "def find_path(grid):\n    rows", "def draft(grid):\n    rows"))) == {
        "shortest_path"
    }
    twice = edited(backwards, "return path", "return path[:0:-1] + path[:1]")
    assert lost(grade(twice)) == {"find_path", "shortest_path"}


def test_a_function_that_only_passes_is_not_written(grade):
    result = grade("def find_path(grid):\n    pass\n\n\ndef shortest_path(grid):\n    'To do.'\n")
    assert labels(result, "find_path") == labels(result, "shortest_path") == ["not-written"]
    assert not result.doubts


def test_the_untouched_cpp_starter_is_not_listed_for_review(grade, grader):
    result = grade(starter_files(grader.plugins.labs["wall-follower"], "cpp"))
    assert {check.verdict for check in result.checks} == {Verdict.MISSING}
    assert not result.doubts
