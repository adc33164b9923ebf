import pytest
from cpp_examples import HARMLESS, MISTAKES, SOLVER, WALK_FIRST, maze, printing
from support import ROOT, check_of, lost

from grader.model import Verdict


def findings(result):
    return [*result.notes, *(finding for check in result.checks for finding in check.findings)]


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
def test_a_mistake_loses_exactly_its_checks(grade, name):
    files, checks, label = MISTAKES[name]
    result = grade(files)
    assert lost(result) == checks, findings(result)
    assert label in [finding.label for finding in findings(result)]
    assert all(check.verdict.graded for check in result.checks)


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
