import csv
from datetime import datetime
from decimal import Decimal

import pytest
from downloads import SAVED_AS, plant, saved

from grader.core.errors import InputError
from grader.core.model import Mark, Result, Student
from grader.gradebook.enrolment import with_sheet
from grader.gradebook.lateness import late_penalty, with_lateness
from grader.gradebook.sheets import fill, read_sheet
from grader.intake.handin import HandIn, Intake
from grader.settings.late import read_late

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


def lost_to_lateness(table, **facts):
    late = read_late(table)
    penalty = late_penalty(with_lateness(Student("a", **facts), late), late, Decimal(50))
    return penalty.points if penalty else 0


DUE = {"due": datetime.fromisoformat("2027-02-03T23:59:00+08:00")}


@pytest.mark.parametrize(
    ("rule", "stamp", "lost"),
    [
        ({"penalty": 1, "per_day": 10}, "03T23:59:40", 0),
        ({"penalty": 1, "per_day": 10}, "04T00:00:01", 11),
        ({"penalty": 1, "per_day": 10}, "03T16:00:01+00:00", 11),
        ({"penalty": 1, "per_day": 10}, "05T00:00:01", 21),
        ({"penalty": "10%", "per_day": "2.5 ％"}, "05T12:00:00", Decimal("7.5")),
        ({"per_day": "10%", "cap": "25%"}, "09T12:00:00", Decimal("12.5")),
        ({"per_day": "10%", "cap": 7}, "09T12:00:00", 7),
        ({"per_day": 5, "grace_minutes": 15}, "04T00:14:59", 0),
        ({"per_day": 5, "grace_minutes": 15}, "04T00:15:00", 5),
    ],
)
def test_what_lateness_costs_of_50_points(rule, stamp, lost):
    assert lost_to_lateness(DUE | rule, submitted=f"2027-02-{stamp}") == lost


def test_a_stamp_with_a_zone_needs_a_due_time_with_one():
    with pytest.raises(InputError, match="needs a time zone"):
        lost_to_lateness({"due": "2027-02-03"}, submitted="2027-02-03T16:00:01+00:00")


@pytest.mark.parametrize(
    "table",
    [
        {"penalty": -1},
        {"penalty": True},
        {"per_day": "110%"},
        {"per_day": "1,5"},
        {"cap": 5},
        {"grace_minutes": "1h"},
        {"due": "Friday"},
    ],
)
def test_a_bad_late_rule_is_named(table):
    with pytest.raises(InputError, match=f"late.{next(iter(table))}"):
        read_late(table)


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
        ("Identificatie,Volledige naam,Groep,Cijfer,Maximumcijfer,Laatst gewijzigd,Feedback", "Deelnemer"),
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
    assert [row[3] for row in rows[1:]] == ["", "4.10", "", "10.25", "10.25"]
    assert {row[6] for row in rows[1:]} == {"很好，继续努力"}
    assert report.absent == ["王伟 (7731)", "Bo (12)"]


@pytest.mark.parametrize(
    ("content", "message"), [(b"PK\3\4", "workbook"), ("a,b,c\n1,2,3", "neither"), ("", "neither")]
)
def test_another_file_is_no_sheet(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        filled(tmp_path, content, CLASS)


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


def test_an_assignment_may_be_called_student_survey(tmp_path):
    book = "Student,ID,Section,Student Survey (5520)\nPoints Possible,,,10\nAl Bright,7,A,3\nBo Lind,8,A,\n"
    rows, report = filled(tmp_path, book, [marked("Al Bright", "", 50, "")])
    assert (rows[2][3], report.absent) == ("5.00", ["Bo Lind (8)"])


def test_moodle_gets_decimal_points_in_the_cells_that_stay_too(tmp_path):
    sheet = "Identifier;Full name;Grade;Maximum Grade\nParticipant 1;Al;;10,00\nParticipant 2;Bo;7,50;10,00\n"
    rows, _ = filled(tmp_path, sheet, [marked("Al", "1", 25, "moodle")])
    assert [row[2] for row in rows[1:]] == ["2.50", "7.50"]


def test_names_that_differ_only_in_combining_marks_are_two_names(tmp_path):
    book = "Student,ID,Section,Lab (5)\nरीना,7,A,\nİnci Kaya,8,A,\n"
    rows, report = filled(tmp_path, book, [marked("राना", "", 5, ""), marked("inci kaya", "", 6, "")])
    assert ([row[3] for row in rows[1:]], report.unmatched) == (["", "6.00"], ["राना"])


def enrolled(tmp_path, sheet, students, late=None):
    sheet = read_sheet(plant(tmp_path, {"book.csv": sheet}) / "book.csv", None)
    intake = Intake([HandIn(student, dict) for student in students], True)
    return with_sheet(intake, sheet, read_late(late or {})).hand_ins


@pytest.mark.parametrize(
    ("status", "lost", "doubts"),
    [
        ("Submitted for grading", 0, []),
        ("Submitted for grading - 2 days 3 hours late", 15, []),
        ("Submitted for grading - 1 day late - Graded", 10, []),
        ("Submitted for grading - 14 mins 3 secs late", 0, []),
        ("Submitted for grading - Extension granted until: Monday, 8 February 2027, 11:59 PM", 0, []),
        ("Zur Bewertung abgegeben - 2 Tage 3 Stunden zu spät", 0, ["maybe-late"]),
        ("已提交作业 - 迟交 2 天", 0, ["maybe-late"]),
        ("Zur Bewertung abgegeben - Verlängert bis: Montag, 8. Februar 2027", 0, []),
    ],
)
def test_moodles_status_tells_lateness(tmp_path, status, lost, doubts):
    rule = {"per_day": 5, "grace_minutes": 15}
    sheet = f'Identifier,Full name,Status,Grade\nParticipant 1,Al,"{status}",\n'
    (hand_in,) = enrolled(tmp_path, sheet, [Student("Al", "1", lms="moodle")], rule)
    assert lost_to_lateness(rule, late=hand_in.student.late, overdue=hand_in.student.overdue) == lost
    assert [doubt.label for doubt in hand_in.doubts] == doubts


def test_no_hand_in_keeps_a_number_that_moodle_has_for_somebody_else(tmp_path):
    sheet = "Identifier,Full name,Group,Grade\n" + "".join(
        f"Participant {row},\n" for row in ("1,Al,Pandas", "2,Bo,Pandas", "3,Cy,Owls", "4,Di,")
    )
    students = [Student("Pandas", "3", lms="moodle"), Student("Foxes", "4", lms="moodle")]
    found = [(each.student.name, each.student.id) for each in enrolled(tmp_path, sheet, students)]
    assert found == [("Al", "1"), ("Bo", "2"), ("Foxes", "")]
