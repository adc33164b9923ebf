"""The adjustments file, manual checks, and what they do to a mark."""

import csv
from decimal import Decimal
from pathlib import Path

import pytest
from downloads import SAVED_AS, plant, saved
from msgspec.structs import replace
from support import ROOT

from grader.core.errors import InputError
from grader.core.model import CheckResult, Doubt, Mark, Place, Result, Student, Verdict
from grader.core.storage import Cache
from grader.gradebook.adjusting import Adjuster
from grader.gradebook.adjustments import file_beside
from grader.grading.run import Run, highest_score, needs_review, so_far, unmarked
from grader.reports import csv_table
from grader.reports.rows import check_rows
from grader.settings.assignment import Assignment
from grader.settings.late import Late

WEIGHTS = {"path": Decimal(20), "rest": Decimal(80)}
STYLE = {"style": Decimal(10)}


def marked(name, number, score, code="a" * 32, manual=None, needs="", **facts):
    score = None if score is None else Decimal(score)
    student = Student(name, number, **{"path": f"class/{name}-{number}", "lms": "canvas"} | facts)
    scores = {"path": None if score is None else Decimal(0), "rest": score} | dict.fromkeys(manual or ())
    verdict = Verdict.NOT_CHECKED if score is None else Verdict.WRONG
    checks = (CheckResult("path", verdict), CheckResult("rest", verdict, needs=needs))
    result = Result("wall-follower", "python", checks, ("maze.py",), digest=code)
    return Mark(student, result, WEIGHTS | (manual or {}), scores, None if manual else score)


CLASS = [
    marked("okaforngozi", "48213", 75),
    marked("王伟", "0048377", 80, late=True),
    marked("王伟", "48378", 3, late=True),
    marked("林小舟", "48400", None),
]


def adjusted(tmp_path, content, marks=CLASS, whole_class=True, **settings):
    assignment = Assignment(
        adjustments=str(plant(tmp_path, {"changes.csv": content}) / "changes.csv"), **settings
    )
    students = [mark.student for mark in marks]
    return Adjuster(assignment, students, WEIGHTS, whole_class, Cache(tmp_path / "cache")).apply(marks)


def scores(*arguments, **options):
    return [mark.score for mark in adjusted(*arguments, **options)]


def test_a_file_of_the_first_release_opens_unchanged(tmp_path):
    content = (ROOT / "tests/data/released/adjustments.csv").read_bytes()
    assert scores(tmp_path, content, late=Late(penalty=Decimal(5))) == [90, 80, 0, 80]


@pytest.mark.parametrize("style", SAVED_AS)
def test_adjustments_as_spreadsheets_save_them(tmp_path, style):
    rows = [
        ["Student ", "Check", "MARK", "Penalty", "Line", "Reason"],
        ["Ngozi Okafor", "Path", 12.5, "", "", "nearly right, see line 3; well argued"],
        ["Okafor, Ngozi", "", "", "10%", "maze.py:3", "no comments"],
        ["Okafor, Ngozi", "", "", "", 7, "'=== is not Python"],
        ["48377", "late", "", 0, "", "病假，有医院证明"],
        ["林小舟", "", 60, "", "", "压缩包损坏，当面演示过"],
    ]
    marks = adjusted(tmp_path, saved(rows, style), late=Late(penalty=Decimal(5)))
    assert [mark.score for mark in marks] == [Decimal("77.5"), 80, 0, 60]
    comment = marks[0].adjustments[2]
    assert (comment.kind, comment.place, comment.reason) == (
        "comment",
        Place("maze.py", 7),
        "=== is not Python",
    )


def test_a_typed_reason_may_hold_commas_and_a_penalty_grades_nobody(tmp_path):
    content = "student, penalty, reason\nokaforngozi, 5, slow, and untidy\n48400,5,late\n"
    assert scores(tmp_path, content) == [70, 80, 3, None]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("王伟,,5,,why", "line 2: 2 students are called 王伟. Write 0048377 or 48378"),
        ("okaforngozy,,5,,why", "Did you mean okaforngozi?"),
        ("48213,,5,,", "has no reason"),
        ("48213,,,,why", "no mark, penalty or bonus"),
        ("48213,,7,5,,why", "more cells than titles"),
        ("48213,,1.234,,why", "1.234 is not a number"),
        ("48213,,,-5,why", "-5 is not a number of 0 or more"),
        ("48213,path,21,,why", "line 2: 21 is more than the 20 points of path"),
        ("48213,paht,2,,why", "Did you mean path?"),
        ("48213,reviewed,2,,why", "takes no mark"),
        ("48213,,5,,why\nokaforngozi,,6,,why", "line 3: okaforngozi has this adjustment already"),
        ('48213,,5,,"why\n48378,,5,,why', "line 2: the row cannot be read"),
    ],
)
def test_a_doubtful_adjustment_stops_the_run(tmp_path, row, message):
    with pytest.raises(InputError, match=r"changes\.csv") as caught:
        adjusted(tmp_path, f"student,check,mark,penalty,reason\n{row}\n")
    assert message in str(caught.value)


