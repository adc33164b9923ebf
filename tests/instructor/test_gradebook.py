import csv
from datetime import datetime
from decimal import Decimal

import pytest
from downloads import SAVED_AS, plant, saved

from grader.core.errors import InputError
from grader.core.model import Mark, Result, Student
from grader.gradebook.adjusting import Adjuster
from grader.gradebook.sheets import fill, read_sheet
from grader.grading.run import Run
from grader.reports import csv_table
from grader.settings.assignment import Assignment
from grader.settings.late import Late

WEIGHTS = {"path": Decimal(20), "rest": Decimal(80)}


def marked(name, number, score, lms="canvas", **facts):
    score = None if score is None else Decimal(score)
    student = Student(name, number, f"class/{name}", lms, **facts)
    scores = {"path": None if score is None else Decimal(0), "rest": score}
    return Mark(student, Result("wall-follower", "python", ()), WEIGHTS, scores, score)


CLASS = [
    marked("okaforngozi", "48213", 75),
    marked("王伟", "0048377", 80, late=True),
    marked("王伟", "48378", 3, late=True),
    marked("林小舟", "48400", None),
]


def adjust(tmp_path, content, marks=CLASS, late=None, whole_class=True):
    path = str(plant(tmp_path, {"changes.csv": content}) / "changes.csv") if content else None
    assignment = Assignment(adjustments=path, late=late or Late())
    marks = Adjuster(assignment, [mark.student for mark in marks], WEIGHTS, whole_class).apply(marks)
    return [mark.score for mark in marks]


@pytest.mark.parametrize("style", SAVED_AS)
def test_adjustments_as_spreadsheets_save_them(tmp_path, style):
    rows = [
        ["Student ", "Check", "MARK", "Penalty", "Reason"],
        ["Ngozi Okafor", "Path", 12.5, "", "nearly right, see line 3; well argued"],
        ["Okafor, Ngozi", "", "", "10%", "no comments"],
        ["48377", "late", "", 0, "病假，有医院证明"],
        ["林小舟", "", 60, "", "压缩包损坏，当面演示过"],
    ]
    assert adjust(tmp_path, saved(rows, style), late=Late(penalty=Decimal(5))) == [Decimal("77.5"), 80, 0, 60]


def test_a_typed_reason_may_hold_commas_and_a_penalty_grades_nobody(tmp_path):
    content = "student, penalty, reason\nokaforngozi, 5, slow, and untidy\n48400,5,late\n"
    assert adjust(tmp_path, content) == [70, 80, 3, None]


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
        ("48213,path,21,,why", "more than the 20 points of path"),
        ("48213,paht,2,,why", "Did you mean path?"),
        ("48213,,5,,why\nokaforngozi,,6,,why", "line 3: okaforngozi has this adjustment already"),
        ('48213,,5,,"why\n48378,,5,,why', "line 2: the row cannot be read"),
    ],
)
def test_a_doubtful_adjustment_stops_the_run(tmp_path, row, message):
    with pytest.raises(InputError, match=r"changes\.csv") as caught:
        adjust(tmp_path, f"student,check,mark,penalty,reason\n{row}\n")
    assert message in str(caught.value)


def test_a_misspelt_column_is_not_passed_over(tmp_path):
    with pytest.raises(InputError, match="Did you mean penalty"):
        adjust(tmp_path, "student,mark,penatly,reason\n48213,,5,why")


def test_regrading_one_student_passes_over_the_others_rows(tmp_path):
    assert adjust(tmp_path, "id,bonus,reason\n48213,1,a\n48378,2,b", CLASS[:1], whole_class=False) == [76]


def test_each_day_begun_after_the_due_time_costs(tmp_path):
    stamps = ["03T23:59:40", "04T00:00:01", "03T16:00:01+00:00", "05T00:00:01", "03T15:59:00+00:00"]
    marks = [marked("a", "", 80, submitted=f"2027-02-{stamp}") for stamp in stamps]
    late = Late(datetime.fromisoformat("2027-02-03T23:59:00+08:00"), Decimal(1), Decimal(10))
    assert adjust(tmp_path, "", marks, late) == [80, 69, 69, 59, 80]
    with pytest.raises(InputError, match="needs a time zone"):
        adjust(tmp_path, "", marks, Late(datetime(2027, 2, 3)))


CANVAS = [
    [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "Quiz (11)",
        "Maze Lab (5521)",
        "Current Score",
    ],
    ["", "", "", "", "", "Manual Posting", "", ""],
    ["    Points Possible", "", "", "", "", 10.25, "20", "(read only)"],
    ["Okafor, Ngozi", "48213", "0042", "nokafor", "Lab B", 7.25, "", 70.25],
    ["王, 伟", "48377", "0043", "wwang", "实验一班", "", "3", ""],
    ["王, 伟", "48378", "0044", "wwang2", "实验一班", "", "EX", ""],
    ["林, 小舟", "48400", "0045", "xlin", "实验一班", "", "9", ""],
    ["Absent, Al", "48999", "0046", "aabsent", "Lab B", "", "", ""],
]