@pytest.mark.parametrize("titles", ["reason", "line,reason", "penalty,reason"])
def test_a_manual_mark_with_a_bare_decimal_comma_is_not_cut_short(tmp_path, titles):
    with pytest.raises(InputError, match=r"line 2: .*reason"):
        adjusted(
            tmp_path,
            f"id,check,mark,{titles}\n1,style,7,5,",
            [marked("al", "1", 0, manual=STYLE)],
            manual=STYLE,
        )


def test_a_misspelt_column_is_not_passed_over(tmp_path):
    with pytest.raises(InputError, match="Did you mean penalty"):
        adjusted(tmp_path, "student,mark,penatly,reason\n48213,,5,why")


def test_regrading_one_student_passes_over_the_others_rows(tmp_path):
    assert scores(tmp_path, "id,bonus,reason\n48213,1,a\n48378,2,b", CLASS[:1], whole_class=False) == [76]


def test_a_row_may_name_a_team_or_an_old_name(tmp_path):
    team = [
        marked(name, name[0], 50, path="class/t7", aliases=("team 7", f"git-{name}")) for name in ("al", "bo")
    ]
    assert scores(tmp_path, "student,bonus,reason\nTeam 7,1,a\ngit-bo,2,b", team) == [51, 53]


def test_manual_points_count_in_the_maximum_and_the_total_waits_for_them(tmp_path):
    marks = [marked(name, "", 80, manual=STYLE) for name in ("al", "bo", "cy")]
    content = "student,check,mark,penalty,reason\nal,style,8,,\nbo,,,5,untidy\ncy,,60,,shown in my office"
    al, bo, cy = adjusted(tmp_path, content, marks, manual=STYLE)
    assert (al.score, al.raw_score, al.max_score, check_rows(al)[-1].status) == (88, 88, 110, "marked")
    assert (bo.score, unmarked(bo), highest_score(bo), needs_review(bo)) == (None, ["style"], 85, False)
    assert (so_far(bo).score, so_far(bo).max_score) == (75, 100)
    assert (cy.score, unmarked(cy)) == (60, [])


@pytest.mark.parametrize(
    "content", ["id,mark,reason\n1,60,why", "id,mark,judged,reason\n1,60,code-aaaaaaaaaaaa,why"]
)
def test_a_new_hand_in_reopens_a_decision(tmp_path, content):
    (first,) = adjusted(tmp_path, content, [marked("al", "1", None)])
    new = [marked("al", "1", 80, code="b" * 32)]
    for _ in range(2):
        (second,) = adjusted(tmp_path, content, new)
        assert (second.score, second.result.doubts) == (60, (Doubt("judged-other-code"),))
        assert needs_review(second) and not needs_review(first)
    (decided,) = adjusted(tmp_path, "id,mark,reason\n1,70,why", new)
    assert not needs_review(decided)


def test_reviewed_settles_a_doubt_for_that_code_only(tmp_path):
    content = "id,check,mark,judged,reason\n1,reviewed,,code-aaaaaaaaaaaa,"
    for code, score, is_open in (("a", 5, False), ("b", 5, True), ("a", None, True)):
        mark = marked("al", "1", score, code=code * 32)
        mark = replace(mark, result=replace(mark.result, doubts=(Doubt("earlier-attempt"),)))
        assert needs_review(adjusted(tmp_path, content, [mark])[0]) == is_open


def test_accepting_a_check_tells_of_those_that_it_had_stopped(tmp_path):
    marks, content = [marked("al", "1", 0, needs="path")], "id,check,mark,reason\n1,path,20,fine"
    (mark,) = adjusted(tmp_path, content, marks)
    assert mark.result.doubts == (Doubt("accepted-but-not-reached", {"check": "path", "checks": "rest"}),)
    assert [(row.status, row.passed) for row in check_rows(mark)] == [
        ("adjusted", True),
        ("not-reached", False),
    ]
    assert not needs_review(adjusted(tmp_path, content + "\n1,rest,0,not written", marks)[0])


def test_decisions_lie_beside_the_class_and_never_in_it(tmp_path, monkeypatch):
    plant(tmp_path, {"lab.3/al/maze.py": "", "download.zip": ""})
    monkeypatch.chdir(tmp_path / "lab.3")
    assert file_beside(tmp_path / "download.zip") == tmp_path / "download-adjustments.csv"
    assert file_beside(Path()) == tmp_path / "lab.3-adjustments.csv"


def test_the_csv_keeps_names_and_numbers_whole_in_excel(tmp_path, plugins):
    people = [("=1+1", "0042"), (" @x;-2", "2027010042000001"), ("林小舟\r\n=x", "48213"), ("3-4", "")]
    marks = [marked(name, number, 5) for name, number in people]
    run = Run(marks, Assignment(), True, {}, {"wall-follower": tmp_path}, True)
    csv_table.write(run, tmp_path / "m.csv", plugins.catalogue("en"))
    text = (tmp_path / "m.csv").read_text("utf-8")
    assert text.startswith("\ufeff")
    assert [row[:2] for row in csv.reader(text.splitlines()[1:])] == [
        ["'=1+1", '="0042"'],
        ["'@x;'-2", '="2027010042000001"'],
        ["林小舟 =x", "48213"],
        ['="3-4"', ""],
    ]