def filled(tmp_path, content, marks, column=None):
    sheet = read_sheet(plant(tmp_path, {"book.csv": content}) / "book.csv", column)
    report = fill(sheet, marks)
    text = (tmp_path / "book-filled.csv").read_text("utf-8-sig")
    return list(csv.reader(text.splitlines(), delimiter=";" if ";" in text[:20] else ",")), report


@pytest.mark.parametrize("style", SAVED_AS)
def test_a_canvas_gradebook_changes_in_one_column_only(tmp_path, style):
    rows, report = filled(tmp_path, saved(CANVAS, style), [*CLASS, marked("okaforngozi", "7", 1)], "maze lab")
    point = SAVED_AS[style][1]
    expected = [[str(cell).replace(".", point) for cell in row] for row in CANVAS]
    expected[3][6], expected[4][6] = f"15{point}00", f"16{point}00"
    assert rows == expected
    assert (report.unmatched, report.absent) == (["okaforngozi (7)"], ["Absent, Al (48999)"])
    assert (report.ungraded, report.excused) == (["林, 小舟 (48400)"], ["王, 伟 (48378)"])
    assert report.replaced == ["王, 伟 (48377): 3 -> 16.00"]


def test_other_hand_ins_match_by_student_number_login_or_a_name_that_is_unique(tmp_path):
    marks = [
        marked("N. Okafor", "42", 50, "gradescope"),
        marked("xlin", "", 25, ""),
        marked("王伟", "", 5, ""),
        marked("Al Absent", "2027999", 5, "xuexitong"),
        marked("Somebody", "48377", 5, "moodle"),
    ]
    rows, report = filled(tmp_path, saved(CANVAS, "plain"), marks, "5521")
    assert [row[6] for row in rows[3:]] == ["10.00", "3", "EX", "5.00", ""]
    assert report.unmatched == ["王伟", "Al Absent (2027999)", "Somebody (48377)"]


def test_a_column_is_never_guessed(tmp_path):
    with pytest.raises(InputError, match=r"--column. There are: Quiz \(11\); Maze Lab \(5521\)"):
        filled(tmp_path, saved(CANVAS, "plain"), CLASS)


@pytest.mark.parametrize("style", SAVED_AS)
@pytest.mark.parametrize(
    ("titles", "participant"),
    [
        (
            "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments",
            "Participant ",
        ),
        ("标识符,全名,小组,成绩,最高成绩,最后修改（成绩）,反馈评语", "参与者"),
        ("ID,Name,Gruppe,Bewertung,Bestwertung,Zuletzt bewertet,Kommentar", "Teilnehmer/in"),
    ],
)
def test_a_moodle_worksheet_in_any_language(tmp_path, style, titles, participant):
    people = [
        (7731, "王伟", ""),
        (7732, "王伟", ""),
        (12, "Bo", ""),
        (7733, "Al", "Team A"),
        (7734, "Di", "Team A"),
    ]
    sheet = [titles.split(",")] + [
        [f"{participant}{n}", *who, "", 10.25, "-", "很好，继续努力"] for n, *who in people
    ]
    marks = [marked("王伟", "7732", 40, "moodle"), marked("Team A", "12", 110, "moodle")]
    rows, report = filled(tmp_path, saved(sheet, style), marks)
    assert [row[3].replace(",", ".") for row in rows[1:]] == ["", "4.10", "", "10.25", "10.25"]
    assert {row[6] for row in rows[1:]} == {"很好，继续努力"}
    assert report.absent == ["王伟 (7731)", "Bo (12)"]


@pytest.mark.parametrize(
    ("content", "message"), [(b"PK\3\4", "workbook"), ("a,b,c\n1,2,3", "neither"), ("", "neither")]
)
def test_another_file_is_no_sheet(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        filled(tmp_path, content, CLASS)


def test_the_csv_keeps_names_and_numbers_whole_in_excel(tmp_path, plugins):
    people = [("=1+1", "0042"), (" @x;-2", "2027010042000001"), ("林小舟\r\n=x", "48213"), ("3-4", "")]
    marks = [marked(name, number, 5) for name, number in people]
    run = Run(marks, Assignment(), True, {}, {}, True)
    csv_table.write(run, tmp_path / "m.csv", plugins.catalogue("en"))
    text = (tmp_path / "m.csv").read_text("utf-8")
    assert text.startswith("\ufeff")
    assert [row[:2] for row in csv.reader(text.splitlines()[1:])] == [
        ["'=1+1", '="0042"'],
        ["'@x;'-2", '="2027010042000001"'],
        ["林小舟 =x", "48213"],
        ['="3-4"', ""],
    ]


def test_a_moodle_row_under_another_name_is_not_filled(tmp_path):
    people = {1: "Okafor Ngozi", 2: "Zed Other", 3: "Bo Lind"}
    sheet = [
        ["Identifier", "Full name", "Grade"],
        *([f"Participant {n}", name, ""] for n, name in people.items()),
    ]
    marks = [
        marked(name, str(n), 40, "moodle")
        for n, name in enumerate(("Ngozi Okafor", "Al Bright", "Participant"), 1)
    ]
    rows, report = filled(tmp_path, saved(sheet, "plain"), marks)
    assert ([row[2] for row in rows[1:]], report.unmatched) == (["40.00", "", "40.00"], ["Al Bright (2)"])
